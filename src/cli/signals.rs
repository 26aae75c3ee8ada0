//! Ending on a signal with no temporary file left behind.
//!
//! If a handler cannot be set, an old file is just as safe, but a temporary one may be left beside it.

use crate::base::files::abandon;

/// Shells report a death by signal as this plus the signal's number.
const SIGNALLED: i32 = 128;

#[cfg(not(unix))]
pub fn clean_up_on_signals() {
    const INTERRUPT: i32 = 2;
    ctrlc::set_handler(|| abandon(SIGNALLED + INTERRUPT)).ok();
}

#[cfg(unix)]
pub fn clean_up_on_signals() {
    watch_signals().ok();
}

#[cfg(unix)]
fn watch_signals() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};
    // With any handler, a write past the limit on file size fails as one on a full disk does.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)))?;
    // A handler would undo `nohup`.
    let hang_up = (is_ignored(SIGHUP) == Some(false)).then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXCPU].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            abandon(SIGNALLED + signal);
        }
    })?;
    Ok(())
}

/// `None` where the system does not tell.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u64::from_str_radix(mask.trim(), 16).ok()? & (1 << (signal - 1)) != 0)
}
