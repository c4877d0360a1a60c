//! Metal's operators, library functions and texture methods, each an op.

mod methods;
mod signature;
mod table;

pub use table::Function;

use koine_ir::definition::{Effects, OpCatalog, OpDef, TypeConstraint, ValueDef};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Builder, Context, Diagnostic, Op, OpId, Type, ValueId};
use signature::{Pattern, Signature};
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
    .verify(verify);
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
        let Some(result) = self.signature().resolve(builder.context(), &types) else {
            let message = format!(
                "Metal has no `{}` for `({})`",
                self.name(),
                list(builder.context(), &types)
            );
            return Err(Diagnostic::error(builder.location(), message));
        };
        Ok(builder.insert(
            builder
                .start(self.def())
                .operands(operands.iter().copied())
                .results(result),
        ))
    }

    /// Whether it may skip its second operand.
    pub fn short_circuits(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr)
    }

    /// Whether Metal takes operand `index`, a pointer, as a reference.
    pub(crate) fn takes_reference(self, index: usize) -> bool {
        let Signature::Row(_, operands, _) = self.signature() else {
            return false;
        };
        matches!(
            operands.get(index),
            Some(Pattern::IntsReference | Pattern::Reference)
        )
    }

    /// Whether its `f32` form has a fast variant that is less exact than the precise one, or mishandles a NaN.
    pub(crate) fn has_fast_variant(self) -> bool {
        use Function::*;
        let is_exponential = matches!(self, Sqrt | Rsqrt | Exp | Exp2 | Log | Log2 | Pow);
        let is_circular = matches!(self, Sin | Cos | Tan | Asin | Acos | Atan | Atan2);
        let is_hyperbolic = matches!(self, Sinh | Cosh | Tanh | Asinh | Acosh | Atanh);
        let is_bound = matches!(self, Fmin | Fmax | Clamp | Saturate);
        let is_geometric = matches!(self, Length | Distance | Normalize);
        is_exponential || is_circular || is_hyperbolic || is_bound || is_geometric
    }
}

fn list(context: &Context, types: &[Type]) -> String {
    types
        .iter()
        .map(|ty| ty.display(context))
        .collect::<Vec<_>>()
        .join(", ")
}

fn verify(op: Op<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let Some(function) = Function::of(op) else {
        return Ok(());
    };
    let types: SmallVec<[Type; 8]> = op.operands().types().collect();
    let result = function
        .signature()
        .resolve(op.context(), &types)
        .ok_or_else(|| {
            op.error(format_args!(
                "has no overload for `({})`",
                list(op.context(), &types)
            ))
            .with_help(format!("`koine doc {}` gives its signature", op.name()))
        })?;
    expect_types(op, "its results", op.results().types(), result.into_iter())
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
