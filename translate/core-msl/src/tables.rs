//! An array that is written out where it is used is built anew there, in each thread's own memory.
//!
//! So each constant array is declared once, at program scope. A variable that only ever holds one gives way to it.

use crate::readers::{read_value, readers};
use crate::step::step;
use koine_core::ops::{Constant, CoreModule, Var};
use koine_core::transforms::support::Symbols;
use koine_core::types::Array;
use koine_ir::syntax::without_suffix;
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Attr, Diagnostic, Module, Op, OpId, Text, Type};
use koine_msl::ops::{Table, TableValue};
use rustc_hash::FxHashMap;

step!(
    "msl-tables",
    "Moves constant arrays to program scope.",
    accepts(
        INT8 | VECTOR_ELEMENT_POINTERS
            | IO_VARIABLES
            | TARGET_INTERFACE
            | LOCAL_GLOBALS
            | POINTERS_IN_STRUCTS
    ),
    adds(NONE),
    |module, _| run(module)
);

/// The value and the type of `op`, if it is a constant array that lists its elements and is used.
fn contents(op: Op<'_>) -> Option<(Attr, Type)> {
    let context = op.context();
    let constant = Constant::of(op)?;
    let ty = Some(constant.result())
        .filter(|result| result.is_used())?
        .ty();
    Array::of(context, ty)
        .and_then(|_| constant.value().as_array(context))
        .map(|_| (constant.value(), ty))
}

/// That of the constant, or else of a variable that it starts.
fn name(constant: Op<'_>) -> Option<Text> {
    let variables = constant.result(0).users().filter_map(Var::of);
    constant
        .result(0)
        .name()
        .or_else(|| variables.filter_map(|var| var.pointer().name()).next())
}

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let constants = found.find_ops(|op| contents(op).is_some());
    let wanted: Vec<_> = constants
        .into_iter()
        .filter_map(|op| Some((contents(op)?, name(op), op.location())))
        .collect();
    let Some(first) = found
        .children()
        .next()
        .filter(|_| !wanted.is_empty())
        .map(Op::id)
    else {
        return Ok(());
    };
    let mut symbols = Symbols::of(module)?;
    let mut tables = FxHashMap::default();
    for ((value, ty), name, location) in wanted {
        tables.entry((value, ty)).or_insert_with(|| {
            let context = symbols.context;
            let name = symbols
                .fresh_name(name.map_or("table", |name| without_suffix(name.as_str(context))));
            Table::build(
                symbols.before(first).set_location(location),
                name,
                ty,
                value,
            );
            name
        });
    }
    for_each_function(module, |function| {
        let constants = function
            .ops()
            .into_iter()
            .filter_map(|op| Some((op, contents(function.op(op))?)));
        for (op, (value, ty)) in Vec::from_iter(constants) {
            replace(function, op, ty, tables[&(value, ty)]);
        }
        Ok(())
    })
}

fn replace(function: &mut Rewriter<'_>, constant: OpId, ty: Type, table: Text) {
    let value = TableValue::build(function.before(constant), ty, table);
    let old = function.body().result(constant, 0);
    function.body_mut().replace_uses(old, value);
    function.erase(constant);
    let variables = function.value(value).users().filter_map(Var::of);
    let unwritten =
        variables.filter_map(|var| Some((var.id(), var.pointer().id(), readers(var.pointer())?)));
    for (variable, pointer, readers) in Vec::from_iter(unwritten) {
        function.body_mut().replace_uses(pointer, value);
        for reader in readers {
            read_value(function, reader);
        }
        function.erase(variable);
    }
}
