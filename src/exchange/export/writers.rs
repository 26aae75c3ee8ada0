//! Writing many files on threads of their own, so that no core stands idle while the disk flushes one.

use rayon::prelude::*;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex, PoisonError};
use std::{iter, panic, thread};

/// A writer mostly waits, so there are more of them than threads that make files.
const WRITERS_PER_THREAD: usize = 2;

/// Gives what `write` has returned for each job, in no order. Only a few jobs are held in memory at a time.
pub fn write_all<Job: Send, Done: Send, Error: Send>(
    jobs: impl ParallelIterator<Item = Result<Job, Error>>,
    write: impl Fn(Job) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    let count = WRITERS_PER_THREAD * rayon::current_num_threads();
    let write = &write;
    thread::scope(|scope| {
        let (sender, receiver) = sync_channel(count);
        // Only the writers own the queue, so it closes once they have all failed, and no more jobs are made.
        let queues = iter::repeat_n(Arc::new(Mutex::new(receiver)), count);
        let writers = Vec::from_iter(queues.map(|queue| {
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            scope.spawn(move || iter::from_fn(next).map(|job: Result<_, _>| write(job?)).collect())
        }));
        // A job that could not be made is the last to be sent, and the writer that gets it reports it.
        jobs.try_for_each_with(sender, |sender, job| {
            let is_made = job.is_ok();
            (sender.send(job).is_ok() && is_made).then_some(())
        });
        let mut done = Vec::new();
        for writer in writers {
            let own: Result<Vec<Done>, Error> =
                writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            done.extend(own?);
        }
        Ok(done)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jobs() -> impl ParallelIterator<Item = Result<u32, &'static str>> {
        (0..1000).into_par_iter().map(Ok)
    }

    #[test]
    fn each_job_is_written_once() {
        let mut done = write_all(jobs(), Ok).unwrap();
        done.sort_unstable();
        assert_eq!(done, Vec::from_iter(0..1000));
    }

    #[test]
    fn a_failure_on_either_side_is_reported() {
        let fail_once = |job| if job == 500 { Err("once") } else { Ok(job) };
        assert_eq!(write_all(jobs(), fail_once), Err("once"));
        assert_eq!(write_all(jobs().map(|job| fail_once(job?)), Ok), Err("once"));
        assert_eq!(write_all(jobs(), |_| Err::<(), _>("the disk is full")), Err("the disk is full"));
    }
}
