//! What one field says about two records.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    Differs,
    /// A record lacks the field, or the values prove nothing.
    Silent,
}

impl Agreement {
    pub fn of<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> Self {
        match (a, b) {
            (Some(a), Some(b)) => Self::from(a == b),
            _ => Self::Silent,
        }
    }

    pub fn agrees(self) -> bool {
        self == Self::Agrees
    }

    pub fn differs(self) -> bool {
        self == Self::Differs
    }
}

impl From<bool> for Agreement {
    fn from(agrees: bool) -> Self {
        if agrees { Self::Agrees } else { Self::Differs }
    }
}
