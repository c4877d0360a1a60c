//! The vector ops that combine lanes, and the mask that leaves some out.

use super::elementwise::{self, apply_to_lane};
use super::tensor::lane_type;
use super::vector::{generate, give};
use super::{Table, table};
use crate::common::element_type;
use crate::run::datum::defined_truth;
use crate::run::{Array, Fault, Machine, Point, for_each_point};
use crate::scalar::{Elementwise, Function, Scalar, ScalarType, Undefined, convert};
use crate::vector::{self, CombiningKind};
use crate::{arith, math};
use koine_ir::Value;
use koine_ir::affine::AffineMap;
use std::rc::Rc;

pub(super) const OPS: Table = table![
    vector::Fma => fma,
    vector::Reduction => reduce,
    vector::MultiReduction => reduce_dimensions,
    vector::Scan => scan,
    vector::Contract => contract,
    vector::OuterProduct => outer_product,
    vector::Mask => mask,
];

/// Whether a mask, if there is one, lets a point through.
pub(super) fn is_enabled(mask: Option<&Rc<Array>>, point: &[i64]) -> Result<bool, Fault> {
    let Some(mask) = mask else {
        return Ok(true);
    };
    let truth = if point.is_empty() {
        mask.elements()[0]
    } else {
        mask.get(point)?
    };
    defined_truth(truth)
}

/// The function that combines two lanes of `value`.
fn combination(kind: CombiningKind, value: Value<'_>) -> Result<Function, Fault> {
    let def = kind.op(value.context(), element_type(value.context(), value.ty()));
    let elementwise = def
        .and_then(|def| def.interface::<Elementwise>())
        .ok_or(Undefined::WrongOperands)?;
    Ok(Function::new(*elementwise, lane_type(value)?))
}

fn fma(op: vector::Fma<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let function = Function::new(math::FUSED_MULTIPLY_ADD, lane_type(op.result())?);
    let result = elementwise::apply(
        &function,
        &[op.lhs(), op.rhs(), op.acc()].map(|operand| machine.get(operand)),
    )?;
    machine.set(op.result(), result);
    Ok(())
}

fn reduce(op: vector::Reduction<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let function = combination(op.kind(), op.dest())?;
    let source = machine.array(op.vector())?;
    let mut total = op.acc().map(|acc| machine.get(acc).scalar()).transpose()?;
    for_each_point(source.shape(), |point| {
        if is_enabled(machine.mask.as_ref(), point)? {
            let lane = source.get(point)?;
            total = Some(match total {
                Some(total) => apply_to_lane(&function, &[total, lane])?,
                None => lane,
            });
        }
        Ok(())
    })?;
    let ty = lane_type(op.dest())?;
    machine.set(
        op.dest(),
        total.unwrap_or_else(|| atomic_kind(op.kind(), ty).identity(ty)),
    );
    Ok(())
}

fn atomic_kind(kind: CombiningKind, ty: ScalarType) -> arith::AtomicKind {
    use arith::AtomicKind as Atomic;
    match kind {
        CombiningKind::Add => Atomic::AddI,
        CombiningKind::Mul if matches!(ty, ScalarType::Float(_)) => Atomic::MulF,
        CombiningKind::Mul => Atomic::MulI,
        CombiningKind::MinUI => Atomic::MinU,
        CombiningKind::MinSI => Atomic::MinS,
        CombiningKind::MinNumF => Atomic::MinNumF,
        CombiningKind::MaxUI => Atomic::MaxU,
        CombiningKind::MaxSI => Atomic::MaxS,
        CombiningKind::MaxNumF => Atomic::MaxNumF,
        CombiningKind::And => Atomic::AndI,
        CombiningKind::Or => Atomic::OrI,
        CombiningKind::Xor => Atomic::XOrI,
        CombiningKind::MinimumF => Atomic::MinimumF,
        CombiningKind::MaximumF => Atomic::MaximumF,
    }
}

fn reduce_dimensions(
    op: vector::MultiReduction<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let function = combination(op.kind(), op.dest())?;
    let source = machine.array(op.source())?;
    let reduced = op.reduction_dims();
    let mut result = Rc::unwrap_or_clone(machine.get(op.acc()).contents()?);
    for_each_point(source.shape(), |point| {
        if !is_enabled(machine.mask.as_ref(), point)? {
            return Ok(());
        }
        let mut place = Point::new();
        for (dimension, &index) in (0..).zip(point) {
            if !reduced.contains(&dimension) {
                place.push(index);
            }
        }
        result.set(
            &place,
            apply_to_lane(&function, &[result.get(&place)?, source.get(point)?])?,
        )
    })?;
    give(op.dest(), result, machine);
    Ok(())
}

