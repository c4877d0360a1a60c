//! The difference in structure between two modules, as a unified diff of their text.
//!
//! Each module becomes a `Listing`: its lines, with the names that do not count taken out. Lines that
//! look alike are aligned, and names are paired through them. An aligned line is unchanged only if each of
//! its names is paired with the one across from it, so modules are equal just if one renaming turns one
//! into the other. A poor alignment makes the diff longer, and never hides a change.

mod align;
mod listing;
mod local_names;
mod pairing;
mod spirv;
mod tokens;
mod unified;

use koine_ir::Module;
use listing::Listing;
use pairing::Pairing;

/// The hunks of a unified diff from `old` to `new`, or `None` if they have the same structure.
///
/// Both must be verified. Locations, comments, aliases and the names of values and blocks do not count,
/// nor do the names that the SPIR-V reader makes up. Any name that gives an `OpName` does.
/// The diff calls whatever is in both modules by its name in `old`.
///
/// ```
/// use koine::{Job, Options, Toolchain};
///
/// let toolchain = Toolchain::empty();
/// let options = Options::default();
/// let read = |text: &str| Job::new(&toolchain, &options).read(&toolchain.identify("f.mlir", text.as_bytes())?);
/// let old = read("func.func @f(%a: i32) -> i32 { return %a : i32 }")?;
/// let new = read("func.func @f(%b: i32) -> i32 { return %b : i32 }")?;
/// assert_eq!(koine::diff(old, new), None);
/// # Ok::<(), koine::Error>(())
/// ```
pub fn diff(old: Module, new: Module) -> Option<String> {
    let old = Listing::of(old);
    let new = Listing::of(new);
    let mut matches = align::align(&old, &new);
    let pairing = Pairing::new(&old, &new, &matches);
    matches.retain(|found| pairing.agrees(&old.lines[found.old], &new.lines[found.new]));
    if matches.len() == old.lines.len() && matches.len() == new.lines.len() {
        return None;
    }
    Some(unified::hunks(&old, &new, &matches, &pairing))
}
