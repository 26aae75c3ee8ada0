//! A progress bar on standard error, if that is a terminal and the work takes long enough to wonder.

use super::text::printable;
use crate::base::progress::Progress;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes something with the bar out of its way.
pub fn aside<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}

pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropping the sender ends the watch.
        let (_working, done) = channel::<()>();
        scope.spawn(move || {
            let mut bar = None;
            let mut wait = PATIENCE;
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let style = || {
                    ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
                        .expect("the template is sound")
                };
                let bar = bar.get_or_insert_with(|| BARS.add(ProgressBar::new(STEPS).with_style(style())));
                if let Some((name, share)) = progress.now() {
                    bar.set_position((share * STEPS as f64) as u64);
                    bar.set_message(printable(&name));
                }
                wait = REFRESH;
            }
            if let Some(bar) = bar {
                bar.finish_and_clear();
            }
        });
        work()
    })
}
