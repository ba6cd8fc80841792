//! What a process holds after many engines.

use crate::support::native::run;

const SOURCE: &str = "tests/native/faults/lifetimes.c";

#[test]
fn a_hundred_engines_and_two_at_once_leave_nothing_behind() {
    let printed = run(super::build(SOURCE, &["-pthread"]).command().arg("100"));
    let numbers: Vec<i64> = printed.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let (before, after) = numbers.split_at(4);
    let report = format!("threads, descriptors, bytes of heap and KiB resident: {before:?} before, {after:?} after");
    println!("{report}");
    assert_eq!(before[..2], after[..2], "{report}");
    // The log and the last error keep a little. So may the table of a lock that was first fought over.
    assert!(before[2] > 0 && (after[2] - before[2]).abs() < 1000, "{report}");
    assert!(after[3] - before[3] < 32 << 10, "{report}");
}

#[test]
fn a_c_program_is_clean_under_the_leak_checker() {
    let program = super::build(SOURCE, &["-pthread", "-fsanitize=leak", "-DLEAK_CHECKER"]);
    // Drivers have leaks of their own, and stay loaded so that their addresses are not taken for Fra's.
    let leaks_of_fra = |arguments: &[&str]| {
        let mut command = program.command();
        command.env("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1").env("LSAN_OPTIONS", "exitcode=0:symbolize=0");
        let output = command.args(arguments).output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success() && !report.contains("fatal error"), "{report}");
        let is_own = |leak: &&str| leak.contains("leak of") && leak.contains("libfra.so");
        report.split("\n\n").filter(is_own).collect::<String>()
    };
    assert_eq!(leaks_of_fra(&["1"]), "");
    assert_ne!(leaks_of_fra(&["1", "leak"]), "", "the checker is not at work");
}
