//! Compares the resources of two modules, in any order.

use crate::Resource;
use rustc_hash::FxHashMap;

pub(super) fn difference(left: &[Resource], right: &[Resource]) -> Option<String> {
    unmatched(left, right, "left").or_else(|| unmatched(right, left, "right"))
}

fn unmatched(resources: &[Resource], others: &[Resource], side: &str) -> Option<String> {
    let mut values = FxHashMap::default();
    for other in others {
        values.insert((&other.owner, &other.key), &other.value);
    }
    for Resource { owner, key, value } in resources {
        let Some(&other) = values.get(&(owner, key)) else {
            return Some(format!("the resource `{key}` is only on the {side}"));
        };
        if other != value {
            return Some(format!("the resource `{key}` has different contents"));
        }
    }
    None
}
