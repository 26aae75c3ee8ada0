//! Waiting for a file to change.

use crate::base::sources::{Stamp, stamp};
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Looking is cheap, and works on network folders, where notifications do not.
const INTERVAL: Duration = Duration::from_millis(5);

/// Each file with its stamp from before it was last read, so that a change during an export is not missed.
pub struct Watch {
    /// The graph's own file is the first.
    stamps: IndexMap<PathBuf, Stamp>,
    /// When the files were last looked at.
    looked: SystemTime,
}

impl Watch {
    pub fn of(graph: &Path) -> Self {
        Self { looked: SystemTime::now(), stamps: [(graph.to_owned(), stamp(graph))].into() }
    }

    /// Watches these files and the graph, and no others.
    pub fn follow(&mut self, files: &IndexSet<PathBuf>) {
        let others = self.stamps.split_off(1);
        // A file that is new here may have changed after it was read.
        let is_fresh = |(time, _): &(SystemTime, u64)| (self.looked..=SystemTime::now()).contains(time);
        for path in files {
            let known = others.get(path).copied().unwrap_or_else(|| stamp(path).filter(|now| !is_fresh(now)));
            self.stamps.entry(path.clone()).or_insert(known);
        }
    }

    /// Returns once some file has changed and then come to rest, since programs save in several steps.
    pub fn wait(&mut self) {
        while !self.look() {
            std::thread::sleep(INTERVAL);
        }
        std::thread::sleep(INTERVAL);
        while self.look() {
            std::thread::sleep(INTERVAL);
        }
    }

    /// Whether any file has changed since it last looked.
    fn look(&mut self) -> bool {
        self.looked = SystemTime::now();
        let mut has_changed = false;
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            has_changed |= std::mem::replace(known, now) != now;
        }
        has_changed
    }
}
