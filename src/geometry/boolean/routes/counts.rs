//! How many operands took each route, for reports.

use crate::base::words::grouped;
use std::fmt;

/// How many operands, the first aside, went by each route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Routes {
    pub grid: usize,
    pub prism: usize,
    pub general: usize,
    /// Those that touch nothing.
    pub apart: usize,
}

impl std::ops::AddAssign for Routes {
    fn add_assign(&mut self, other: Self) {
        self.grid += other.grid;
        self.prism += other.prism;
        self.general += other.general;
        self.apart += other.apart;
    }
}

impl fmt::Display for Routes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts =
            [("grid", self.grid), ("prism", self.prism), ("general", self.general), ("apart", self.apart)];
        let taken: Vec<_> = counts
            .iter()
            .filter(|route| route.1 > 0)
            .map(|(name, count)| format!("{name} {}", grouped(*count)))
            .collect();
        f.write_str(&taken.join(", "))
    }
}
