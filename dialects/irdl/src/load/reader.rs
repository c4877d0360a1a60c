//! Reads the constraints in the body of one definition.

use super::short_name;
use crate::constraints::{BaseName, Constraint, Constraints, Variable, builtin_names};
use crate::ops::{
    AllOf, Any, AnyOf, AttributeOp, Base, CPred, DialectOp, Is, Parameters, Parametric, TypeOp,
};
use koine_ir::analysis::SymbolTable;
use koine_ir::{Attr, AttrKind, Diagnostic, Node, Op, Text, Value, ValueId, Values, closest_name};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many parameters, operands, results, attributes or regions a definition may have.
const MOST_PARTS: usize = 1024;

/// Finds the definitions that `@dialect::@name` refers to.
pub(super) struct Symbols<'a, 'f> {
    find_dialect: &'f dyn Fn(Text) -> Option<Op<'a>>,
    tables: FxHashMap<Text, SymbolTable<'a>>,
}

impl<'a, 'f> Symbols<'a, 'f> {
    pub(super) fn new(find_dialect: &'f dyn Fn(Text) -> Option<Op<'a>>) -> Self {
        Self {
            find_dialect,
            tables: FxHashMap::default(),
        }
    }

    /// The name and the definition of the type or attribute at `path`, which `user` has.
    fn resolve(&mut self, user: Op<'_>, path: Attr) -> Result<(BaseName, Op<'a>), Diagnostic> {
        let context = user.context();
        let error = |mistake: &str| {
            user.error(format_args!(
                "refers to `{}`, which {mistake}",
                path.display(context)
            ))
        };
        let AttrKind::SymbolRef { root, nested } = path.kind(context) else {
            return Err(error("is no symbol"));
        };
        let &[name] = &**nested else {
            return Err(error("is not of the form `@dialect::@name`"));
        };
        let Some(dialect) = (self.find_dialect)(*root).filter(|op| op.is(DialectOp::DEF)) else {
            let error = error("is of no dialect in this file");
            return Err(error.with_help("for another dialect, write `irdl.base \"!dialect.name\"`"));
        };
        let table = self
            .tables
            .entry(*root)
            .or_insert_with(|| SymbolTable::of(dialect));
        let definition = table.get(name).ok_or_else(|| error("is not defined"))?;
        let is_type = definition.is(TypeOp::DEF);
        if !is_type && !definition.is(AttributeOp::DEF) {
            return Err(error("is no type or attribute"));
        }
        let base = BaseName {
            is_type,
            dialect: root.as_str(context).into(),
            name: short_name(definition).into(),
        };
        Ok((base, definition))
    }
}

/// The constraints of one definition.
pub(super) struct Body {
    pub(super) constraints: Arc<Constraints>,
    variables: Variables,
}

#[derive(Default)]
struct Variables(FxHashMap<ValueId, Variable>);

impl Variables {
    fn of(&self, user: Op<'_>, values: Values<'_>) -> Result<Vec<Variable>, Diagnostic> {
        let find = |value: Value<'_>| match self.0.get(&value.id()) {
            Some(&variable) => Ok(variable),
            None => Err(user.error("uses a value that is no constraint of its own definition")),
        };
        values.map(find).collect()
    }
}

impl Body {
    pub(super) fn read(
        definition: Op<'_>,
        symbols: &mut Symbols<'_, '_>,
    ) -> Result<Self, Diagnostic> {
        let mut constraints = Constraints::default();
        let mut variables = Variables::default();
        for op in definition.children() {
            let Some(constraint) = constraint_of(op, &variables, symbols)? else {
                continue;
            };
            let Some(variable) = constraints.add(constraint) else {
                let most = Constraints::MOST_WEIGHT;
                return Err(op.error(format_args!(
                    "holds more than {most} constraints, with those inside them"
                )));
            };
            variables.0.insert(op.result(0).id(), variable);
        }
        Ok(Self {
            constraints: Arc::new(constraints),
            variables,
        })
    }

    /// The constraints that `list` has as its operands.
    pub(super) fn variables(&self, list: Op<'_>) -> Result<Vec<Variable>, Diagnostic> {
        check_length(list)?;
        self.variables.of(list, list.operands())
    }
}

pub(super) fn check_length(list: Op<'_>) -> Result<(), Diagnostic> {
    list.require(
        list.operands().len() <= MOST_PARTS,
        format_args!("lists more than {MOST_PARTS} parts"),
    )
}

fn constraint_of(
    op: Op<'_>,
    variables: &Variables,
    symbols: &mut Symbols<'_, '_>,
) -> Result<Option<Constraint>, Diagnostic> {
    let context = op.context();
    let constraint = if op.is(Any::DEF) {
        Constraint::Any
    } else if op.is(CPred::DEF) {
        Constraint::Predicate
    } else if op.is(AnyOf::DEF) {
        Constraint::AnyOf(variables.of(op, op.operands())?)
    } else if op.is(AllOf::DEF) {
        Constraint::AllOf(variables.of(op, op.operands())?)
    } else if let Some(is) = Is::of(op) {
        op.require(
            Node::from(is.expected()).fits_inline(context),
            "has too large a value",
        )?;
        Constraint::Is(is.expected().display(context))
    } else if let Some(base) = Base::of(op) {
        Constraint::Base(match base.base_ref() {
            Some(path) => symbols.resolve(op, path)?.0,
            None => named_base(op, base.base_name().map_or("", |name| name.as_str(context)))?,
        })
    } else if let Some(parametric) = Parametric::of(op) {
        let (base, definition) = symbols.resolve(op, parametric.base_type())?;
        let parameters = definition
            .children()
            .find(|child| child.is(Parameters::DEF));
        let wanted = parameters.map_or(0, |list| list.operands().len());
        op.require(
            op.operands().len() == wanted,
            format_args!("needs as many constraints as `{base}` has parameters, which is {wanted}"),
        )?;
        Constraint::Parametric(base, variables.of(op, op.operands())?)
    } else {
        return Ok(None);
    };
    Ok(Some(constraint))
}

/// The base that is `written` as `!dialect.name` or `#dialect.name`. Another dialect than builtin need not be loaded yet.
fn named_base(op: Op<'_>, written: &str) -> Result<BaseName, Diagnostic> {
    let (sigil, rest) = written.split_at_checked(1).unwrap_or_default();
    let Some((dialect, name)) = rest.split_once('.') else {
        return Err(op.error("needs a name of the form `!dialect.name` or `#dialect.name`"));
    };
    let mut is_type = sigil == "!";
    if dialect == "builtin" && !builtin_names(is_type).contains(&name) {
        // `tblgen-to-irdl` takes some attributes for types.
        if !is_type || !builtin_names(false).contains(&name) {
            let error = op.error(format_args!(
                "names `{}`, which does not exist",
                written.escape_debug()
            ));
            return Err(match closest_name(name, builtin_names(is_type)) {
                Some(near) => error.with_help(format!("did you mean `{sigil}builtin.{near}`?")),
                None => error,
            });
        }
        is_type = false;
    }
    Ok(BaseName {
        is_type,
        dialect: dialect.into(),
        name: name.into(),
    })
}
