//! Parts that screens are drawn from. None of them knows the open project.

pub mod canvas;
pub mod card;
pub mod compare;
pub mod form;
pub mod highlight;
pub mod profile;
pub mod scroll;
pub mod table;
pub mod text;
