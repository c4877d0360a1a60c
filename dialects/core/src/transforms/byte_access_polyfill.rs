//! Shaders cannot point into the middle of a word, so an access by byte offset becomes accesses to whole words.

use super::support::{check_input, rewrite_ops};
use crate::Build;
use crate::attributes::Capabilities;
use crate::builtins::{Atomic, Binary, Unary};
use crate::ops::{LoadBytes, Store, StoreBytes};
use crate::types::{Pointer, Scalar, Shape};
use koine_ir::definition::OpDef;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Builder, Diagnostic, Module, ValueId};

/// `--byte-access-polyfill`
pub static BYTE_ACCESS_POLYFILL: Pass = Pass::new(
    "byte-access-polyfill",
    "Turns `load_bytes` and `store_bytes` into accesses to whole words.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let is_byte_access = |def: &OpDef| def == LoadBytes::DEF || def == StoreBytes::DEF;
    if !check_input(module, Capabilities::NONE)?.may_have(is_byte_access) {
        return Ok(());
    }
    rewrite_ops(module, |rewriter, op| {
        if let Some(found) = LoadBytes::of(rewriter.op(op)) {
            let buffer = found.buffer().id();
            let offset = found.offset().id();
            let shape = rewriter.shape(found.value().id());
            let value = load(rewriter, buffer, offset, shape);
            rewriter.replace(op, [value]);
        } else if let Some(found) = StoreBytes::of(rewriter.op(op)) {
            let buffer = found.buffer().id();
            let offset = found.offset().id();
            let value = found.value().id();
            store(rewriter, buffer, offset, value);
            rewriter.erase(op);
        }
    })
}

/// Pointers to the words that hold a value of the shape `shape`.
fn words(
    builder: &mut Builder<'_>,
    buffer: ValueId,
    offset: ValueId,
    shape: Shape,
) -> Vec<ValueId> {
    let first = builder.apply_int(Binary::Shr, offset, 2);
    let mut words = vec![builder.access(buffer, &[first])];
    for position in 1..shape.width().div_ceil(32) {
        let index = builder.apply_int(Binary::Add, first, position.into());
        words.push(builder.access(buffer, &[index]));
    }
    words
}

/// Where a value that is less than a word lies in its word.
struct Part {
    /// The unsigned integer of the value's size.
    scalar: Scalar,
    /// How many bits of the word lie below it.
    below: ValueId,
}

fn part(builder: &mut Builder<'_>, offset: ValueId, shape: Shape) -> Option<Part> {
    if shape.width() >= 32 {
        return None;
    }
    let scalar = Scalar::integer(shape.width(), false)?;
    let bytes = builder.apply_int(Binary::And, offset, (4 - scalar.size()).into());
    let below = builder.apply_int(Binary::Shl, bytes, 3);
    Some(Part { scalar, below })
}

fn load(builder: &mut Builder<'_>, buffer: ValueId, offset: ValueId, shape: Shape) -> ValueId {
    let mut values = Vec::new();
    for word in words(builder, buffer, offset, shape) {
        values.push(builder.load(word));
    }
    let bits = if let Some(Part { scalar, below }) = part(builder, offset, shape) {
        let lowered = builder.apply(Binary::Shr, values[0], below);
        builder.convert(lowered, scalar)
    } else if let [only] = values[..] {
        only
    } else {
        let ty = Scalar::U32.lanes(values.len() as u32).ty(builder.context());
        builder.construct(ty, &values)
    };
    builder.bitcast(bits, shape)
}

fn store(builder: &mut Builder<'_>, buffer: ValueId, offset: ValueId, value: ValueId) {
    let shape = builder.shape(value);
    let words = words(builder, buffer, offset, shape);
    if let Some(Part { scalar, below }) = part(builder, offset, shape) {
        let bits = builder.bitcast(value, scalar.lanes(1));
        let bits = builder.convert(bits, Scalar::U32);
        let ones = builder.constant(scalar.range().1 as u32);
        let placed = builder.apply(Binary::Shl, bits, below);
        let mask = builder.apply(Binary::Shl, ones, below);
        replace_bits(builder, words[0], mask, placed);
        return;
    }
    let bits = builder.bitcast(value, Scalar::U32.lanes(words.len() as u32));
    for (&word, lane) in words.iter().zip(0..) {
        let value = if words.len() == 1 {
            bits
        } else {
            builder.element(bits, lane)
        };
        Store::build(builder, word, value);
    }
}

fn replace_bits(builder: &mut Builder<'_>, word: ValueId, mask: ValueId, bits: ValueId) {
    let context = builder.context();
    let kept = builder.builtin(Unary::Complement, &[mask]);
    let pointer = Pointer::of(context, builder.type_of(word));
    // Other invocations may be writing the rest of the word.
    if pointer.is_some_and(|pointer| pointer.space.is_shared_for_writing()) {
        builder.apply(Atomic::And, word, kept);
        builder.apply(Atomic::Or, word, bits);
    } else {
        let old = builder.load(word);
        let rest = builder.apply(Binary::And, old, kept);
        let new = builder.apply(Binary::Or, rest, bits);
        Store::build(builder, word, new);
    }
}
