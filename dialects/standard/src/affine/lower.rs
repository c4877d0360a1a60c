//! Lowers the affine dialect to arith, scf, memref and vector.

use super::dma::DmaParts;
use super::expand::{binary, expand_map, modulo};
use super::{
    Apply, DelinearizeIndex, DmaStart, DmaWait, For, If, LinearizeIndex, Load, Max, Min, Parallel,
    Prefetch, Store, VectorLoad, VectorStore, Yield,
};
use crate::arith::{self, AtomicKind, IntPredicate, index_constant, integer_constant};
use crate::common::constraints::is_signless;
use crate::common::mixed::MixedId;
use crate::common::refuse_replaced;
use crate::scalar::{Float, constant_attr};
use crate::{memref, scf, vector};
use koine_ir::affine::AffineMap;
use koine_ir::declare::Case;
use koine_ir::definition::OpDef;
use koine_ir::transform::{Conversion, Converter, Pass};
use koine_ir::{Builder, Diagnostic, InsertPoint, OpId, Type, ValueId};

/// `--lower-affine`
pub static LOWER_AFFINE: Pass = Pass::new(
    "lower-affine",
    "Turns the affine dialect into arith, scf, memref and vector.",
    |module, _| {
        refuse_replaced(module, &[&super::DIALECT])?;
        Conversion::new()
            .rule(Apply::DEF, |converter, op| {
                lower_map(converter, op, arith::MinSI::DEF)
            })
            .rule(Min::DEF, |converter, op| {
                lower_map(converter, op, arith::MinSI::DEF)
            })
            .rule(Max::DEF, |converter, op| {
                lower_map(converter, op, arith::MaxSI::DEF)
            })
            .rule(DelinearizeIndex::DEF, lower_delinearize)
            .rule(LinearizeIndex::DEF, lower_linearize)
            .rule(For::DEF, lower_for)
            .rule(Parallel::DEF, lower_parallel)
            .rule(If::DEF, lower_if)
            .rule(Yield::DEF, lower_yield)
            .rule(Load::DEF, |converter, op| {
                lower_access(converter, op, memref::Load::DEF, 1)
            })
            .rule(Store::DEF, |converter, op| {
                lower_access(converter, op, memref::Store::DEF, 2)
            })
            .rule(VectorLoad::DEF, lower_vector_load)
            .rule(VectorStore::DEF, lower_vector_store)
            .rule(Prefetch::DEF, |converter, op| {
                lower_access(converter, op, memref::Prefetch::DEF, 1)
            })
            .rule(DmaStart::DEF, lower_dma)
            .rule(DmaWait::DEF, lower_dma)
            .run(module)
    },
)
.group(crate::LOWERINGS);

const VERIFIED: &str = "the op is verified";

/// The least or the greatest result of `map`, as `pick` says.
fn extreme(
    builder: &mut Builder<'_>,
    map: &AffineMap,
    inputs: &[ValueId],
    pick: &OpDef,
) -> ValueId {
    let results = expand_map(builder, map, inputs).into_iter();
    results
        .reduce(|best, next| binary(builder, pick, best, next))
        .expect(VERIFIED)
}

fn lower_map(converter: &mut Converter<'_, '_>, op: OpId, pick: &OpDef) -> Result<(), Diagnostic> {
    let map = Apply::MAP_KEY.read(converter.op(op)).expect(VERIFIED);
    let inputs = converter.operands(op);
    let result = extreme(converter, &map, &inputs, pick);
    converter.replace(op, [result]);
    Ok(())
}

fn lower_delinearize(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = DelinearizeIndex::of(converter.op(id)).expect(VERIFIED);
    let sizes: Vec<_> = op.inner_sizes().into_iter().map(MixedId::of).collect();
    let count = op.multi_index().len();
    let mut rest = op.linear_index().id();
    let mut digits = Vec::new();
    for size in sizes.into_iter().rev() {
        let size = size.build(converter);
        digits.push(modulo(converter, rest, size));
        rest = binary(converter, arith::FloorDivSI::DEF, rest, size);
    }
    digits.push(rest);
    converter.replace(id, digits.into_iter().rev().take(count));
    Ok(())
}

fn lower_linearize(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = LinearizeIndex::of(converter.op(id)).expect(VERIFIED);
    let sizes: Vec<_> = op.inner_sizes().into_iter().map(MixedId::of).collect();
    let digits: Vec<_> = op.multi_index().ids().collect();
    let mut position = digits
        .first()
        .copied()
        .unwrap_or_else(|| index_constant(converter, 0));
    for (&digit, size) in digits.iter().skip(1).zip(sizes) {
        let size = size.build(converter);
        let scaled = binary(converter, arith::MulI::DEF, position, size);
        position = binary(converter, arith::AddI::DEF, scaled, digit);
    }
    converter.replace(id, [position]);
    Ok(())
}

