//! Identifiers, facts, text and dates.
