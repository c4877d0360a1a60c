//! The instructions that compute, and that read and write memory.

use super::{Code, Operand};
use crate::types::{I1, I32, I64, LlvmType, comma_separated};
use std::fmt::{self, Write};

impl Code<'_> {
    /// One without a result.
    pub(crate) fn line(&mut self, instruction: fmt::Arguments<'_>) {
        writeln!(self.blocks[self.current.0].instructions, "  {instruction}")
            .expect("a string takes any text");
    }

    /// One with a result of the type `ty`.
    pub(crate) fn value(&mut self, ty: LlvmType, instruction: fmt::Arguments<'_>) -> Operand {
        let result = self.fresh(ty);
        self.line(format_args!("{} = {instruction}", result.text));
        result
    }

    pub(crate) fn binary(&mut self, opcode: &str, left: &Operand, right: &Operand) -> Operand {
        self.value(
            left.ty.clone(),
            format_args!("{opcode} {left}, {}", right.text),
        )
    }

    pub(crate) fn add(&mut self, left: &Operand, right: &Operand) -> Operand {
        match (left.is("0"), right.is("0")) {
            (true, _) => right.clone(),
            (_, true) => left.clone(),
            _ => self.binary("add", left, right),
        }
    }

    pub(crate) fn multiply(&mut self, left: &Operand, right: &Operand) -> Operand {
        if left.is("1") || right.is("0") {
            right.clone()
        } else if right.is("1") || left.is("0") {
            left.clone()
        } else {
            self.binary("mul", left, right)
        }
    }

    /// `test` is an opcode and a predicate, such as `icmp eq`.
    pub(crate) fn compare(&mut self, test: &str, left: &Operand, right: &Operand) -> Operand {
        self.value(
            left.ty.with_scalar(I1),
            format_args!("{test} {left}, {}", right.text),
        )
    }

    pub(crate) fn select(
        &mut self,
        condition: &Operand,
        if_true: &Operand,
        if_false: &Operand,
    ) -> Operand {
        self.value(
            if_true.ty.clone(),
            format_args!("select {condition}, {if_true}, {if_false}"),
        )
    }

    /// It leaves a value that has the type already.
    pub(crate) fn cast(&mut self, opcode: &str, value: &Operand, ty: LlvmType) -> Operand {
        if value.ty == ty {
            return value.clone();
        }
        self.value(ty.clone(), format_args!("{opcode} {value} to {ty}"))
    }

    /// Cuts an integer down, or widens it by the opcode `extend`.
    pub(crate) fn resize(&mut self, extend: &str, value: &Operand, ty: LlvmType) -> Operand {
        self.cast(
            if ty.width() < value.ty.width() {
                "trunc"
            } else {
                extend
            },
            value,
            ty,
        )
    }

    pub(crate) fn field(&mut self, aggregate: &Operand, path: &[usize]) -> Operand {
        let mut ty = &aggregate.ty;
        for &step in path {
            ty = match ty {
                LlvmType::Struct(fields) => &fields[step],
                LlvmType::Array(_, element) => element,
                _ => ty,
            };
        }
        self.value(
            ty.clone(),
            format_args!("extractvalue {aggregate}, {}", comma_separated(path)),
        )
    }

    pub(crate) fn with_field(
        &mut self,
        aggregate: &Operand,
        path: &[usize],
        field: &Operand,
    ) -> Operand {
        self.value(
            aggregate.ty.clone(),
            format_args!(
                "insertvalue {aggregate}, {field}, {}",
                comma_separated(path)
            ),
        )
    }

    /// A struct of these fields.
    pub(crate) fn join(&mut self, fields: &[Operand]) -> Operand {
        let mut joined = Operand::poison(LlvmType::Struct(
            fields.iter().map(|field| field.ty.clone()).collect(),
        ));
        for (position, field) in fields.iter().enumerate() {
            joined = self.with_field(&joined, &[position], field);
        }
        joined
    }

    pub(crate) fn lane(&mut self, vector: &Operand, position: &Operand) -> Operand {
        self.value(
            vector.ty.scalar().clone(),
            format_args!("extractelement {vector}, {position}"),
        )
    }

    pub(crate) fn with_lane(
        &mut self,
        vector: &Operand,
        position: &Operand,
        lane: &Operand,
    ) -> Operand {
        self.value(
            vector.ty.clone(),
            format_args!("insertelement {vector}, {lane}, {position}"),
        )
    }

    /// Picks from the lanes of `first` and then of `second`, which has its type. A negative position gives poison.
    pub(crate) fn shuffle(
        &mut self,
        first: &Operand,
        second: &Operand,
        picks: impl IntoIterator<Item = i64>,
    ) -> Operand {
        let picks = Operand::vector(
            &I32,
            picks.into_iter().map(|pick| {
                if pick < 0 {
                    "poison".into()
                } else {
                    pick.to_string()
                }
            }),
        );
        self.value(
            picks.ty.with_scalar(first.ty.scalar().clone()),
            format_args!("shufflevector {first}, {second}, {picks}"),
        )
    }

    /// A vector with `scalar` in each lane.
    pub(crate) fn broadcast(&mut self, scalar: &Operand, count: u64) -> Operand {
        let one = self.with_lane(
            &Operand::poison(scalar.ty.clone().lanes(1)),
            &Operand::index(0),
            scalar,
        );
        self.shuffle(&one, &one, (0..count).map(|_| 0))
    }

    /// Runs `compute` on scalars: on `operands`, or on each of their lanes.
    pub(crate) fn lanewise(
        &mut self,
        operands: &[Operand],
        mut compute: impl FnMut(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        let Some(count) = operands[0].ty.lane_count() else {
            return compute(self, operands);
        };
        let mut result = Operand::poison(operands[0].ty.clone());
        for position in (0..count as i64).map(Operand::index) {
            let lanes: Vec<_> = operands
                .iter()
                .map(|operand| self.lane(operand, &position))
                .collect();
            let lane = compute(self, &lanes);
            result = self.with_lane(&result, &position, &lane);
        }
        result
    }

    /// The address `count` values of `ty` past `pointer`. A vector of counts gives one of addresses.
    pub(crate) fn advance(&mut self, pointer: &Operand, ty: &LlvmType, count: &Operand) -> Operand {
        if count.is("0") {
            return pointer.clone();
        }
        self.value(
            count.ty.with_scalar(LlvmType::Pointer),
            format_args!("getelementptr {ty}, {pointer}, {count}"),
        )
    }

    /// The bytes that `count` values of `ty` take.
    pub(crate) fn size_of(&mut self, ty: &LlvmType, count: &Operand) -> Operand {
        let end = self.advance(&Operand::null(), ty, count);
        self.cast("ptrtoint", &end, I64)
    }

    pub(crate) fn load(&mut self, ty: &LlvmType, pointer: &Operand) -> Operand {
        self.value(
            ty.clone(),
            format_args!("load {ty}, {pointer}{}", lane_alignment(ty)),
        )
    }

    pub(crate) fn store(&mut self, value: &Operand, pointer: &Operand) {
        self.line(format_args!(
            "store {value}, {pointer}{}",
            lane_alignment(&value.ty)
        ));
    }

    /// A pointer to a copy of `value` on the stack.
    pub(crate) fn spill(&mut self, value: &Operand) -> Operand {
        let slot = self.value(LlvmType::Pointer, format_args!("alloca {}", value.ty));
        self.store(value, &slot);
        slot
    }

    /// The same, in a place that each run of this code uses again, so that a loop does not fill the stack.
    pub(crate) fn spill_in_place(&mut self, value: &Operand) -> Operand {
        let slot = self.fresh(LlvmType::Pointer);
        self.slots += &format!("  {} = alloca {}\n", slot.text, value.ty);
        self.store(value, &slot);
        slot
    }
}

/// A view of bytes can put a vector anywhere that its lanes can be.
fn lane_alignment(ty: &LlvmType) -> String {
    match ty.lane_count() {
        Some(_) => format!(", align {}", ty.scalar().alignment()),
        None => String::new(),
    }
}