fn lower_for(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = For::of(converter.op(id)).expect(VERIFIED);
    let lower_map = op.lower_map();
    let upper_map = op.upper_map();
    let step = op.step();
    let [lower, upper, inits] =
        [0, 1, 2].map(|group| op.operand_group(group).ids().collect::<Vec<_>>());
    let lower = extreme(converter, &lower_map, &lower, arith::MaxSI::DEF);
    let upper = extreme(converter, &upper_map, &upper, arith::MinSI::DEF);
    let step = index_constant(converter, step);
    let types = converter.new_result_types(id);
    let new = scf::For::build(converter, lower, upper, step, &inits, &types, false);
    converter.move_regions(id, new);
    converter.replace_with_op(id, new);
    Ok(())
}

fn lower_if(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let set = If::CONDITION_KEY.read(converter.op(op)).expect(VERIFIED);
    let results = set
        .constraints
        .iter()
        .map(|constraint| constraint.expr.clone())
        .collect();
    let map = AffineMap {
        dimensions: set.dimensions,
        symbols: set.symbols,
        results,
    };
    let inputs = converter.operands(op);
    let zero = index_constant(converter, 0);
    let mut condition = None;
    for (value, constraint) in expand_map(converter, &map, &inputs)
        .into_iter()
        .zip(&set.constraints)
    {
        let predicate = if constraint.is_equality {
            IntPredicate::Eq
        } else {
            IntPredicate::Sge
        };
        let holds = arith::CmpI::build(converter, value, zero, predicate);
        condition = Some(match condition {
            Some(earlier) => arith::AndI::build(converter, earlier, holds),
            None => holds,
        });
    }
    let condition = condition.unwrap_or_else(|| integer_constant(converter, Type::I1, 1));
    let types = converter.new_result_types(op);
    let new = scf::If::build(converter, condition, &types);
    converter.move_regions(op, new);
    converter.replace_with_op(op, new);
    Ok(())
}

fn lower_yield(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let values = converter.operands(op);
    scf::Yield::build(converter, &values);
    converter.erase(op);
    Ok(())
}

/// The op that a reduction combines with, and the value that it starts from.
struct Reduction {
    def: &'static OpDef,
    start: ValueId,
}

fn start_reduction(builder: &mut Builder<'_>, kind: AtomicKind, ty: Type) -> Option<Reduction> {
    let context = builder.context();
    let mut float = |def, start| {
        let start = constant_attr(context, ty, &[Float::nearest(start, ty.as_float(context)?)])?;
        Some(Reduction {
            def,
            start: arith::Constant::build(builder, start),
        })
    };
    let (def, start) = match kind {
        AtomicKind::AddF => return float(arith::AddF::DEF, 0.0),
        AtomicKind::MulF => return float(arith::MulF::DEF, 1.0),
        AtomicKind::MaximumF => return float(arith::MaximumF::DEF, f64::NEG_INFINITY),
        AtomicKind::MinimumF => return float(arith::MinimumF::DEF, f64::INFINITY),
        AtomicKind::MaxNumF => return float(arith::MaxNumF::DEF, f64::NAN),
        AtomicKind::MinNumF => return float(arith::MinNumF::DEF, f64::NAN),
        _ if !is_signless(context, ty) => return None,
        AtomicKind::AddI => (arith::AddI::DEF, 0),
        AtomicKind::MulI => (arith::MulI::DEF, 1),
        AtomicKind::AndI => (arith::AndI::DEF, -1),
        AtomicKind::OrI => (arith::OrI::DEF, 0),
        AtomicKind::XOrI => (arith::XOrI::DEF, 0),
        AtomicKind::Assign
        | AtomicKind::MaxS
        | AtomicKind::MaxU
        | AtomicKind::MinS
        | AtomicKind::MinU => return None,
    };
    Some(Reduction {
        def,
        start: integer_constant(builder, ty, start),
    })
}

/// Builds the `scf.reduce` of `values`.
fn build_reduce(builder: &mut Builder<'_>, values: &[ValueId], reductions: &[Reduction]) {
    let reduce = scf::Reduce::build(builder, values);
    for reduction in reductions {
        let ty = builder.value(reduction.start).ty();
        let region = builder.body_mut().add_region(reduce);
        let block = builder.add_block(region, &[ty, ty]);
        let arguments: Vec<_> = builder.block(block).arguments().ids().collect();
        builder.visiting(InsertPoint::End(block), |builder| {
            let combined = builder.emit(reduction.def, &arguments, ty);
            scf::ReduceReturn::build(builder, combined);
        });
    }
}

