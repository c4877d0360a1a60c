//! Compares the resources of two modules, in any order.

use crate::Resource;
use rustc_hash::FxHashMap;

pub(super) fn difference(left: &[Resource], right: &[Resource]) -> Option<String> {
    unmatched(left, right, "left").or_else(|| unmatched(right, left, "right"))
}

fn unmatched(resources: &[Resource], others: &[Resource], side: &str) -> Option<String> {
    let others: FxHashMap<_, _> = others
        .iter()
        .map(|other| ((&other.owner, &other.key), &other.value))
        .collect();
    resources.iter().find_map(
        |Resource { owner, key, value }| match others.get(&(owner, key)) {
            None => Some(format!("the resource `{key}` is only on the {side}")),
            Some(&other) => {
                (other != value).then(|| format!("the resource `{key}` has different contents"))
            }
        },
    )
}
