//! The ops of memref that make buffers, and read and write them.

use super::Rule::{Custom, Same};
use super::{Table, VERIFIED};
use crate::code::{Code, Operand};
use crate::descriptor::{Descriptor, MemRef, Unranked};
use crate::function::{Function, result_type};
use crate::types::{I1, I8, I64, LlvmType, lowered};
use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Op, Value, Values};
use koine_standard::arith::AtomicKind;
use koine_standard::common::{Layout, Shaped};
use koine_standard::memref;

/// What the address from `malloc` is a multiple of.
const MALLOC_ALIGNMENT: u64 = 16;

pub(super) const RULES: Table = &[
    (
        memref::Alloc::DEF,
        Custom(|function, op| allocate(function, op, op.operand_group(0), on_heap)),
    ),
    (
        memref::Alloca::DEF,
        Custom(|function, op| allocate(function, op, op.operand_group(0), on_stack)),
    ),
    (memref::Realloc::DEF, Custom(reallocate)),
    (
        memref::Dealloc::DEF,
        Custom(|function, op| {
            let allocated = head(function, op, op.operand(0))?.allocated;
            function.code.free(&allocated);
            Ok(Vec::new())
        }),
    ),
    (memref::AllocaScope::DEF, Custom(scope)),
    (memref::GetGlobal::DEF, Custom(get_global)),
    (
        memref::Load::DEF,
        Custom(|function, op| {
            let address = address(function, op, 0)?;
            Ok(vec![function.code.load(&result_type(op)?, &address)])
        }),
    ),
    (
        memref::Store::DEF,
        Custom(|function, op| {
            let address = address(function, op, 1)?;
            function.code.store(&function.get(op.operand(0)), &address);
            Ok(Vec::new())
        }),
    ),
    (memref::Copy::DEF, Custom(copy)),
    (memref::AtomicRmw::DEF, Custom(atomic)),
    (
        memref::GenericAtomicRmw::DEF,
        Custom(|function, op| {
            let address = address(function, op, 0)?;
            update(function, op, &address, |function, old| {
                Ok(function.inline(op, vec![old])?.remove(0))
            })
        }),
    ),
    // It is a hint, and has no results.
    (memref::Prefetch::DEF, Same),
];

/// The element that `op` names: its memref is operand `group` of its definition, and the next has the subscripts.
pub(super) fn address(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    group: usize,
) -> Result<Operand, Diagnostic> {
    let subscripts = function.all(op.operand_group(group + 1));
    Ok(function
        .memref(op, op.operand(group))?
        .address(&mut function.code, &subscripts))
}

/// The descriptor of a memref. That of an unranked one lacks its sizes and strides.
pub(super) fn head(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    value: Value<'_>,
) -> Result<Descriptor, Diagnostic> {
    if Shaped::of_value(value).is_ranked {
        return Ok(function.memref(op, value)?.unpack(&mut function.code));
    }
    let value = function.get(value);
    Ok(Unranked::unpack(&mut function.code, &value).head(&mut function.code))
}

/// The sizes of the result of `op`, where `dynamic` has one for each `?`.
pub(super) fn result_sizes(
    function: &Function<'_, '_>,
    op: Op<'_>,
    dynamic: Values<'_>,
) -> Vec<Operand> {
    let mut dynamic = function.all(dynamic).into_iter();
    let sizes = Shaped::of_value(op.result(0)).sizes().into_iter();
    sizes
        .filter_map(|size| size.map(Operand::index).or_else(|| dynamic.next()))
        .collect()
}

fn product(code: &mut Code<'_>, factors: &[Operand]) -> Operand {
    factors.iter().fold(Operand::index(1), |product, factor| {
        code.multiply(&product, factor)
    })
}

