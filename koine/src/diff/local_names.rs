//! Renames the values and blocks of a module, so that its text can be compared with no regard to scopes.

use super::spirv;
use koine_ir::limits::with_stack;
use koine_ir::syntax::without_suffix;
use koine_ir::{BlockId, Body, Context, Module, OpId, Text, ValueId};

/// How each name that [`number`] gives starts.
const PREFIX: &str = "local";

/// A value or a block.
struct Local {
    id: LocalId,
    name: Option<Text>,
    /// Whether its name is part of what the module says.
    counts: bool,
}

#[derive(Clone, Copy)]
enum LocalId {
    Value(ValueId),
    /// One of several results of an op.
    GroupedValue(ValueId),
    Block(BlockId),
    EntryBlock(BlockId),
}

/// Takes away the effect that names have on the shape of the text: a named entry block gets a label, and
/// results with no names are printed as one.
pub(super) fn regularize(module: &mut Module) {
    rename(module, &mut |context, local| match local.id {
        LocalId::EntryBlock(_) if !local.counts => None,
        LocalId::GroupedValue(_) if local.name.is_none() => Some(Text::new(context, "result")),
        _ => local.name,
    });
}

/// Gives each value and block a name that no other has. Returns what counts of their old names, by [`number_in`].
pub(super) fn number(module: &mut Module) -> Vec<String> {
    let mut labels = Vec::new();
    rename(module, &mut |context, local| {
        if matches!(local.id, LocalId::EntryBlock(_)) && local.name.is_none() {
            return None;
        }
        let name = Text::new(context, format!("{PREFIX}{}", labels.len()));
        labels.push(match local.name {
            Some(old) if local.counts => without_suffix(old.as_str(context)).to_owned(),
            _ => String::new(),
        });
        Some(name)
    });
    labels
}

/// The number in a name that [`number`] gave.
pub(super) fn number_in(name: &str) -> Option<usize> {
    name.strip_prefix(PREFIX)?.parse().ok()
}

type Choice<'a> = dyn FnMut(&Context, &Local) -> Option<Text> + 'a;

fn rename(module: &mut Module, choose: &mut Choice<'_>) {
    let (context, body, top) = module.parts_mut();
    let mut ops = body.ops_inside(top);
    ops.push(top);
    rename_in(context, body, ops, choose);
}

/// `ops` are all that `body` holds.
fn rename_in(context: &Context, body: &mut Body, ops: Vec<OpId>, choose: &mut Choice<'_>) {
    for op in ops {
        let results = results_of(context, body, op);
        let blocks = blocks_of(context, body, op);
        set_names(context, body, &results, choose);
        match body.inner_mut(op) {
            Some(inner) => {
                set_names(context, inner, &blocks, choose);
                with_stack(|| rename_in(context, inner, inner.all_ops(), choose));
            }
            None => set_names(context, body, &blocks, choose),
        }
    }
}

fn set_names(context: &Context, body: &mut Body, locals: &[Local], choose: &mut Choice<'_>) {
    for local in locals {
        let name = choose(context, local);
        match local.id {
            LocalId::Value(id) | LocalId::GroupedValue(id) => body.set_value_name(id, name),
            LocalId::Block(id) | LocalId::EntryBlock(id) => body.set_block_name(id, name),
        }
    }
}

fn results_of(context: &Context, body: &Body, op: OpId) -> Vec<Local> {
    let op = body.op(context, op);
    let mut locals = Vec::new();
    for result in op.results() {
        let id = match op.results().len() {
            1 => LocalId::Value(result.id()),
            _ => LocalId::GroupedValue(result.id()),
        };
        locals.push(Local {
            id,
            name: result.name(),
            counts: spirv::names_result(op),
        });
    }
    locals
}

/// The blocks of `op`, and their arguments.
fn blocks_of(context: &Context, body: &Body, op: OpId) -> Vec<Local> {
    let op = body.op(context, op);
    let counts = spirv::names_blocks(op);
    let mut locals = Vec::new();
    for block in op.regions().flat_map(|region| region.blocks()) {
        let id = if block.is_entry() {
            LocalId::EntryBlock(block.id())
        } else {
            LocalId::Block(block.id())
        };
        locals.push(Local {
            id,
            name: block.name(),
            counts,
        });
        for argument in block.arguments() {
            locals.push(Local {
                id: LocalId::Value(argument.id()),
                name: argument.name(),
                counts,
            });
        }
    }
    locals
}
