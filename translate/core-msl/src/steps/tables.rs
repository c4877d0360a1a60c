//! An array that is written out where it is used is built anew there, in each thread's own memory.
//!
//! So each constant array is declared once, at program scope. A variable that only ever holds one gives way to it.

use koine_core::ops::{Constant, Var};
use koine_core::transforms::support::{Symbols, read_value, readers, sole_module};
use koine_core::types::Array;
use koine_ir::syntax::without_suffix;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Attr, Diagnostic, Location, Module, Op, OpId, Text, Type, Value};
use koine_msl::ops::{Table, TableValue};
use rustc_hash::FxHashMap;

pub(crate) static PASS: Pass =
    Pass::new("msl-tables", "Moves constant arrays to program scope.", run).hidden();

/// What a table holds. Equal constants share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Contents {
    value: Attr,
    ty: Type,
}

impl Contents {
    /// Those of `op`, if it is a constant array that lists its elements and is used.
    fn of(op: Op<'_>) -> Option<Self> {
        let constant = Constant::of(op)?;
        let value = constant.value();
        let ty = constant.result().ty();
        let is_listed_array =
            value.as_array(op.context()).is_some() && Array::of(op.context(), ty).is_some();
        if is_listed_array && constant.result().is_used() {
            Some(Self { value, ty })
        } else {
            None
        }
    }
}

/// A constant that asks for a table.
struct Request {
    contents: Contents,
    name: Option<Text>,
    location: Location,
}

/// That of the constant, or else of a variable that it starts.
fn name(constant: Value<'_>) -> Option<Text> {
    if constant.has_name() {
        return constant.name();
    }
    let mut variables = constant.users().filter_map(Var::of);
    variables.find_map(|var| var.pointer().name())
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = sole_module(module)?;
    let mut requests = Vec::new();
    for op in found.find_ops(|op| Contents::of(op).is_some()) {
        if let Some(contents) = Contents::of(op) {
            requests.push(Request {
                contents,
                name: name(op.result(0)),
                location: op.location(),
            });
        }
    }
    if requests.is_empty() {
        return Ok(());
    }
    let tables = add_tables(&mut Symbols::of(module)?, requests);
    for_each_function(module, |function| {
        let mut constants = Vec::new();
        for op in function.ops() {
            if let Some(contents) = Contents::of(function.op(op)) {
                constants.push((op, contents));
            }
        }
        for (op, contents) in constants {
            replace(function, op, contents.ty, tables[&contents]);
        }
        Ok(())
    })
}

/// Gives the name of each new table.
fn add_tables(symbols: &mut Symbols<'_>, requests: Vec<Request>) -> FxHashMap<Contents, Text> {
    let first = symbols.ids()[0];
    let mut tables = FxHashMap::default();
    for Request {
        contents,
        name,
        location,
    } in requests
    {
        if tables.contains_key(&contents) {
            continue;
        }
        let stem = match name {
            Some(name) => without_suffix(name.as_str(symbols.context)),
            None => "table",
        };
        let name = symbols.fresh_name(stem);
        let mut builder = symbols.before(first);
        Table::build(
            builder.set_location(location),
            name,
            contents.ty,
            contents.value,
        );
        tables.insert(contents, name);
    }
    tables
}

fn replace(function: &mut Rewriter<'_>, constant: OpId, ty: Type, table: Text) {
    let value = TableValue::build(function.before(constant), ty, table);
    let old = function.body().result(constant, 0);
    function.body_mut().replace_uses(old, value);
    function.erase(constant);
    let mut variables = Vec::new();
    for var in function.value(value).users().filter_map(Var::of) {
        variables.push(var.id());
    }
    for variable in variables {
        let pointer = function.body().result(variable, 0);
        let Some(readers) = readers(function.value(pointer)) else {
            continue;
        };
        function.body_mut().replace_uses(pointer, value);
        for reader in readers {
            read_value(function, reader);
        }
        function.erase(variable);
    }
}