/// Memory for so many elements with some alignment. It gives what to free, and where the elements start.
type Allocator = fn(&mut Code<'_>, &LlvmType, &Operand, u64) -> [Operand; 2];

fn on_stack(
    code: &mut Code<'_>,
    element: &LlvmType,
    count: &Operand,
    alignment: u64,
) -> [Operand; 2] {
    let start = code.value(
        LlvmType::Pointer,
        format_args!("alloca {element}, {count}, align {alignment}"),
    );
    [start.clone(), start]
}

fn on_heap(
    code: &mut Code<'_>,
    element: &LlvmType,
    count: &Operand,
    alignment: u64,
) -> [Operand; 2] {
    let bytes = code.size_of(element, count);
    if alignment <= MALLOC_ALIGNMENT {
        let start = code.allocate(&bytes);
        return [start.clone(), start];
    }
    let slack = Operand::index(alignment as i64 - 1);
    let bytes = code.add(&bytes, &slack);
    let allocated = code.allocate(&bytes);
    let address = code.cast("ptrtoint", &allocated, I64);
    let negated = code.binary("sub", &Operand::index(0), &address);
    let padding = code.binary("and", &negated, &slack);
    let aligned = code.advance(&allocated, &I8, &padding);
    [allocated, aligned]
}

fn allocate(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    dynamic: Values<'_>,
    allocator: Allocator,
) -> Result<Vec<Operand>, Diagnostic> {
    let ty = Shaped::of_value(op.result(0));
    if Layout::of(op.context(), &ty) != Some(Layout::contiguous(&ty.sizes())) {
        return Err(op
            .error("can be written as LLVM IR only with the default layout")
            .with_help("take a `memref.subview` of a plain buffer"));
    }
    let element = lowered(op, ty.element)?;
    let alignment = element
        .alignment()
        .max(memref::Alloc::ALIGNMENT_KEY.get(op).unwrap_or(1) as u64);
    let sizes = result_sizes(function, op, dynamic);
    let code = &mut function.code;
    let count = product(code, &sizes);
    let [allocated, aligned] = allocator(code, &element, &count, alignment);
    Ok(vec![
        Descriptor::contiguous(code, allocated, aligned, sizes).pack(code),
    ])
}

fn reallocate(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let results = allocate(function, op, op.operand_group(1), on_heap)?;
    let source = function.memref(op, op.operand(0))?;
    let target = MemRef::new(
        op.context(),
        &Shaped::of_value(op.result(0)),
        results[0].clone(),
    )
    .expect(VERIFIED);
    let code = &mut function.code;
    let old = source.unpack(code);
    let new = target.unpack(code);
    let count = code.intrinsic(
        "umin",
        &[old.layout.sizes[0].clone(), new.layout.sizes[0].clone()],
    );
    let bytes = code.size_of(&source.element, &count);
    code.copy_bytes(&new.aligned, &old.aligned, &bytes);
    code.free(&old.allocated);
    Ok(results)
}

fn scope<'a>(function: &mut Function<'a, '_>, op: Op<'a>) -> Result<Vec<Operand>, Diagnostic> {
    let saved = function
        .code
        .call_library(LlvmType::Pointer, "llvm.stacksave.p0", &[]);
    let results = function.inline(op, Vec::new())?;
    function
        .code
        .call_library(LlvmType::Void, "llvm.stackrestore.p0", &[saved]);
    Ok(results)
}

fn get_global(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let name = function
        .symbols
        .name(memref::GetGlobal::of(op).expect(VERIFIED).global());
    let start = Operand::new(LlvmType::Pointer, name);
    let sizes = result_sizes(function, op, op.operands());
    Ok(vec![
        Descriptor::contiguous(&mut function.code, start.clone(), start, sizes)
            .pack(&mut function.code),
    ])
}

fn copy(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = function.memref(op, op.operand(0))?;
    let target = function.memref(op, op.operand(1))?;
    let code = &mut function.code;
    let sizes = source.unpack(code).layout.sizes;
    if op
        .operands()
        .any(|memref| Shaped::of_value(memref).layout.is_some())
    {
        copy_elements(code, &source, &target, &sizes, &[]);
        return Ok(Vec::new());
    }
    let count = product(code, &sizes);
    let bytes = code.size_of(&source.element, &count);
    let from = source.address(code, &[]);
    let to = target.address(code, &[]);
    code.copy_bytes(&to, &from, &bytes);
    Ok(Vec::new())
}

