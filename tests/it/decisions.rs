//! A decision changes only when someone means it to.
