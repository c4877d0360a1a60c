//! Metal's operators, library functions and texture methods, each an op.

mod patterns;
mod table;

pub use table::Function;

use koine_core::ops::Expression;
use koine_core::overloads::{list_types, result_types};
use koine_ir::definition::{Effects, OpCatalog, OpDef, TypeConstraint, ValueDef};
use koine_ir::verify::expect_types;
use koine_ir::{Builder, Diagnostic, Op, OpId, Type, ValueId};
use smallvec::SmallVec;

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// Any operator below a sum. Readers do not know their order, so they are never mixed without parentheses.
    Loose,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// How a function is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Prefix(&'static str),
    Infix(&'static str, Precedence),
    Call,
    Method,
}

const OPERANDS: ValueDef = ValueDef::new("operands", TypeConstraint::ANY).variadic();
const ACTION: OpDef = OpDef::new("", "")
    .operands(&[OPERANDS])
    .results(&[ValueDef::new("results", TypeConstraint::ANY).variadic()])
    .format("$operands attr-dict `:` functional-type($operands, $results)")
    .verify_types(verify);
const PURE: OpDef = ACTION
    .operands(&[OPERANDS.usually_as("result")])
    .results(&[ValueDef::new("result", TypeConstraint::ANY)])
    .effects(Effects::PURE)
    .format("$operands attr-dict `:` signature-or(type($result))");
const READING: OpDef = PURE.effects(Effects::READ);
const CONVERGENT: OpDef = PURE.effects(Effects::CONVERGENT);

impl Function {
    /// Its name in Metal, or for an operator that of its op.
    pub fn name(self) -> &'static str {
        &self.def().name()["msl.".len()..]
    }

    /// Inserts a call.
    ///
    /// # Errors
    /// At the builder's location, if Metal has no overload for these operands.
    pub fn insert(
        self,
        builder: &mut Builder<'_>,
        operands: &[ValueId],
    ) -> Result<OpId, Diagnostic> {
        let types: SmallVec<[Type; 8]> = operands
            .iter()
            .map(|&operand| builder.body().value_type(operand))
            .collect();
        let context = builder.context();
        let Some(results) = result_types(context, self.overloads(), &types) else {
            let message = format!(
                "Metal has no `{}` for `({})`",
                self.name(),
                list_types(context, &types)
            );
            return Err(Diagnostic::error(builder.location(), message));
        };
        let mut op = builder.start(self.def());
        op.operands(operands.iter().copied()).results(results);
        Ok(builder.insert(&mut op))
    }

    const fn expression(self) -> Expression {
        match self {
            Self::LogicalAnd | Self::LogicalOr => Expression::ShortCircuit,
            _ => Expression::Call,
        }
    }

    /// Whether Metal takes operand `index`, a pointer, as a reference.
    pub(crate) fn takes_reference(self, index: usize) -> bool {
        matches!(self, Self::Frexp | Self::Modf) && index == 1
    }

    /// Whether its `f32` form has a fast variant that is less exact than the precise one, or mishandles a NaN.
    pub(crate) fn has_fast_variant(self) -> bool {
        let is_exponential = matches!(
            self,
            Self::Sqrt | Self::Rsqrt | Self::Exp | Self::Exp2 | Self::Log | Self::Log2 | Self::Pow
        );
        let is_circular = matches!(
            self,
            Self::Sin | Self::Cos | Self::Tan | Self::Asin | Self::Acos | Self::Atan | Self::Atan2
        );
        let is_hyperbolic = matches!(
            self,
            Self::Sinh | Self::Cosh | Self::Tanh | Self::Asinh | Self::Acosh | Self::Atanh
        );
        let is_bound = matches!(self, Self::Fmin | Self::Fmax | Self::Clamp | Self::Saturate);
        let is_geometric = matches!(self, Self::Length | Self::Distance | Self::Normalize);
        is_exponential || is_circular || is_hyperbolic || is_bound || is_geometric
    }
}

fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
    let Some(function) = Function::of(op) else {
        return Ok(());
    };
    let types: SmallVec<[Type; 8]> = op.operands().types().collect();
    let Some(results) = result_types(op.context(), function.overloads(), &types) else {
        let found = list_types(op.context(), &types);
        let error = op.error(format_args!("has no overload for `({found})`"));
        return Err(error.with_help(format!("`koine doc {}` gives its signature", op.name())));
    };
    expect_types(
        op,
        "its results",
        op.results().types(),
        results.iter().copied(),
    )
}

/// Keeps the functions out of registration, so that a program pays only for those that it meets.
pub(crate) struct Catalog;

impl OpCatalog for Catalog {
    fn find(&self, name: &str) -> Option<&'static OpDef> {
        Function::ALL
            .iter()
            .map(|function| function.def())
            .find(|def| def.name() == name)
    }

    fn all(&self) -> Vec<&'static OpDef> {
        Function::ALL
            .iter()
            .map(|function| function.def())
            .collect()
    }
}
