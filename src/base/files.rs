//! Reading text however it was saved, and replacing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

use super::limits::Limit;

/// Reads an ordinary file: a pipe or a device might never end.
pub fn read(path: &Path, limit: &'static Limit) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    limit.check(metadata.len() as usize).map_err(io::Error::other)?;
    fs::read(path)
}

/// Reads a text file with `\n` line ends and no byte order mark.
pub fn read_text(path: &Path, limit: &'static Limit) -> io::Result<String> {
    decode(&read(path, limit)?)
}

/// UTF-8, UTF-16 with or without a mark, or else the Windows code page of Western Europe.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        // A file with some UTF-8 letters in it is damaged UTF-8, and must not be guessed at.
        _ if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .ok_or_else(|| io::Error::other(format!("it is not valid {} text", encoding.name())))?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// A new file, complete on disk beside the one that it will replace. Dropping it leaves the old one.
pub struct Staged {
    file: NamedTempFile,
    target: PathBuf,
    _listed: Unfinished,
}

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lists a temporary file for as long as it lives.
struct Unfinished(PathBuf);

impl Drop for Unfinished {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// Ends the program at once, and leaves no temporary file behind.
pub fn abandon(status: i32) -> ! {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    std::process::exit(status)
}

impl Staged {
    pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        // Through a link, it is the linked file that changes.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        if !folder.is_dir() {
            let message = format!("there is no folder {}", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let mut listed = unfinished();
        // `create_new` gives the usual permissions, where tempfile's own would be private.
        let file =
            tempfile::Builder::new().prefix(".corbel-").make_in(folder, |path| File::create_new(path))?;
        listed.push(file.path().to_owned());
        drop(listed);
        let _listed = Unfinished(file.path().to_owned());
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(1 << 16, file.as_file());
        content(&mut writer)?;
        writer.flush()?;
        drop(writer);
        file.as_file().sync_all()?;
        Ok(Self { file, target, _listed })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(self.target).map(drop).map_err(|failure| failure.error)
    }
}

/// Replaces a file atomically.
pub fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Staged::write(path, content)?.commit()
}

/// Refuses a path that is one of `sources` by any name.
pub fn spare(path: &Path, sources: &[PathBuf]) -> io::Result<()> {
    let Ok(written) = path.canonicalize() else { return Ok(()) };
    match sources.iter().find(|source| source.canonicalize().is_ok_and(|source| source == written)) {
        Some(source) => {
            Err(io::Error::other(format!("the model reads {}; choose another name", source.display())))
        }
        None => Ok(()),
    }
}

/// A path from a graph, written with either kind of slash.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}

/// How a graph in a folder would write a path: relative if it can be, and with forward slashes.
pub fn written_from(folder: &Path, path: &Path) -> String {
    // The file itself may be missing, or its name a template, so only the folders that are there are resolved.
    let real = |path: &Path| {
        let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
        path.ancestors()
            .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
            .unwrap_or(path)
    };
    let (folder, path) = (real(folder), real(path));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let ups = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    let relative: PathBuf =
        if shared == 0 { path.clone() } else { ups.chain(path.components().skip(shared)).collect() };
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path ends in `.ending`, in any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_in_every_encoding() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let saved: [Vec<u8>; 6] = [
            "(é)\r\n".into(),
            "\u{feff}(é)\n".into(),
            wide("\u{feff}(é)\r\n", u16::to_le_bytes),
            wide("\u{feff}(é)\n", u16::to_be_bytes),
            wide("(é)\r", u16::to_le_bytes),
            b"(\xe9)\n".into(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), "(é)\n");
        }
        assert!(decode(b"\xc3\xa9 \xff").is_err());
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.ron");
        replace(&path, |file| file.write_all(b"old")).unwrap();
        let failed = replace(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
