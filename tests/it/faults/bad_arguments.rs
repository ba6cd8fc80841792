//! Calls every function of the header with bad arguments. A new function needs nothing here, unless the test says so.

use fra::Status;

use super::cases::{Calls, Case};
use super::declarations::{Function, Header};
use crate::support::display::Display;
use crate::support::native::in_checkout;

const NOT_FINITE: &[&str] = &["NaN", "infinite"];
const NOT_ALIVE: &[&str] = &["stale", "another owner's"];
const ANY_ID: &[&str] = &["stale", "another owner's", "wrong kind", "made up", "0"];

/// What functions take on purpose, as their comments say: how the name starts, how the argument ends, and the faults.
const ACCEPTED: &[(&str, &str, &[&str])] = &[
    // A box that makes no sense is visible.
    ("fra_culler_is_visible", "bounds", NOT_FINITE),
    ("fra_culler_test_boxes", "boxes", NOT_FINITE),
    ("fra_frustum_test_box", "bounds", NOT_FINITE),
    // An occluder may be endless.
    ("fra_culler_submit_box", "bounds", &["infinite"]),
    ("fra_culler_submit_boxes", "boxes", &["infinite"]),
    // Budgets, which any number fits.
    ("fra_culler_set", "max_occluders", &["too large"]),
    ("fra_culler_set", "probe_interval", &["too large"]),
    ("fra_model_load", "threads", &["too large"]),
    ("fra_placements_update", "threads", &["too large"]),
    ("fra_placement_add_event", "event", &["too large"]),
    ("fra_renderer", "view.update_period", &["too large"]),
    ("fra_renderer", ".order", &["too large", "too small"]),
    // Any bits are a set of layers.
    ("fra_", "layers", &["too large"]),
    // Questions.
    ("fra_scene_contains", "id", ANY_ID),
    ("fra_placement_find_node", "id", ANY_ID),
    // The object does not know the id's owner.
    ("fra_scene", "mesh", NOT_ALIVE),
    ("fra_scene", "material", NOT_ALIVE),
    ("fra_custom_stage_bind_material", "material", NOT_ALIVE),
    ("fra_renderer_set_outline", "ids", NOT_ALIVE),
    ("fra_scene_set_material", "material", &["0"]),
    ("fra_custom_stage_set_texture", "texture", NOT_ALIVE),
    ("fra_renderer", "decal.instance", NOT_ALIVE),
    ("fra_renderer", "emitter.instance", NOT_ALIVE),
    ("fra_engine_set_material_texture", "texture", &["0"]),
];

/// As `bad_arguments.h` has it.
const NO_STATUS: u32 = 100;

fn is_accepted(function: &Function, case: &Case) -> bool {
    ACCEPTED.iter().any(|(name, subject, faults)| {
        function.name.starts_with(name) && case.subject.ends_with(subject) && faults.contains(&case.fault)
    })
}

/// What is wrong with a call's outcome.
fn complaint(function: &Function, case: &Case, status: u32, wrote: bool, message: &str) -> Option<&'static str> {
    let refusals: &[Status] = match case.subject.contains(".reserved") {
        true => &[Status::Unsupported],
        false => &[Status::InvalidArgument, Status::InvalidId, Status::Limit],
    };
    let cause = message.strip_prefix(&format!("{}: ", function.name));
    let mut clues =
        case.subject.split(['.', '_']).chain(["NaN", "inf", "65535", "4294967295", " id ", "at most", "the struct"]);
    match status {
        0 if case.must_fail && !is_accepted(function, case) => {
            Some("was accepted. If that is meant, say so in its comment, and for other faults than null in ACCEPTED")
        }
        0 | NO_STATUS => None,
        _ if case.subject.is_empty() => Some("was refused. Give it better ones in tests/native/faults/samples.h"),
        _ if wrote => Some("wrote to its arguments"),
        _ if status == Status::InvalidData as u32 && !case.must_fail => None,
        _ if !refusals.iter().any(|it| *it as u32 == status) => Some("gave the wrong status"),
        _ if cause.is_none() => Some("gave another call's message"),
        _ if case.must_fail && !clues.any(|clue| cause.unwrap().contains(clue)) => {
            Some("named neither it nor its value")
        }
        _ => None,
    }
}

#[test]
fn every_function_refuses_every_bad_argument_and_changes_nothing() {
    let source = std::fs::read_to_string(in_checkout("include/fra.h")).unwrap();
    let header = Header::parse(&source);
    let declared = source.lines().filter(|line| !line.starts_with([' ', '/', '#']) && line.contains("fra_")).count();
    assert_eq!(header.functions.len(), declared);
    let all: Vec<_> = header.functions.iter().map(|function| Calls::new(&header, function)).collect();

    let folder = tempfile::tempdir().unwrap();
    let (definitions, entries): (String, String) = all.iter().map(|calls| (calls.source(), calls.entry())).unzip();
    let main = "int main(void) { return try_all(functions, LENGTH(functions)); }";
    let code =
        format!("#include \"bad_arguments.h\"\n{definitions}const Function functions[] = {{\n{entries}}};\n{main}\n");
    std::fs::write(folder.path().join("cases.c"), code).unwrap();
    let includes = in_checkout("tests/native/faults");
    let program = super::build(folder.path().join("cases.c"), &["-I", includes.to_str().unwrap(), "-lX11"]);
    let output = Display::start().command(program.path()).current_dir(program.folder()).output().unwrap();

    let (mut complaints, mut refused, mut tried) = (Vec::new(), 0, 0);
    let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let mut last = String::new();
    for line in printed.lines() {
        if let Some((index, what)) = line.strip_prefix("changed ").and_then(|rest| rest.split_once(' ')) {
            complaints.push(format!(
                "{} was refused, and changed {what}",
                all[index.parse::<usize>().unwrap()].function.name
            ));
            continue;
        }
        let fields: Vec<_> = line.splitn(5, ' ').collect();
        let Calls { function, cases, .. } = &all[fields[0].parse::<usize>().unwrap()];
        let case = &cases[fields[1].parse::<usize>().unwrap()];
        last = format!("{}({}: {})", function.name, case.subject, case.fault);
        if let [_, _, status, wrote, message] = fields[..] {
            (tried, refused) = (tried + 1, refused + usize::from(status != "0"));
            let complaint = complaint(function, case, status.parse().unwrap(), wrote == "1", message);
            complaints.extend(complaint.map(|complaint| format!("{last} {complaint}. {message}")));
        }
    }
    if !output.status.success() || !errors.is_empty() {
        complaints.push(format!("the program ended with {} in or after {last}: {errors}", output.status));
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert_eq!(tried, all.iter().map(|calls| calls.cases.len()).sum::<usize>());
    println!("{} functions, {} calls with a bad argument, {refused} refused", all.len(), tried - all.len());
}
