//! What is peculiar to C++: values and owners.

use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram, run};

#[test]
fn copies_are_read_only_owners_can_be_assigned_later_and_batches_work() {
    let program = NativeProgram::build("tests/native/values.cpp", Linkage::Shared, &[]);
    // glibc then overwrites what is freed, so that a dangling pointer shows.
    run(program.command().env("MALLOC_PERTURB_", "165").arg(save(program.folder(), &cards())));
}
