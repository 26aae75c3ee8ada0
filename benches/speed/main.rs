//! Times each workload in a process of its own, so that its peak memory is its own too.
//!
//! `cargo bench --features probes` runs them all, and with `-- WORD…` those with one of the words in their name.
//! Without the feature the editor's are left out.

mod assets;
mod districts;
#[cfg(feature = "probes")]
mod editor;
mod examples;
mod files;
mod finishing;
mod growth;
mod handover;
mod layouts;
mod scale;
mod studies;
mod workloads;

use std::process::Command;
use std::time::{Duration, Instant};

// The program's own allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CHILD: &str = "CORBEL_BENCH_WORKLOAD";

const ORBITING: &str = "orbiting";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs once, and gives the time that counts.
type Run = Box<dyn FnMut() -> Outcome<Duration>>;

struct Workload {
    name: String,
    run: Run,
}

fn main() -> Outcome<()> {
    let workloads = [
        workloads::all(),
        examples::all(),
        layouts::all(),
        districts::all(),
        files::all(),
        finishing::all(),
        handover::all(),
        assets::all(),
        studies::all(),
        scale::all(),
        growth::all(),
    ]
    .into_iter()
    .flatten();
    #[cfg(feature = "probes")]
    let workloads = workloads.chain(editor::all());
    if let Ok(name) = std::env::var(CHILD) {
        return measure({ workloads }.find(|workload| workload.name == name).ok_or("no such workload")?);
    }
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| Workload | Best, ms | Median, ms | Peak, MB |\n|---|--:|--:|--:|");
    let mut failed = Vec::new();
    for Workload { name, .. } in workloads {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            // Mesa then takes every call and draws nothing, as if a graphics card did the rest.
            let no_drawing = name.starts_with(ORBITING).then_some(("GALLIUM_NOOP", "true"));
            let status =
                Command::new(std::env::current_exe()?).env(CHILD, &name).envs(no_drawing).status()?;
            failed.extend((!status.success()).then_some(name));
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("these failed: {}", failed.join("; ")).into()) }
}

/// Three runs unless they are very slow, and up to 200 within a second. Memory is read after the first.
fn measure(mut workload: Workload) -> Outcome<()> {
    let start = Instant::now();
    let mut times = vec![(workload.run)()?];
    let is_command = handover::is_command(&workload.name) || workload.name.starts_with(assets::PREFIX);
    let peak = if is_command { None } else { peak_megabytes() };
    let peak = peak.map_or("?".to_owned(), |peak| peak.to_string());
    while (times.len() < 3 && start.elapsed().as_secs() < 20)
        || (times.len() < 200 && start.elapsed().as_secs() < 1)
    {
        times.push((workload.run)()?);
    }
    times.sort();
    let [best, median] = [0, times.len() / 2].map(|rank| times[rank].as_secs_f64() * 1e3);
    println!("| {} | {best:.2} | {median:.2} | {peak} |", workload.name);
    Ok(())
}

/// The most that has been resident. Only Linux says.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
