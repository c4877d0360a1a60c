//! What each op becomes.

mod arithmetic;
mod control;
mod lanes;
mod math;
mod memory;
mod print;
mod transfers;
mod views;

pub(crate) use print::print_value;

use crate::code::{Code, Operand};
use crate::constants::constant;
use crate::function::{Function, result_type};
use crate::types::LlvmType;
use koine_ir::definition::{OpDef, dialect_of};
use koine_ir::{Diagnostic, Op};
use rustc_hash::FxHashMap;

const VERIFIED: &str = "the op is verified";

/// How to write an op.
#[derive(Clone, Copy)]
enum Rule {
    /// As the instruction with two operands and this opcode.
    Binary(&'static str),
    /// As the cast with this opcode.
    Cast(&'static str),
    /// As a cast between integers, which widens by this opcode.
    Resize(&'static str),
    /// As the intrinsic of this name.
    Intrinsic(&'static str),
    /// As the function of this name in the C library, for each lane.
    Library(&'static str),
    /// As instructions that need only the operands.
    Computed(fn(&mut Code<'_>, &[Operand]) -> Operand),
    /// As nothing: its results are its operands.
    Same,
    /// In any other way.
    Custom(for<'a> fn(&mut Function<'a, '_>, Op<'a>) -> Result<Vec<Operand>, Diagnostic>),
}

type Table = &'static [(&'static OpDef, Rule)];

/// The rule for each op that has one.
pub(crate) struct Rules(FxHashMap<&'static str, Rule>);

impl Rules {
    pub(crate) fn new() -> Self {
        let tables = [
            arithmetic::RULES,
            math::RULES,
            control::RULES,
            memory::RULES,
            views::RULES,
            lanes::RULES,
            transfers::RULES,
            print::RULES,
        ];
        Self(
            tables
                .into_iter()
                .flatten()
                .map(|&(def, rule)| (def.name(), rule))
                .collect(),
        )
    }

    pub(crate) fn write<'a>(
        &self,
        function: &mut Function<'a, '_>,
        op: Op<'a>,
    ) -> Result<Vec<Operand>, Diagnostic> {
        let operands = function.all(op.operands());
        match self.0.get(op.name()) {
            Some(Rule::Custom(write)) => write(function, op),
            Some(Rule::Same) => Ok(operands),
            Some(Rule::Binary(opcode)) => Ok(vec![function.code.binary(
                &arithmetic::with_flags(opcode, op),
                &operands[0],
                &operands[1],
            )]),
            Some(&rule) => Ok(vec![compute(
                &mut function.code,
                rule,
                &operands,
                result_type(op)?,
            )]),
            None => match op.results().next().and_then(|result| result.constant()) {
                Some(value) => Ok(vec![constant(op, value, result_type(op)?)?]),
                None => Err(refusal(op)),
            },
        }
    }

    /// Combines two values as the op of arith that `def` defines would.
    fn combine(
        &self,
        code: &mut Code<'_>,
        def: &OpDef,
        left: &Operand,
        right: &Operand,
    ) -> Operand {
        compute(
            code,
            self.0[def.name()],
            &[left.clone(), right.clone()],
            left.ty.clone(),
        )
    }
}

/// Applies a rule that needs nothing of its op but the type of its result.
fn compute(code: &mut Code<'_>, rule: Rule, operands: &[Operand], result: LlvmType) -> Operand {
    match rule {
        Rule::Binary(opcode) => code.binary(opcode, &operands[0], &operands[1]),
        Rule::Cast(opcode) => code.cast(opcode, &operands[0], result),
        Rule::Resize(extend) => code.resize(extend, &operands[0], result),
        Rule::Intrinsic(name) => code.intrinsic(name, operands),
        Rule::Library(name) => math::call_library(code, name, operands),
        Rule::Computed(compute) => compute(code, operands),
        Rule::Same | Rule::Custom(_) => unreachable!("these rules need their op"),
    }
}

/// The error for an op that has no rule.
pub(crate) fn refusal(op: Op<'_>) -> Diagnostic {
    let help = match dialect_of(op.name()) {
        "tensor" | "bufferization" | "linalg" => {
            "use linalg's nests on memrefs, and no tensors; `koine run` takes the op as it is"
        }
        "gpu" => "a `gpu.module` can be written as SPIR-V or Metal",
        "builtin" => "put each function and global directly in the outermost module",
        "scf" | "affine" => "lower it with `--lower-affine` and `--convert-scf-to-cf`",
        _ => "lower it to func, cf, arith, math, memref and simple ops of vector first",
    };
    op.error("cannot be written as LLVM IR").with_help(help)
}
