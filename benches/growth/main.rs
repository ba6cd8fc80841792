//! Runs each kind of work at two sizes, and fails if ten times the work takes far more than ten times as long, or if
//! memory grows while things come and go: `cargo bench --bench growth [-- WORD]`.

mod churn;
mod game;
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

fn verdict(is_right: bool, line: &str) -> bool {
    println!("{line}{}", if is_right { "" } else { "  TOO MUCH" });
    is_right
}

fn judge_times(name: &str, count: usize, [small, large]: [f64; 2]) -> bool {
    let times = large / small;
    let line = format!("{name:<38}{count:>6}: {small:7.2} ms; ten times: {large:8.2} ms, {times:5.1} times as long");
    verdict(times < MOST_TIMES, &line)
}

fn judge_memory(name: &str, rounds: usize, [early, late]: [f64; 2]) -> bool {
    let count = rounds * churn::AT_ONCE;
    verdict(late - early < MOST_MIB_GROWN, &format!("{name:<38}{count:>6}: {early:6.1} MiB; ten times: {late:7.1} MiB"))
}

fn main() -> anyhow::Result<ExitCode> {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let (mut are_all_right, rounds) = (true, [churn::ROUNDS, 10 * churn::ROUNDS]);
    for (name, count, work) in work::KINDS.iter().filter(|(name, ..)| name.contains(&word)) {
        let best = |count: usize| {
            let once = || work(&Engine::new(&EngineOptions::default())?, count);
            Ok::<_, fra::Error>(once()?.min(once()?))
        };
        are_all_right &= judge_times(name, *count, [best(*count)?, best(10 * count)?]);
    }
    for (name, count, level, work) in game::KINDS.iter().filter(|(name, ..)| name.contains(&word)) {
        let time = |count| game::frame_time(*level, count, work);
        are_all_right &= judge_times(name, *count, [time(*count)?, time(10 * count)?]);
    }
    for (name, round) in churn::KINDS.iter().filter(|(name, _)| name.contains(&word)) {
        are_all_right &= judge_memory(name, churn::ROUNDS, churn::memory_after(*round, rounds)?);
    }
    for (name, frames, level, work) in game::CHURN.iter().filter(|(name, ..)| name.contains(&word)) {
        are_all_right &= judge_memory(name, *frames, game::memory_after(*level, work, [*frames, 10 * frames])?);
    }
    Ok(if are_all_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
