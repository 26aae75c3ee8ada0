//! Named values on items.

use crate::base::digest::{Content, Digester};
use crate::base::words::readable;
use smol_str::SmolStr;
use std::{fmt, sync::Arc};

/// What a tag holds and an expression gives. True is 1 and false is 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Number(f64),
    Text(SmolStr),
}

impl From<f64> for Scalar {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Scalar {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Scalar {
    fn from(flag: bool) -> Self {
        Self::Number(f64::from(flag))
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&readable(*number)),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Scalar {
    /// As an expression would write it.
    pub fn quoted(&self) -> String {
        match self {
            Self::Number(_) => self.to_string(),
            Self::Text(text) => format!("'{}'", crate::base::words::shortened(text)),
        }
    }
}

impl Content for Scalar {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Number(number) => digester.add(&false).add(number),
            Self::Text(text) => digester.add(&true).add(text),
        };
    }
}

/// In the order in which they were first set. Copies share them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags(Option<Arc<[(SmolStr, Scalar)]>>);

impl Tags {
    pub fn iter(&self) -> std::slice::Iter<'_, (SmolStr, Scalar)> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    pub fn get(&self, name: &str) -> Option<&Scalar> {
        self.iter().find(|tag| tag.0 == name).map(|tag| &tag.1)
    }

    /// These tags with others set over them.
    pub fn with(&self, others: &[(SmolStr, Scalar)]) -> Self {
        let mut tags = smallvec::SmallVec::<[_; 12]>::from(self.iter().as_slice());
        for (name, value) in others {
            match tags.iter_mut().find(|tag| tag.0 == *name) {
                Some(tag) => tag.1 = value.clone(),
                None => tags.push((name.clone(), value.clone())),
            }
        }
        Self(Some(tags.drain(..).collect()))
    }

    pub fn under(&self, others: &Self) -> Self {
        match (&self.0, &others.0) {
            (None, _) => others.clone(),
            (_, None) => self.clone(),
            (_, Some(others)) => self.with(others),
        }
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tags: Vec<_> = self.iter().map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        f.write_str(&tags.join(", "))
    }
}

impl Content for Tags {
    fn feed(&self, digester: &mut Digester) {
        digester.add(self.iter().as_slice());
    }
}