/// Copies the elements whose first subscripts are `outer`.
fn copy_elements(
    code: &mut Code<'_>,
    source: &MemRef,
    target: &MemRef,
    sizes: &[Operand],
    outer: &[Operand],
) {
    let Some(size) = sizes.get(outer.len()) else {
        let from = source.address(code, outer);
        let to = target.address(code, outer);
        let element = code.load(&source.element, &from);
        return code.store(&element, &to);
    };
    code.repeat(
        &[Operand::index(0)],
        |code, counter| code.compare("icmp slt", &counter[0], size),
        |code, counter| {
            with_stack(|| copy_elements(code, source, target, sizes, &[outer, counter].concat()));
            vec![code.add(&counter[0], &Operand::index(1))]
        },
    );
}

/// Whether a processor can exchange a number of this type at once.
fn check_atomic(op: Op<'_>) -> Result<LlvmType, Diagnostic> {
    let ty = result_type(op)?;
    op.require(
        matches!(ty.width(), 8 | 16 | 32 | 64),
        "can be written as LLVM IR only for numbers of 8, 16, 32 or 64 bits",
    )?;
    Ok(ty)
}

fn atomic<'a>(function: &mut Function<'a, '_>, op: Op<'a>) -> Result<Vec<Operand>, Diagnostic> {
    let address = address(function, op, 1)?;
    let value = function.get(op.operand(0));
    let mut by_exchange = |combine: fn(&mut Code<'_>, &[Operand]) -> Operand| {
        update(function, op, &address, |function, old| {
            Ok(combine(&mut function.code, &[old, value.clone()]))
        })
    };
    let operation = match memref::AtomicRmw::of(op).expect(VERIFIED).kind() {
        AtomicKind::MulI => {
            return by_exchange(|code, both| code.binary("mul", &both[0], &both[1]));
        }
        AtomicKind::MulF => {
            return by_exchange(|code, both| code.binary("fmul", &both[0], &both[1]));
        }
        AtomicKind::MaximumF => return by_exchange(|code, both| code.intrinsic("maximum", both)),
        AtomicKind::MinimumF => return by_exchange(|code, both| code.intrinsic("minimum", both)),
        AtomicKind::AddF => "fadd",
        AtomicKind::AddI => "add",
        AtomicKind::AndI => "and",
        AtomicKind::OrI => "or",
        AtomicKind::XOrI => "xor",
        AtomicKind::Assign => "xchg",
        AtomicKind::MaxNumF => "fmax",
        AtomicKind::MinNumF => "fmin",
        AtomicKind::MaxS => "max",
        AtomicKind::MinS => "min",
        AtomicKind::MaxU => "umax",
        AtomicKind::MinU => "umin",
    };
    Ok(vec![function.code.value(
        check_atomic(op)?,
        format_args!("atomicrmw {operation} {address}, {value} acq_rel"),
    )])
}

/// Replaces the number at `address` by what `compute` makes of it, trying until no other thread gets between. Gives the old one.
fn update<'a, 'n>(
    function: &mut Function<'a, 'n>,
    op: Op<'_>,
    address: &Operand,
    compute: impl FnOnce(&mut Function<'a, 'n>, Operand) -> Result<Operand, Diagnostic>,
) -> Result<Vec<Operand>, Diagnostic> {
    let ty = check_atomic(op)?;
    let bits = LlvmType::Int(ty.width());
    let attempt = function.code.block([bits.clone()]);
    let done = function.code.block([]);
    let first = function.code.value(
        bits.clone(),
        format_args!(
            "load atomic {bits}, {address} monotonic, align {}",
            bits.alignment()
        ),
    );
    function.code.jump(attempt, &[first]);
    let expected = function.code.enter(attempt).remove(0);
    let old = function.code.cast("bitcast", &expected, ty);
    let new = compute(function, old.clone())?;
    let code = &mut function.code;
    let new = code.cast("bitcast", &new, bits.clone());
    let outcome = code.value(
        LlvmType::Struct(vec![bits, I1]),
        format_args!("cmpxchg {address}, {expected}, {new} acq_rel monotonic"),
    );
    let found = code.field(&outcome, &[0]);
    let is_done = code.field(&outcome, &[1]);
    let again = code.edge(attempt, &[found]);
    code.branch(&is_done, done, again);
    code.enter(done);
    Ok(vec![old])
}
