//! The ops of vector that read and write memory.

use super::Rule::Custom;
use super::lanes::{lanes_below, length, spread, steps};
use super::memory::address;
use super::{Table, VERIFIED};
use crate::code::{Code, Operand};
use crate::descriptor::MemRef;
use crate::function::{Function, result_type};
use crate::types::{I1, I32, I64, LlvmType};
use koine_ir::{Diagnostic, Op};
use koine_standard::vector;

pub(super) const RULES: Table = &[
    (
        vector::Load::DEF,
        Custom(|function, op| {
            let padding = Operand::poison(result_type(op)?);
            Ok(vec![
                Lanes::row(function, op, 0, &padding)?.load(&mut function.code, &padding),
            ])
        }),
    ),
    (
        vector::Store::DEF,
        Custom(|function, op| {
            let value = function.get(op.operand(0));
            Lanes::row(function, op, 1, &value)?.store(&mut function.code, &value)
        }),
    ),
    (
        vector::MaskedLoad::DEF,
        Custom(|function, op| {
            let [mask, padding] = last_two(function, op);
            Ok(vec![
                Lanes::row(function, op, 0, &padding)?
                    .masked(mask)
                    .load(&mut function.code, &padding),
            ])
        }),
    ),
    (
        vector::MaskedStore::DEF,
        Custom(|function, op| {
            let [mask, value] = last_two(function, op);
            Lanes::row(function, op, 0, &value)?
                .masked(mask)
                .store(&mut function.code, &value)
        }),
    ),
    (
        vector::Gather::DEF,
        Custom(|function, op| {
            let [mask, padding] = last_two(function, op);
            Ok(vec![
                Lanes::scattered(function, op)?
                    .masked(mask)
                    .load(&mut function.code, &padding),
            ])
        }),
    ),
    (
        vector::Scatter::DEF,
        Custom(|function, op| {
            let [mask, value] = last_two(function, op);
            Lanes::scattered(function, op)?
                .masked(mask)
                .store(&mut function.code, &value)
        }),
    ),
    (
        vector::ExpandLoad::DEF,
        Custom(|function, op| {
            let [mask, padding] = last_two(function, op);
            let name = format!("llvm.masked.expandload.{}", padding.ty.suffix());
            let start = address(function, op, 0)?;
            Ok(vec![function.code.call_library(
                padding.ty.clone(),
                &name,
                &[start, mask, padding],
            )])
        }),
    ),
    (
        vector::CompressStore::DEF,
        Custom(|function, op| {
            let [mask, value] = last_two(function, op);
            let name = format!("llvm.masked.compressstore.{}", value.ty.suffix());
            let start = address(function, op, 0)?;
            function
                .code
                .call_library(LlvmType::Void, &name, &[value, start, mask]);
            Ok(Vec::new())
        }),
    ),
    (vector::TransferRead::DEF, Custom(transfer_read)),
    (
        vector::TransferWrite::DEF,
        Custom(|function, op| {
            let value = function.get(op.operand(0));
            Lanes::transferred(function, op, 1, &value)?.store(&mut function.code, &value)
        }),
    ),
];

fn last_two(function: &Function<'_, '_>, op: Op<'_>) -> [Operand; 2] {
    [2, 1].map(|back| function.get(op.operand(op.operands().len() - back)))
}

/// Where the lanes of a vector are in memory.
struct Lanes {
    /// The address of the first, or a vector with that of each.
    addresses: Operand,
    mask: Option<Operand>,
}

impl Lanes {
    /// Those of `vector`, from `start` on, that are `stride` elements of `memref` apart.
    fn strided(
        code: &mut Code<'_>,
        memref: &MemRef,
        start: Operand,
        stride: &Operand,
        vector: &Operand,
    ) -> Self {
        // LLVM packs the lanes of a vector, but not the elements of an array.
        let is_packed = memref.element.lane_count().is_some()
            || memref.element.alignment() * 8 == u64::from(memref.element.width());
        if is_packed && *stride == Operand::index(1) {
            return Self {
                addresses: start,
                mask: None,
            };
        }
        let strides = code.broadcast(stride, length(vector) as u64);
        let offsets = code.multiply(&steps(length(vector)), &strides);
        Self {
            addresses: code.advance(&start, &memref.element, &offsets),
            mask: None,
        }
    }

    /// Those along the last dimension, from the element that `op` names with its operands from `group` on.
    fn row(
        function: &mut Function<'_, '_>,
        op: Op<'_>,
        group: usize,
        vector: &Operand,
    ) -> Result<Self, Diagnostic> {
        let start = address(function, op, group)?;
        let memref = function.memref(op, op.operand(group))?;
        let stride = match memref.sizes.len().checked_sub(1) {
            Some(last) if memref.element.lane_count().is_none() => {
                memref.stride(&mut function.code, last)
            }
            _ => Operand::index(1),
        };
        Ok(Self::strided(
            &mut function.code,
            &memref,
            start,
            &stride,
            vector,
        ))
    }

