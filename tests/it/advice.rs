//! Triage and routing keep their promises.