fn lower_parallel(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = Parallel::of(converter.op(id)).expect(VERIFIED);
    let ranges = op.ranges();
    let kinds = op.reductions();
    let lower_inputs: Vec<_> = op.lower_inputs().ids().collect();
    let upper_inputs: Vec<_> = op.upper_inputs().ids().collect();
    let block = op.body().entry().expect(VERIFIED);
    let end = block.last_op().expect(VERIFIED).id();
    let block = block.id();
    if ranges.is_empty() {
        let results = converter.inline_yielding(block, &[]);
        converter.replace(id, results);
        return Ok(());
    }
    let mut lower = Vec::new();
    let mut upper = Vec::new();
    let mut steps = Vec::new();
    for range in ranges {
        lower.push(extreme(
            converter,
            &range.lower,
            &lower_inputs,
            arith::MaxSI::DEF,
        ));
        upper.push(extreme(
            converter,
            &range.upper,
            &upper_inputs,
            arith::MinSI::DEF,
        ));
        steps.push(index_constant(converter, range.step));
    }
    let types = converter.new_result_types(id);
    let mut reductions = Vec::new();
    for (kind, &ty) in kinds.into_iter().zip(&types) {
        let Some(reduction) = start_reduction(converter, kind, ty) else {
            let ty = ty.display(converter.context());
            return Err(converter.op(id).error(format_args!(
                "cannot be lowered, since arith cannot reduce `{ty}` by `{}`",
                kind.name()
            )));
        };
        reductions.push(reduction);
    }
    let starts: Vec<_> = reductions.iter().map(|reduction| reduction.start).collect();
    let new = scf::Parallel::build(converter, &lower, &upper, &steps, &starts, &types);
    converter.move_regions(id, new);
    converter.replace_with_op(id, new);
    let yielded = converter.operands(end);
    build_reduce(converter.before(end), &yielded, &reductions);
    converter.erase(end);
    Ok(())
}

fn lower_vector_load(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = VectorLoad::of(converter.op(id)).expect(VERIFIED);
    vector::expect_whole_access(*op, op.memref(), op.result())
        .map_err(|error| error.with_help("it is lowered to `vector.load`, which has this rule"))?;
    lower_access(converter, id, vector::Load::DEF, 1)
}

fn lower_vector_store(converter: &mut Converter<'_, '_>, id: OpId) -> Result<(), Diagnostic> {
    let op = VectorStore::of(converter.op(id)).expect(VERIFIED);
    vector::expect_whole_access(*op, op.memref(), op.value())
        .map_err(|error| error.with_help("it is lowered to `vector.store`, which has this rule"))?;
    lower_access(converter, id, vector::Store::DEF, 2)
}

/// Replaces an access by one of `def`, which takes the same first `kept` operands and then the subscripts.
fn lower_access(
    converter: &mut Converter<'_, '_>,
    op: OpId,
    def: &OpDef,
    kept: usize,
) -> Result<(), Diagnostic> {
    let context = converter.context();
    let map = Load::MAP_KEY.read(converter.op(op)).expect(VERIFIED);
    let operands = converter.operands(op);
    let subscripts = expand_map(converter, &map, &operands[kept..]);
    let mut new = converter.start(def);
    new.operands([&operands[..kept], &subscripts].concat())
        .results(converter.new_result_types(op));
    new.attrs(
        converter
            .new_attrs(op)
            .into_iter()
            .filter(|entry| entry.name.as_str(context) != Load::MAP_KEY.name()),
    );
    let new = converter.insert(&mut new);
    converter.replace_with_op(op, new);
    Ok(())
}

fn lower_dma(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let parts = DmaParts::of(converter.op(op)).expect(VERIFIED);
    let sizes: Vec<_> = parts.sizes.ids().collect();
    let mut accesses = Vec::new();
    for access in parts.accesses {
        accesses.push((
            access.memref.id(),
            access.map,
            access.inputs.ids().collect::<Vec<_>>(),
        ));
    }
    let mut elements = Vec::new();
    for (memref, map, inputs) in accesses {
        elements.push([vec![memref], expand_map(converter, &map, &inputs)].concat());
    }
    match &elements[..] {
        [source, target, tag] => memref::DmaStart::build(
            converter,
            &[source, target, &sizes[..1], tag, &sizes[1..]].concat(),
        ),
        _ => memref::DmaWait::build(converter, elements[0][0], &elements[0][1..], sizes[0]),
    };
    converter.erase(op);
    Ok(())
}
