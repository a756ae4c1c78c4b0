pub mod domain;
pub mod formats;
pub mod net;
pub mod store;
