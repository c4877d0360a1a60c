//! The `llvm.*` intrinsics.

mod floats;
mod integers;
mod memory;
mod reductions;

use super::calls::Call;
use super::{Lowerer, Val};
use crate::lower::Lowered;
use crate::tree::{Instruction, Operand, Sign, Value};
use crate::types::Ty;
use koine_spirv::attributes::ConstantValue;

/// They, and those whose names go on from theirs, only inform the optimizer, a debugger or a profiler.
const HINTS: [&str; 14] = [
    "assume",
    "codeview.annotation",
    "dbg",
    "debugtrap",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "instrprof",
    "invariant",
    "lifetime",
    "prefetch",
    "pseudoprobe",
    "sideeffect",
    "var.annotation",
];

/// They give their first argument back.
const IDENTITIES: [&str; 8] = [
    "annotation",
    "arithmetic.fence",
    "expect",
    "expect.with.probability",
    "launder.invariant.group",
    "ptr.annotation",
    "ssa.copy",
    "strip.invariant.group",
];

/// `symbol` without the types that end it, as in `llvm.fabs.v4f32`.
fn without_types(symbol: &str) -> &str {
    let is_type = |rest: &str| {
        matches!(
            rest.as_bytes(),
            [b'i' | b'f' | b'v' | b'p', b'0'..=b'9', ..]
        )
    };
    symbol
        .match_indices('.')
        .find(|&(at, _)| is_type(&symbol[at + 1..]))
        .map_or(symbol, |(at, _)| &symbol[..at])
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn intrinsic(
        &mut self,
        symbol: &'a str,
        instruction: &'a Instruction,
    ) -> Lowered<Option<Val>> {
        let whole = without_types(symbol);
        let operands = &instruction.operands[1..];
        let ty = instruction.ty;
        let name = whole.trim_start_matches("llvm.");
        let is_hint = |hint: &&str| {
            name.strip_prefix(hint)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        match (name, operands, ty) {
            (_, _, Ty::Void) if HINTS.iter().any(is_hint) => return Ok(None),
            ("invariant.start" | "stacksave", ..) => {
                let lowered = self.shared.ty(ty)?;
                return Ok(Some(Val {
                    id: self.constant(ConstantValue::undef(self.context), lowered),
                    ty,
                }));
            }
            // Every variable has a fixed size, and lasts until its function returns.
            ("stackrestore", ..) => return Ok(None),
            (_, [first, ..], _) if IDENTITIES.contains(&name) => {
                return self.operand(first).map(Some);
            }
            ("is.constant", _, Ty::Number(shape)) => return Ok(Some(self.splat(shape, 0).into())),
            // The size is not known, for which the second argument picks the answer.
            ("objectsize", [_, gives_zero, ..], Ty::Number(shape)) => {
                return Ok(Some(
                    self.splat(
                        shape,
                        if gives_zero.bits() == Some(1) {
                            0
                        } else {
                            u64::MAX
                        },
                    )
                    .into(),
                ));
            }
            ("trap" | "ubsantrap", ..) => {
                return Err(self.error("SPIR-V cannot stop a kernel, as a trap must"));
            }
            _ => {}
        }
        let is_value = |operand: &&Operand| !matches!(operand.value, Value::Metadata(_));
        let arguments = operands
            .iter()
            .filter(is_value)
            .map(|operand| self.address(operand))
            .collect::<Lowered<Vec<_>>>()?;
        let call = Call {
            name: whole,
            sign: Sign::Signed,
            element: None,
            arguments,
            result_type: ty,
            instruction,
        };
        if ty == Ty::Void {
            return memory::lower(self, &call, name).map(|()| None);
        }
        self.shared.ty(ty)?;
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            return Ok(Some(reductions::lower(self, &call, name)?.into()));
        }
        let Ty::Split(shape) = ty else {
            return self.on_each_lane(&call, name).map(Some);
        };
        let result = self.piece_by_piece(shape, &call.arguments, |f, piece, arguments| {
            let call = Call {
                arguments: arguments.to_vec(),
                result_type: Ty::Number(piece),
                ..call
            };
            let result = f.on_each_lane(&call, name)?;
            f.as_number(result)
        });
        result.map(Some)
    }

    /// An intrinsic that works on each lane of a vector by itself.
    fn on_each_lane(&mut self, call: &Call<'_>, name: &str) -> Lowered<Val> {
        let has_floats = call
            .arguments
            .first()
            .and_then(|first| first.ty.whole_shape())
            .is_some_and(|shape| shape.is_float());
        match name.strip_prefix("experimental.constrained.") {
            Some(name) => floats::constrained(self, call, name),
            None if name == "ptrmask" => memory::mask_pointer(self, call),
            None if has_floats => floats::lower(self, call, name),
            None => integers::lower(self, call, name),
        }
    }
}
