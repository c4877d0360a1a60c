//! Makes dialects of their definitions.

mod data;
mod details;
mod op;
mod reader;

pub use details::DETAILS;

use crate::ops::{AttributeOp, CPred, DialectOp, OperationOp, TypeOp};
use details::{Details, Key};
use koine_ir::analysis::SymbolTable;
use koine_ir::definition::Dialect;
use koine_ir::dialects::builtin;
use koine_ir::syntax::is_bare_identifier;
use koine_ir::{Diagnostic, Location, Module, Op, Text};
use reader::Symbols;

/// How many ops, types and attributes a dialect may define.
const MOST_DEFINITIONS: usize = 16_384;

/// What [`load`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Each dialect, with the place of its definition.
    pub dialects: Vec<(Dialect, Location)>,
    /// A warning at the first C++ predicate, if there is one. All of them are taken as true.
    pub predicates: Option<Diagnostic>,
}

/// The dialects that the verified `module` defines. They do not depend on its context.
pub fn load(module: &Module) -> Result<Loaded, Diagnostic> {
    let mut loaded = Loaded {
        dialects: Vec::new(),
        predicates: None,
    };
    let mut modules = vec![module.top()];
    while let Some(outer) = modules.pop() {
        let table = SymbolTable::of(outer);
        for op in outer.children() {
            if let Some(dialect) = DialectOp::of(op) {
                let dialect = build(dialect, &|name| table.get(name))?;
                loaded.dialects.push((dialect, op.location()));
            } else if op.is(builtin::Module::DEF) {
                modules.push(op);
            }
        }
    }
    module.top().walk(&mut |op| {
        if op.is(CPred::DEF) && loaded.predicates.is_none() {
            let message =
                "C++ predicates cannot be checked, so this one and any others are taken as true";
            loaded.predicates = Some(Diagnostic::warning(op.location(), message));
        }
    });
    Ok(loaded)
}

/// Whatever would keep a dialect from loading is a mistake in its text, which an editor should show.
pub(crate) fn check_dialect<'a>(
    dialect: DialectOp<'a>,
    find: &dyn Fn(Text) -> Option<Op<'a>>,
) -> Result<(), Diagnostic> {
    build(dialect, find)?;
    Ok(())
}

/// `find` gives the symbols beside `dialect`.
fn build<'a>(
    dialect: DialectOp<'a>,
    find: &dyn Fn(Text) -> Option<Op<'a>>,
) -> Result<Dialect, Diagnostic> {
    let prefix = dialect.sym_name().as_str(dialect.context());
    let details = Details::of(*dialect, &[Key::Summary])?;
    let mut symbols = Symbols::new(find);
    let mut ops = Vec::new();
    let mut types = Vec::new();
    let mut attrs = Vec::new();
    let mut opaque = Vec::new();
    for (count, definition) in dialect.children().enumerate() {
        definition.require(
            count < MOST_DEFINITIONS,
            format_args!("is past the {MOST_DEFINITIONS} definitions that a dialect may have"),
        )?;
        let is_type = definition.is(TypeOp::DEF);
        let is_op = definition.is(OperationOp::DEF);
        if !is_type && !is_op && !definition.is(AttributeOp::DEF) {
            return Err(definition.error(
                "defines no op, type or attribute, so it cannot stand in an `irdl.dialect`",
            ));
        }
        let name = format!("{prefix}.{}", short_name(definition));
        definition.require(
            is_bare_identifier(&name) && !name.ends_with('.'),
            "needs a name of letters, digits, underscores and dots",
        )?;
        if is_op {
            ops.push(op::build(definition, name, &mut symbols)?);
        } else if data::is_opaque(definition) {
            opaque.push(name);
        } else if is_type {
            types.push(data::build(definition, name, &mut symbols)?);
        } else {
            attrs.push(data::build(definition, name, &mut symbols)?);
        }
    }
    let built = Dialect::new("", "").with_parts(|store, parts| {
        parts.name = store.text(prefix);
        parts.summary = store.text(
            details
                .summary
                .unwrap_or("A dialect that is defined in IRDL."),
        );
        parts.ops = store.keep(ops).iter().collect();
        parts.types = store.keep(types).iter().collect();
        parts.attrs = store.keep(attrs).iter().collect();
        parts.opaque = store.keep(opaque).iter().map(String::as_str).collect();
    });
    match built.check() {
        Ok(()) => Ok(built),
        Err(mistake) => {
            let is_meant = |op: &Op<'_>| mistake.name() == format!("{prefix}.{}", short_name(*op));
            let culprit = dialect
                .children()
                .filter(is_meant)
                .last()
                .unwrap_or(*dialect);
            Err(Diagnostic::error(culprit.location(), mistake.to_string()))
        }
    }
}

/// The name of a definition inside its dialect. `tblgen-to-irdl` puts `!` before that of a type and `#` before that of an attribute.
fn short_name(definition: Op<'_>) -> &str {
    let name = definition
        .symbol_name()
        .map_or("", |name| name.as_str(definition.context()));
    name.strip_prefix(['!', '#']).unwrap_or(name)
}
