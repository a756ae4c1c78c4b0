pub mod dedup;
pub mod domain;
pub mod embed;
pub mod formats;
pub mod learn;
pub mod net;
pub mod store;
