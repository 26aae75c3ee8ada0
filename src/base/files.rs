//! Reading files, and replacing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

use super::limits::Limit;
use super::text::Decoded;

/// Reads an ordinary file: a pipe or a device might never end.
pub fn read(path: &Path, limit: &'static Limit) -> io::Result<Vec<u8>> {
    let metadata = path.metadata().map_err(|cause| explain_backslash(path, cause))?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    limit.check(metadata.len() as usize).map_err(io::Error::other)?;
    fs::read(path)
}

/// In a graph, `"site\tower.obj"` holds a tab.
fn explain_backslash(path: &Path, cause: io::Error) -> io::Error {
    match path.to_string_lossy().chars().find(|letter| letter.is_control()) {
        Some(control) => {
            let escape = control.escape_debug();
            let advice =
                format!("a single backslash made `{escape}` one character; write `/` between folders");
            io::Error::new(cause.kind(), advice)
        }
        None => cause,
    }
}

/// Reads a graph's text, with `\n` line ends and no byte order mark.
pub fn read_text(path: &Path, limit: &'static Limit) -> io::Result<String> {
    Ok(Decoded::western(&read(path, limit)?).text.into_owned())
}

/// Replaces a file with text in UTF-8. If the old file's encoding could only be guessed, its letters may have been
/// misread, so its bytes are first kept beside it.
pub fn replace_text(path: &Path, text: &str) -> io::Result<()> {
    let staged = Staged::write(path, |file| file.write_all(text.as_bytes()))?;
    if let Ok(old) = fs::read(path)
        && Decoded::western(&old).doubtful_encoding().is_some()
    {
        let numbered = (2..).map(|number| path.with_added_extension(format!("original{number}")));
        let mut copies = [path.with_added_extension("original")].into_iter().chain(numbered);
        let copy = copies.find(|copy| !copy.exists()).unwrap_or_default();
        replace(&copy, |file| file.write_all(&old))?;
    }
    staged.commit()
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
    for path in paths.iter() {
        // Nothing more can be done about a file that will not go.
        fs::remove_file(path).ok();
    }
    std::process::exit(status)
}

/// On macOS, `sync_all` asks the drive itself to flush, which a network share refuses. The usual request serves there.
#[cfg(target_vendor = "apple")]
fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    file.sync_all().or_else(|cause| match Errno::from_io_error(&cause) {
        Some(Errno::NOTSUP | Errno::OPNOTSUPP | Errno::NOTTY | Errno::INVAL) => Ok(rustix::fs::fsync(file)?),
        _ => Err(cause),
    })
}

#[cfg(not(target_vendor = "apple"))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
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
        sync(file.as_file())?;
        Ok(Self { file, target, _listed })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(self.target).map_err(|failure| failure.error)?;
        Ok(())
    }
}

/// Replaces a file atomically.
pub fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Staged::write(path, content)?.commit()
}

/// Refuses a path that is one of `sources` by any name.
pub fn refuse_if_source(path: &Path, sources: &[PathBuf]) -> io::Result<()> {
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
    let folder = real(folder);
    let path = real(path);
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let ups = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    let relative: PathBuf =
        if shared == 0 { path.clone() } else { ups.chain(path.components().skip(shared)).collect() };
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A user's text as a part of a file's name, with nothing in it that could lead to another folder or to a device.
pub fn plain_name(text: &str) -> String {
    const LONGEST: usize = 160;
    let text = text.replace(|letter: char| !letter.is_alphanumeric() && !"-+#. ".contains(letter), "_");
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let stem = text.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_device = match stem.strip_suffix(|letter: char| letter.is_ascii_digit()) {
        Some(port) => ["com", "lpt"].contains(&port),
        None => ["con", "prn", "aux", "nul"].contains(&&*stem),
    };
    match text {
        _ if is_device => format!("_{text}"),
        _ if text.starts_with('.') || text.ends_with('.') => text.replace('.', "_"),
        _ => text.to_owned(),
    }
}

/// Whether a path ends in `.ending`, in any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_saved_as_utf_8_with_a_copy_of_what_was_guessed_at() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.ron");
        for (old, copy) in
            [(&b"T\xfcr"[..], "model.ron.original"), (b"\xef\xbb\xbfa\xff", "model.ron.original2")]
        {
            fs::write(&path, old).unwrap();
            (0..2).for_each(|_| replace_text(&path, "Tür 窓").unwrap());
            assert_eq!(fs::read(&path).unwrap(), "Tür 窓".as_bytes());
            assert_eq!(fs::read(folder.path().join(copy)).unwrap(), old);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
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
