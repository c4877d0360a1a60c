//! Tells whether two binaries are the same module, without going through the IR.
//!
//! Both are reduced to facts that do not depend on ids or on the order of declarations. Functions,
//! variables and the results in a function are told apart by the order in which a walk from the entry
//! points meets them. Everything else is told apart by its structure.

mod facts;

use crate::binary::{Fault, Index, Inst, words_of};
use facts::{Facts, hash_of};
use rustc_hash::FxHashSet;

/// The first way in which `after` is not the same module as `before`, or `None` if it is.
///
/// These may differ: ids, byte order and the generator; the order of declarations, of called
/// functions, of reachable blocks and of a phi's pairs; unused types, constants and strings, and how
/// often an equal one is declared; repeats of a phi's pair; the names of equal types, other than
/// aggregates and pointers; where an `OpUndef` stands; whether decorations are grouped; the spare
/// bits of a narrow number; and the line of a type, constant, parameter, label, phi or merge. A
/// pointer may gain an `OpTypeForwardPointer`, but not lose one.
pub fn difference(before: &[u8], after: &[u8]) -> Option<String> {
    compare(before, after).unwrap_or_else(|fault| {
        Some(format!(
            "a binary is malformed at word {}: {}",
            fault.offset(),
            fault.message()
        ))
    })
}

fn compare(before: &[u8], after: &[u8]) -> Result<Option<String>, Fault> {
    let words = [words_of(before)?, words_of(after)?];
    if words[0][1] != words[1][1] {
        return Ok(Some("the version differs".into()));
    }
    let indexes = [Index::new(&words[0])?, Index::new(&words[1])?];
    let mut modules = [Facts::new(&indexes[0])?, Facts::new(&indexes[1])?];
    refine(&mut modules);
    count_names_of_lone_types(&mut modules);
    let [before, after] = modules;
    let show = |inst: Inst<'_>| format!("{} at word {}", inst.opcode, inst.offset);
    for (&(old, old_line), &(new, new_line)) in before.code.iter().zip(&after.code) {
        if before.key(old, old_line)? != after.key(new, new_line)? {
            return Ok(Some(format!(
                "{} differs from {}, in itself, a name, a decoration, its line or what it refers to",
                show(old),
                show(new)
            )));
        }
    }
    if before.code.len() != after.code.len() {
        return Ok(Some(format!(
            "{} instructions in functions became {}",
            before.code.len(),
            after.code.len()
        )));
    }
    let facts = [before.observable()?, after.observable()?];
    let missing = |from: usize| {
        facts[from]
            .iter()
            .filter(|(key, _)| !facts[1 - from].contains_key(key))
            .map(|(_, &inst)| inst)
            .min_by_key(|inst| inst.offset)
    };
    if let Some(inst) = missing(0) {
        return Ok(Some(format!("{} was lost or changed", show(inst))));
    }
    if let Some(inst) = missing(1) {
        return Ok(Some(format!("{} was added", show(inst))));
    }
    if let Some(inst) = lost_forward_pointer(&before, &after) {
        return Ok(Some(format!(
            "{} is no longer declared forward",
            show(inst)
        )));
    }
    Ok(None)
}

/// A pointer that is still declared, but has lost its `OpTypeForwardPointer`. Gaining one does no harm.
fn lost_forward_pointer<'a>(before: &Facts<'a>, after: &Facts<'_>) -> Option<Inst<'a>> {
    let mut never_forward: FxHashSet<&u64> = after.colours.values().collect();
    for id in &after.index.forward_pointers {
        if let Some(colour) = after.colours.get(id) {
            never_forward.remove(colour);
        }
    }
    for &id in &before.index.forward_pointers {
        if let Some(colour) = before.colours.get(&id)
            && never_forward.contains(colour)
        {
            return before.index.definition(id);
        }
    }
    None
}

/// Equal types become one with the names of all, so a name counts only where a type is declared once.
fn count_names_of_lone_types(modules: &mut [Facts<'_>; 2]) {
    let mut repeated = FxHashSet::default();
    for module in modules.iter() {
        let mut seen = FxHashSet::default();
        for id in &module.nameless {
            let colour = module.colours[id];
            if !seen.insert(colour) {
                repeated.insert(colour);
            }
        }
    }
    for module in modules.iter_mut() {
        module
            .nameless
            .retain(|id| repeated.contains(&module.colours[id]));
    }
    refine(modules);
}

/// Rehashes every declaration from what it refers to, until that tells no more of them apart.
fn refine(modules: &mut [Facts<'_>; 2]) {
    let mut classes = 0;
    loop {
        let mut seen = FxHashSet::default();
        for (side, module) in modules.iter_mut().enumerate() {
            let declared = module.globals.iter().filter(|(inst, _)| inst.id != 0);
            // A malformed declaration equals none on the other side, which matters only if it is used.
            let key = |inst, line| module.key(inst, line).map_err(|_| side);
            let colours = declared.map(|&(inst, line)| {
                (
                    inst.id,
                    hash_of((module.colours.get(&inst.id), key(inst, line))),
                )
            });
            module.colours = colours.collect();
            seen.extend(module.colours.values().copied());
        }
        if seen.len() == classes {
            return;
        }
        classes = seen.len();
    }
}
