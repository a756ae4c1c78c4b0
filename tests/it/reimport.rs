//! Files that come again, edited exports, and taking an import back.
