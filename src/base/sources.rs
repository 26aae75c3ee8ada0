//! The files that nodes read, known by the digests of their bytes.

use super::digest::Digest;
use super::{files, limits};
use indexmap::{IndexMap, IndexSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// Some file systems keep times this coarsely, so a file this young may change and keep its stamp.
const COARSEST_TIME: Duration = Duration::from_secs(2);

/// How many files that are no longer read stay known, so that going back to one costs nothing.
const SPARE_FILES: usize = 16;

pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

struct Known {
    /// `None` if it cannot be trusted to change with the file.
    stamp: Stamp,
    /// `None` if the file cannot be read.
    digest: Option<Digest>,
}

#[derive(Default)]
pub struct Sources {
    known: Mutex<IndexMap<PathBuf, Known>>,
    /// Goes up whenever a known file has changed or been forgotten. What was read from files is keyed by it.
    pub generation: u64,
}

/// A file that is changed now gets another time than this one, whether that lies in the past or in the future.
fn is_far_from_now(time: SystemTime) -> bool {
    time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > COARSEST_TIME
}

fn look_at(path: &Path) -> (Known, io::Result<Digest>) {
    let stamp = stamp(path).filter(|(time, _)| is_far_from_now(*time));
    let digest = files::read(path, &limits::IMPORT_BYTES).map(|bytes| Digest::of_bytes(&bytes));
    (Known { stamp, digest: digest.as_ref().ok().copied() }, digest)
}

impl Sources {
    fn known(&self) -> MutexGuard<'_, IndexMap<PathBuf, Known>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks again at every file that has been asked for.
    pub fn refresh(&mut self) {
        let known = self.known.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (path, old) in
            known.iter_mut().filter(|(path, old)| old.stamp.is_none() || old.stamp != stamp(path))
        {
            let (new, _) = look_at(path);
            self.generation += u64::from(new.digest != old.digest);
            *old = new;
        }
    }

    /// Forgets all files but those in use, once there are more than a few others.
    pub fn keep_only(&mut self, in_use: &IndexSet<PathBuf>) {
        let known = self.known.get_mut().unwrap_or_else(PoisonError::into_inner);
        if known.len() > in_use.len() + SPARE_FILES {
            known.retain(|path, _| in_use.contains(path));
            // Nobody would notice if one of them changed now.
            self.generation += 1;
        }
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.known().len()
    }

    pub fn digest(&self, path: &Path) -> io::Result<Digest> {
        if let Some(digest) = self.known().get(path).and_then(|known| known.digest) {
            return Ok(digest);
        }
        let (known, digest) = look_at(path);
        self.known().insert(path.to_owned(), known);
        digest
    }

    /// The bytes that [`Self::digest`] stands for.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let digest = self.digest(path)?;
        let bytes = files::read(path, &limits::IMPORT_BYTES)?;
        if digest == Digest::of_bytes(&bytes) {
            Ok(bytes)
        } else {
            Err(io::Error::other("it changed while it was being read"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_unless_it_is_of_about_now() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let is_trusted = |time| {
            file.as_file().set_modified(time).unwrap();
            look_at(file.path()).0.stamp.is_some()
        };
        let day = Duration::from_secs(86_400);
        assert!(is_trusted(SystemTime::now() - day));
        assert!(is_trusted(SystemTime::now() + day));
        assert!(!is_trusted(SystemTime::now() + COARSEST_TIME));
    }
}
