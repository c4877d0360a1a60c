//! Helpers for the tests of the whole toolchain.
//!
//! Most tests are [text files](file_tests) under `files/`. The rest are in `tests/`, where one that
//! needs a reference tool says so (`build.rs` lists the names):
//!
//! ```text
//! #[test]
//! #[cfg_attr(not(has_spirv_tools), ignore = "needs spirv-val: see scripts/install-tools.sh")]
//! fn the_binary_is_valid() {
//!     tool(&["spirv-val", "-"], koine(&["translate", "--to=spv"], TEXT));
//! }
//! ```

pub mod bad_input;
pub mod file_tests;
pub mod forms;
pub mod inputs;
mod programs;
mod random;
mod random_program;
pub mod sample;
pub mod shaders;

pub use programs::{compile_and_run, glslang, koine, koine_error, text, tool, try_tool};
pub use random::Random;
pub use random_program::random_program;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use walkdir::WalkDir;

/// The files under `folder`, which is relative to this crate, that have one of `extensions`. They are sorted.
///
/// # Panics
/// If there are none, since a test that loops over them would check nothing.
pub fn files(folder: impl AsRef<Path>, extensions: &[&str]) -> Vec<PathBuf> {
    let entries = WalkDir::new(&folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.expect("the folder can be listed").into_path());
    let is_wanted = |path: &PathBuf| {
        path.extension()
            .is_some_and(|found| extensions.iter().any(|name| found == *name))
    };
    let found: Vec<_> = paths.filter(is_wanted).collect();
    assert!(
        !found.is_empty(),
        "{} has no {extensions:?} files",
        folder.as_ref().display()
    );
    found
}

/// The like of [`OnceLock::get_or_init`], but it never waits for another thread, and so may `make` twice.
/// Koine needs the thread pool, which would stall if its threads waited here.
pub fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
