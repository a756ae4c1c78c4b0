//! Different things stay apart, and what changed is shown.
