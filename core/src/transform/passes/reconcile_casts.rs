//! Removes the casts that partial conversions leave, once both of their sides have the same types again.

use crate::dialects::builtin::UnrealizedConversionCast as Cast;
use crate::transform::{Pass, Rewriter, for_each_body};
use crate::{OpId, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

/// `--reconcile-unrealized-casts`
pub static RECONCILE_UNREALIZED_CASTS: Pass = Pass::new(
    "reconcile-unrealized-casts",
    "Removes the unrealized casts that undo each other or are unused.",
    |module, _| {
        for_each_body(module, |rewriter| {
            let mut casts = rewriter.ops();
            casts.retain(|&op| rewriter.op(op).is(Cast::DEF));
            bypass_round_trips(rewriter, &casts);
            erase_unused(rewriter, &casts);
            Ok(())
        })
    },
)
.group(super::GROUP);

/// Where a chain of casts comes back to types that it has had, uses the earlier values.
///
/// The chains form trees. One walk down each keeps the values on its path by their types, so the
/// time is linear. A cycle of casts, which a graph region allows, has no root and is left alone.
fn bypass_round_trips(rewriter: &mut Rewriter<'_>, casts: &[OpId]) {
    enum Visit {
        Enter(OpId),
        Leave(Vec<Type>),
    }

    let mut roots = Vec::new();
    let mut followers: FxHashMap<OpId, Vec<OpId>> = FxHashMap::default();
    for &cast in casts {
        match source_cast(rewriter, cast) {
            Some(source) => followers.entry(source).or_default().push(cast),
            None => roots.push(cast),
        }
    }
    for root in roots {
        let mut on_path: FxHashMap<Vec<Type>, Vec<ValueId>> = FxHashMap::default();
        let input_types = rewriter.op(root).operands().types().collect();
        on_path.insert(input_types, rewriter.operands(root));
        let mut pending = vec![Visit::Enter(root)];
        while let Some(visit) = pending.pop() {
            let cast = match visit {
                Visit::Enter(cast) => cast,
                Visit::Leave(types) => {
                    on_path.remove(&types);
                    continue;
                }
            };
            let types: Vec<Type> = rewriter.op(cast).results().types().collect();
            let results = rewriter.results(cast);
            if let Some(earlier) = on_path.get(&types) {
                for (old, &new) in results.into_iter().zip(earlier) {
                    rewriter.body_mut().replace_uses(old, new);
                }
            } else {
                on_path.insert(types.clone(), results);
                pending.push(Visit::Leave(types));
            }
            for follower in followers.remove(&cast).unwrap_or_default() {
                pending.push(Visit::Enter(follower));
            }
        }
    }
}

/// The cast whose results, all and in order, are the operands of `cast`.
fn source_cast(rewriter: &Rewriter<'_>, cast: OpId) -> Option<OpId> {
    let operands = rewriter.op(cast).operands();
    let source = Cast::defining(operands.get(0)?)?;
    if !source.results().ids().eq(operands.ids()) {
        return None;
    }
    Some(source.id())
}

/// Erases the casts that no other kind of op depends on.
fn erase_unused(rewriter: &mut Rewriter<'_>, casts: &[OpId]) {
    let mut pending = Vec::new();
    for &cast in casts {
        let mut users = rewriter
            .op(cast)
            .results()
            .flat_map(|result| result.users());
        if users.any(|user| !user.is(Cast::DEF)) {
            pending.push(cast);
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(cast) = pending.pop() {
        if needed.insert(cast) {
            let sources = rewriter.op(cast).operands().filter_map(Cast::defining);
            pending.extend(sources.map(|source| source.id()));
        }
    }
    for &cast in casts {
        if !needed.contains(&cast) {
            rewriter.erase(cast);
        }
    }
}