/// As in MLIR, an inclusive scan does not use its initial value.
fn scan(op: vector::Scan<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let function = combination(op.kind(), op.dest())?;
    let source = machine.array(op.source())?;
    let dimension = op.reduction_dim() as usize;
    let mut running = Array::clone(&*machine.array(op.initial())?);
    generate(op.dest(), machine, |point| {
        let mut place = Point::from(point);
        let index = place.remove(dimension);
        let total = match (index, op.inclusive()) {
            (0, true) => source.get(point)?,
            (0, false) => running.get(&place)?,
            (_, is_inclusive) => {
                let mut taken = Point::from(point);
                taken[dimension] -= i64::from(!is_inclusive);
                apply_to_lane(&function, &[running.get(&place)?, source.get(&taken)?])?
            }
        };
        running.set(&place, total)?;
        Ok(total)
    })?;
    machine.set(op.accumulated(), running);
    Ok(())
}

/// Multiplies two lanes at the type of a result, and combines that with what has been gathered.
struct MultiplyAndCombine {
    widen: Function,
    multiply: Function,
    combine: Function,
}

impl MultiplyAndCombine {
    fn new(kind: CombiningKind, result: Value<'_>) -> Result<Self, Fault> {
        let widen = Elementwise::Any(|lane, ty| {
            convert::from_signed(lane, ty)
                .or_else(|| convert::resize(lane, ty, arith::Rounding::NearestEven))
        });
        Ok(Self {
            widen: Function::new(widen, lane_type(result)?),
            multiply: combination(CombiningKind::Mul, result)?,
            combine: combination(kind, result)?,
        })
    }

    fn apply(
        &self,
        left: Scalar,
        right: Scalar,
        gathered: Option<Scalar>,
    ) -> Result<Scalar, Fault> {
        let factors = [
            apply_to_lane(&self.widen, &[left])?,
            apply_to_lane(&self.widen, &[right])?,
        ];
        let product = apply_to_lane(&self.multiply, &factors)?;
        match gathered {
            Some(gathered) => apply_to_lane(&self.combine, &[gathered, product]),
            None => Ok(product),
        }
    }
}

fn contract(op: vector::Contract<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let step = MultiplyAndCombine::new(op.kind(), op.result())?;
    let left = machine.array(op.lhs())?;
    let right = machine.array(op.rhs())?;
    let mut result = Rc::unwrap_or_clone(machine.get(op.acc()).contents()?);
    let maps = op.indexing_maps();
    let sizes = op.loop_sizes().ok_or(Undefined::WrongOperands)?;
    let sizes: Point = sizes
        .into_iter()
        .map(|size| size.count().unwrap_or(0).cast_signed())
        .collect();
    for_each_point(&sizes, |point| {
        machine.spend(1)?;
        if !is_enabled(machine.mask.as_ref(), point)? {
            return Ok(());
        }
        let at = |map: &AffineMap| map.evaluate(point).ok_or(Undefined::WrongOperands);
        let place = at(&maps[2])?;
        result.set(
            &place,
            step.apply(
                left.get(&at(&maps[0])?)?,
                right.get(&at(&maps[1])?)?,
                Some(result.get(&place)?),
            )?,
        )
    })?;
    give(op.result(), result, machine);
    Ok(())
}

fn outer_product(op: vector::OuterProduct<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let step = MultiplyAndCombine::new(op.kind(), op.result())?;
    let left = machine.array(op.lhs())?;
    let right = machine.get(op.rhs()).contents()?;
    let gathered = op.acc().map(|acc| machine.array(acc)).transpose()?;
    let mask = machine.mask.clone();
    generate(op.result(), machine, |point| {
        let gathered = gathered
            .as_ref()
            .map(|gathered| gathered.get(point))
            .transpose()?;
        if !is_enabled(mask.as_ref(), point)? {
            return Ok(gathered.unwrap_or(Scalar::Poison));
        }
        step.apply(left.get(&point[..1])?, right.get(&point[1..])?, gathered)
    })
}

fn mask<'m>(op: vector::Mask<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let mask = machine.array(op.mask())?;
    machine.mask = Some(mask.clone());
    let results = machine.run_region(op.body(), []);
    machine.mask = None;
    machine.set_all(op.results(), results?);
    let Some(pass_thru) = op.pass_thru() else {
        return Ok(());
    };
    let passed = machine.array(pass_thru)?;
    let computed = machine.array(op.result(0))?;
    generate(op.result(0), machine, |point| {
        if is_enabled(Some(&mask), point)? {
            computed.get(point)
        } else {
            passed.get(point)
        }
    })
}
