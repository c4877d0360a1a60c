//! Converts the ops that compute on values, and the types of all.

mod constants;
mod control;
mod floats;
mod integers;
mod lanes;
mod scalarize;
mod subgroups;

pub(crate) use constants::constant_value;

use crate::refusal;
use crate::types::{expect_shape, expect_short, holder, shape};
use koine_core::builtins::Builtin;
use koine_core::types::Shape;
use koine_core::{Build, ops};
use koine_ir::definition::{OpDef, Traits, dialect_of};
use koine_ir::transform::{Conversion, Converter, for_each_body};
use koine_ir::{Builder, Diagnostic, Module, Op, OpId, ValueId};
use rustc_hash::FxHashMap;

/// How to convert an op.
#[derive(Clone, Copy)]
enum Rule {
    /// To a builtin with the same operands.
    Builtin(Builtin),
    /// To the same, on integers that are read as signed.
    Signed(Builtin),
    /// To what this computes from the operands, as a result of this shape.
    Computed(fn(&mut Builder<'_>, &[ValueId], Shape) -> ValueId),
    /// In any other way. It gives the results.
    Custom(fn(&mut Converter<'_, '_>, OpId) -> Result<Vec<ValueId>, Diagnostic>),
}

type Table = &'static [(&'static OpDef, Rule)];

const TABLES: [Table; 7] = [
    constants::RULES,
    integers::RULES,
    floats::RULES,
    floats::NARROW_RULES,
    lanes::RULES,
    control::RULES,
    subgroups::RULES,
];

/// Converts every function of the `core.module`.
pub(crate) fn to_core(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let rules: FxHashMap<&str, Rule> = TABLES
        .into_iter()
        .flatten()
        .map(|&(def, rule)| (def.name(), rule))
        .collect();
    for_each_body(module, |rewriter| {
        scalarize::split_long_ops(rewriter);
        Ok(())
    })?;
    let mut errors = Vec::new();
    for function in ops::CoreModule::find(module)?.functions() {
        function.walk(&mut |op| {
            if errors.is_empty() && !is_core(op) {
                errors.extend(check(op, rules.contains_key(op.name())).err());
            }
        });
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut conversion = Conversion::new().types(|context, ty| {
        let new = holder(context, shape(context, ty)?);
        if new == ty { None } else { Some(new) }
    });
    for &(def, rule) in TABLES.into_iter().flatten() {
        conversion = conversion.rule(def, move |converter, op| apply(converter, op, rule));
    }
    conversion.run(module)
}

fn is_core(op: Op<'_>) -> bool {
    dialect_of(op.name()) == koine_core::DIALECT.name()
}

/// Refuses what no rule could convert, so that the rules need not.
fn check(op: Op<'_>, has_rule: bool) -> Result<(), Diagnostic> {
    for value in op.results().chain(op.operands()) {
        if subgroups::RULES.iter().any(|(def, _)| op.is(def)) {
            expect_short(op, value.ty())?;
        } else {
            expect_shape(op, value.ty())?;
        }
    }
    if !has_rule {
        let help = match dialect_of(op.name()) {
            "cf" => "a GPU needs structured control flow, and cannot stop on an error: use scf",
            "math" => "compute it from the other ops of math",
            _ => {
                "use arith, math, index, scf, affine, memref, vectors of one dimension, and gpu's ids, barriers, shuffles and reductions"
            }
        };
        return Err(refusal(op, help));
    }
    let is_narrow_only = floats::NARROW_RULES.iter().any(|(def, _)| op.is(def));
    if is_narrow_only && expect_shape(op, op.result(0).ty())?.scalar.width() > 32 {
        return Err(refusal(
            op,
            "a GPU has this function only for `f16` and `f32`",
        ));
    }
    if let Some(region) = op.regions().find(|region| region.has_many_blocks()) {
        return Err(refusal(
            region.op().unwrap_or(op),
            "a GPU needs structured control flow: use scf in place of branches",
        ));
    }
    Ok(())
}

fn apply(converter: &mut Converter<'_, '_>, op: OpId, rule: Rule) -> Result<(), Diagnostic> {
    let before = converter.op(op).previous().map(Op::id);
    let results = match rule {
        Rule::Custom(convert) => convert(converter, op)?,
        _ => {
            let operands = converter.new_operands(op);
            let result = result_shape(converter.op(op));
            vec![compute(converter, rule, &operands, result)]
        }
    };
    floats::keep_roundings(converter, op, before);
    if converter.op(op).has(Traits::TERMINATOR) {
        converter.erase(op);
    } else {
        converter.replace(op, results);
    }
    Ok(())
}

/// Applies a rule that needs nothing of its op but the shape of its result.
fn compute(builder: &mut Builder<'_>, rule: Rule, operands: &[ValueId], result: Shape) -> ValueId {
    match rule {
        Rule::Builtin(builtin) => {
            integers::on_numbers(builder, false, operands, result, |builder, operands| {
                builder.builtin(builtin, operands)
            })
        }
        Rule::Signed(builtin) => {
            integers::on_numbers(builder, true, operands, result, |builder, operands| {
                builder.builtin(builtin, operands)
            })
        }
        Rule::Computed(compute) => compute(builder, operands, result),
        Rule::Custom(_) => unreachable!("such a rule needs its op"),
    }
}

/// Combines two values as the op of arith that `def` defines would.
fn combine(builder: &mut Builder<'_>, def: &OpDef, left: ValueId, right: ValueId) -> ValueId {
    let (_, rule) = integers::RULES
        .iter()
        .chain(floats::RULES)
        .find(|(known, _)| *known == def)
        .expect("each way to combine has a rule");
    compute(builder, *rule, &[left, right], builder.shape(left))
}

fn result_shape(op: Op<'_>) -> Shape {
    shape(op.context(), op.result(0).ty()).expect("every type has been checked")
}