    fn scattered(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Self, Diagnostic> {
        let start = address(function, op, 0)?;
        let memref = function.memref(op, op.operand(0))?;
        op.require(
            memref
                .layout
                .strides
                .last()
                .is_none_or(|&last| last == Some(1)),
            "can be written as LLVM IR only if the innermost stride is 1",
        )?;
        let offsets = function.all(op.operand_group(2)).remove(0);
        let offsets = function
            .code
            .resize("sext", &offsets, offsets.ty.with_scalar(I64));
        Ok(Self {
            addresses: function.code.advance(&start, &memref.element, &offsets),
            mask: None,
        })
    }

    /// Those of a transfer whose memref is operand `group`.
    fn transferred(
        function: &mut Function<'_, '_>,
        op: Op<'_>,
        group: usize,
        vector: &Operand,
    ) -> Result<Self, Diagnostic> {
        let start = address(function, op, group)?;
        let memref = function.memref(op, op.operand(group))?;
        let holds_lanes = memref.element == *vector.ty.scalar();
        op.require(
            holds_lanes || memref.element == vector.ty,
            "can be written as LLVM IR only if the elements are its lanes, or its vector",
        )?;
        let subscripts = function.all(op.operand_group(group + 1));
        let mask = function.all(op.operand_group(3)).pop();
        let code = &mut function.code;
        let mut mask = mask.map(|mask| spread(code, &mask, &vector.ty.with_scalar(I1)));
        let map = vector::TransferRead::PERMUTATION_MAP_KEY
            .read(op)
            .expect(VERIFIED)
            .simplified();
        let Some(dimension) = map.results.first().and_then(|result| result.as_dimension()) else {
            let stride = Operand::index(i64::from(map.results.is_empty()));
            return Ok(Self {
                mask,
                ..Self::strided(code, &memref, start, &stride, vector)
            });
        };
        op.require(
            holds_lanes,
            "cannot be written as LLVM IR where the elements are vectors",
        )?;
        if vector::TransferRead::IN_BOUNDS_KEY.get(op) != [true] {
            let size = memref.size(code, dimension);
            let left = code.binary("sub", &size, &subscripts[dimension]);
            let inside = lanes_below(code, &left, length(vector));
            mask = Some(mask.map_or(inside.clone(), |mask| code.binary("and", &mask, &inside)));
        }
        let stride = memref.stride(code, dimension);
        Ok(Self {
            mask,
            ..Self::strided(code, &memref, start, &stride, vector)
        })
    }

    fn masked(self, mask: Operand) -> Self {
        Self {
            mask: Some(mask),
            ..self
        }
    }

    /// The intrinsic that accesses a vector of the type `ty` here, and the arguments that say where. `None` if it needs none.
    fn intrinsic(
        &self,
        ty: &LlvmType,
        in_row: &str,
        scattered: &str,
    ) -> Option<(String, Vec<Operand>)> {
        let is_row = self.addresses.ty.lane_count().is_none();
        if is_row && self.mask.is_none() {
            return None;
        }
        let name = format!(
            "llvm.masked.{}.{}.{}",
            if is_row { in_row } else { scattered },
            ty.suffix(),
            self.addresses.ty.suffix()
        );
        let mask = self
            .mask
            .clone()
            .unwrap_or_else(|| Operand::splat(&ty.with_scalar(I1), true));
        Some((
            name,
            vec![
                self.addresses.clone(),
                Operand::new(I32, ty.scalar().alignment()),
                mask,
            ],
        ))
    }

    /// The lanes that are masked off are those of `padding`.
    fn load(&self, code: &mut Code<'_>, padding: &Operand) -> Operand {
        let ty = &padding.ty;
        match self.intrinsic(ty, "load", "gather") {
            Some((name, place)) => {
                code.call_library(ty.clone(), &name, &[place, vec![padding.clone()]].concat())
            }
            None => code.value(
                ty.clone(),
                format_args!(
                    "load {ty}, {}, align {}",
                    self.addresses,
                    ty.scalar().alignment()
                ),
            ),
        }
    }

    fn store(&self, code: &mut Code<'_>, value: &Operand) -> Result<Vec<Operand>, Diagnostic> {
        if let Some((name, place)) = self.intrinsic(&value.ty, "store", "scatter") {
            code.call_library(
                LlvmType::Void,
                &name,
                &[vec![value.clone()], place].concat(),
            );
        } else {
            code.line(format_args!(
                "store {value}, {}, align {}",
                self.addresses,
                value.ty.scalar().alignment()
            ));
        }
        Ok(Vec::new())
    }
}

fn transfer_read(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let ty = result_type(op)?;
    let lanes = Lanes::transferred(function, op, 0, &Operand::poison(ty.clone()))?;
    let padding = function.get(vector::TransferRead::of(op).expect(VERIFIED).padding());
    let padding = spread(&mut function.code, &padding, &ty);
    Ok(vec![lanes.load(&mut function.code, &padding)])
}
