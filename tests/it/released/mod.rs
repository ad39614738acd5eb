//! What has been released, and so must go on working: see `docs/compatibility.md`.
//!
//! The files beside each module record a release. They are added to, and never changed.

mod admin;
mod api;
mod csharp;
mod protos;
mod saves;
mod settings;

use std::collections::BTreeSet;
use std::path::PathBuf;

fn fixture(name: &str) -> PathBuf {
    crate::csharp::in_repo("tests/it/released").join(name)
}

/// Fails unless each line of the list of that name is among those of `today`, which may have more.
/// Today's list is left in `target/tmp/`, for the next release to take its additions from.
#[track_caller]
fn assert_kept(list: &str, today: impl IntoIterator<Item = String>) {
    let today: BTreeSet<_> = today.into_iter().collect();
    let copy = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("released").join(list);
    std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
    std::fs::write(&copy, today.iter().map(|line| format!("{line}\n")).collect::<String>())
        .unwrap();

    let released = std::fs::read_to_string(fixture(list)).unwrap();
    assert!(!released.is_empty(), "{list} is empty");
    let lost: Vec<_> = released.lines().filter(|line| !today.contains(*line)).collect();
    assert!(
        lost.is_empty(),
        "released, and now gone or changed: {lost:#?}\nToday's are in {copy:?}"
    );
}
