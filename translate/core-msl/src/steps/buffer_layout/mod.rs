//! Metal has no offsets or strides to declare, so the types in buffers get packed vectors and padding until they fit.
//!
//! Values keep their types. Only scalars, vectors and matrices are loaded and stored whole, and converted on the way.

mod stored;

use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_core::ops::{Access, Constant, CoreModule, CoreOp, Load, PointerAt, Store};
use koine_core::transforms::SPLIT_BUFFER_ACCESS;
use koine_core::transforms::support::{allow, check_input, retype, rewrite_ops, sole_module};
use koine_core::types::{Matrix, Pointer, element};
use koine_ir::transform::{Pass, PassManager, PassOptions, Rewriter};
use koine_ir::{Builder, Context, Diagnostic, Module, Op, OpId, Type, ValueId};
use koine_msl::ops::{Cast, PointerCast};
use koine_msl::types::used_in;
use stored::{AtAddress, Path, StoredMember, StoredTypes};

pub(crate) static PASS: Pass = Pass::pipeline(
    "msl-buffer-layout",
    "Packs and pads the types in buffers, so that Metal lays them out as core does.",
    plan,
)
.hidden();

static STORED_TYPES: Pass = Pass::new(
    "msl-stored-types",
    "Gives each buffer the type that Metal stores.",
    run,
);

fn plan(module: &Module, _: &PassOptions) -> Result<PassManager, Vec<Diagnostic>> {
    sole_module(module)?;
    check_input(module, Capabilities::POINTERS_IN_STRUCTS)?;
    let mut steps = PassManager::new();
    steps.add(&SPLIT_BUFFER_ACCESS).add(&STORED_TYPES);
    Ok(steps)
}

fn buffer_pointer(context: &Context, ty: Type) -> Option<Pointer> {
    let pointer = Pointer::of(context, ty)?;
    if pointer.space.is_host_shared() {
        Some(pointer)
    } else {
        None
    }
}

fn at_address(op: Op<'_>) -> Option<AtAddress> {
    let cast = PointerAt::of(op)?;
    Some(AtAddress {
        ty: Pointer::of(op.context(), cast.pointer().ty())?.pointee,
        align: cast.align(),
    })
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    // Padding is made of bytes.
    allow(module, Capabilities::INT8)?;
    let found = CoreModule::find(module)?;
    let used: Vec<_> = used_in(found).into_iter().map(|(ty, _)| ty).collect();
    let at_addresses: Vec<_> = found
        .find_ops_of(|def| def == PointerAt::DEF)
        .into_iter()
        .filter_map(at_address)
        .collect();
    let types = StoredTypes::new(module.context(), &used, &at_addresses);
    if types.is_unchanged() {
        return Ok(());
    }
    // Pointers keep their old types until every op has been rewritten.
    rewrite_ops(module, |function, op| {
        rewrite(function, op, &types);
    })?;
    retype(module, |context, ty| {
        let pointer = buffer_pointer(context, ty)?;
        Some(pointer.to(types.get(pointer.pointee)?.ty).ty(context))
    })
}

/// Gives `None` if `op` does not go through a pointer whose type changes.
fn rewrite(function: &mut Rewriter<'_>, op: OpId, types: &StoredTypes) -> Option<()> {
    let context = function.context();
    let view = function.op(op);
    let pointer = buffer_pointer(context, view.operands().types().next()?)?;
    types.get(pointer.pointee)?;
    let operands = function.operands(op);
    let lane = element(context, pointer.pointee, 0).map(|lane| pointer.to(lane.ty).ty(context));
    match CoreOp::of(view)? {
        CoreOp::Access(_) => {
            let moved = stored_operands(function, &operands, types);
            function.set_operands(op, &moved);
        }
        CoreOp::Load(_) => {
            let value = load(function, operands[0], types)?;
            function.replace(op, [value]);
        }
        CoreOp::Store(_) => {
            store(function, operands[0], operands[1], types)?;
            function.erase(op);
        }
        CoreOp::LoadElement(_) => {
            let place = function.emit(Access::DEF, &operands, lane?);
            let value = function.load(place);
            function.replace(op, [value]);
        }
        CoreOp::StoreElement(_) => {
            let place = function.emit(Access::DEF, &operands[..2], lane?);
            Store::build(function, place, operands[2]);
            function.erase(op);
        }
        _ => {}
    }
    Some(())
}

/// The operands of an access that reaches the same place in the stored type. It inserts the casts to any overlays.
fn stored_operands(
    builder: &mut Builder<'_>,
    operands: &[ValueId],
    types: &StoredTypes,
) -> Vec<ValueId> {
    let context = builder.context();
    let base = Pointer::of(context, builder.type_of(operands[0])).expect("it points into a buffer");
    let mut ty = base.pointee;
    let mut moved = vec![operands[0]];
    for &index in &operands[1..] {
        let fixed = Constant::number(builder.value(index)).map_or(0, |number| number.bits() as u32);
        match types.get(ty).map(|stored| &stored.path) {
            None | Some(Path::Same) => moved.push(index),
            Some(Path::Wrapped) => moved.extend([index, builder.constant(0_u32)]),
            Some(Path::Members(places)) => match places[fixed as usize] {
                StoredMember::Declared(place) => moved.push(builder.constant(place)),
                StoredMember::Overlaid(overlay) => {
                    let whole = match moved[..] {
                        [only] => only,
                        _ => builder.emit(Access::DEF, &moved, base.to(ty).ty(context)),
                    };
                    let overlaid = PointerCast::build(builder, whole, base.to(overlay).ty(context));
                    moved = vec![overlaid, builder.constant(1_u32)];
                }
            },
        }
        ty = element(context, ty, fixed).map_or(Type::NONE, |part| part.ty);
    }
    moved
}

fn column(
    builder: &mut Builder<'_>,
    matrix: ValueId,
    index: u32,
    types: &StoredTypes,
) -> Option<ValueId> {
    let index = builder.constant(index);
    let ty = Access::result_type(
        builder.context(),
        builder.type_of(matrix),
        [builder.value(index)],
    )?;
    let operands = stored_operands(builder, &[matrix, index], types);
    Some(builder.emit(Access::DEF, &operands, ty))
}

fn load(builder: &mut Builder<'_>, pointer: ValueId, types: &StoredTypes) -> Option<ValueId> {
    let ty = builder.pointee(pointer);
    let Some(matrix) = Matrix::of(builder.context(), ty) else {
        let packed = builder.emit(Load::DEF, &[pointer], types.get(ty)?.ty);
        return Some(Cast::build(builder, packed, ty));
    };
    let mut columns = Vec::new();
    for index in 0..matrix.columns {
        let place = column(builder, pointer, index, types)?;
        columns.push(load(builder, place, types)?);
    }
    Some(builder.construct(ty, &columns))
}

fn store(
    builder: &mut Builder<'_>,
    pointer: ValueId,
    value: ValueId,
    types: &StoredTypes,
) -> Option<()> {
    let ty = builder.type_of(value);
    let Some(matrix) = Matrix::of(builder.context(), ty) else {
        let packed = Cast::build(builder, value, types.get(ty)?.ty);
        Store::build(builder, pointer, packed);
        return Some(());
    };
    for index in 0..matrix.columns {
        let place = column(builder, pointer, index, types)?;
        let part = builder.element(value, index);
        store(builder, place, part, types)?;
    }
    Some(())
}
