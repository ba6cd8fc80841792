//! Runs each kind of work at two sizes, and fails if ten times the work takes far more than ten times as long, or if
//! memory grows while things come and go: `cargo bench --bench growth [-- WORD]`.

mod churn;
mod models;
mod work;

use std::process::ExitCode;

use fra::{Engine, EngineOptions, Result};
use rustix::time::{ClockId, clock_gettime};

/// Caches and sorting make linear work look somewhat worse. Quadratic work gives 100.
const MOST_TIMES: f64 = 25.0;
const MOST_MIB_GROWN: f64 = 8.0;

/// This thread's processor time for `work`, in milliseconds.
fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let now = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    let start = now();
    work().map(|()| now() - start)
}

fn main() -> Result<ExitCode> {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let mut are_all_right = true;
    let mut verdict = |is_right: bool| {
        are_all_right &= is_right;
        if is_right { "" } else { "  TOO MUCH" }
    };
    for (name, count, work) in work::KINDS.iter().filter(|(name, ..)| name.contains(&word)) {
        let best = |count: usize| {
            let once = || work(&Engine::new(&EngineOptions::default())?, count);
            Ok::<_, fra::Error>(once()?.min(once()?))
        };
        let (small, large) = (best(*count)?, best(10 * count)?);
        let (times, verdict) = (large / small, verdict(large / small < MOST_TIMES));
        println!("{name:<38}{count:>6}: {small:7.2} ms; ten times: {large:8.2} ms, {times:5.1} times as long{verdict}");
    }
    for (name, round) in churn::KINDS.iter().filter(|(name, _)| name.contains(&word)) {
        let [early, late] = churn::memory_after(*round, [churn::ROUNDS, 10 * churn::ROUNDS])?;
        let verdict = verdict(late - early < MOST_MIB_GROWN);
        println!(
            "{name:<38}{:>6}: {early:6.1} MiB; ten times: {late:7.1} MiB{verdict}",
            churn::ROUNDS * churn::AT_ONCE
        );
    }
    Ok(if are_all_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
