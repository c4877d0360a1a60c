//! Shaders cannot point into the middle of a word, so an access by byte offset becomes accesses to whole words.

use super::support::rewrite_ops;
use crate::Build;
use crate::builtins::{Atomic, Binary, Unary};
use crate::ops::{LoadBytes, Store, StoreBytes};
use crate::types::{AddressSpace, Pointer, Scalar, Shape};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Builder, Diagnostic, Module, ValueId};

/// `--byte-access-polyfill`
pub static BYTE_ACCESS_POLYFILL: Pass = Pass::new(
    "byte-access-polyfill",
    "Turns `load_bytes` and `store_bytes` into accesses to whole words.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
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
    let word = |position: u32| {
        let index = if position == 0 {
            first
        } else {
            builder.apply_int(Binary::Add, first, position.into())
        };
        builder.access(buffer, &[index])
    };
    (0..shape.width().div_ceil(32)).map(word).collect()
}

/// If `shape` is less than a word, the integer of its size, and how many bits of the word lie below it.
fn part(builder: &mut Builder<'_>, offset: ValueId, shape: Shape) -> Option<(Scalar, ValueId)> {
    let scalar = Scalar::integer(shape.width(), false).filter(|scalar| scalar.width() < 32)?;
    let bytes = builder.apply_int(Binary::And, offset, (4 - scalar.size()).into());
    Some((scalar, builder.apply_int(Binary::Shl, bytes, 3)))
}

fn load(builder: &mut Builder<'_>, buffer: ValueId, offset: ValueId, shape: Shape) -> ValueId {
    let words: Vec<_> = words(builder, buffer, offset, shape)
        .into_iter()
        .map(|word| builder.load(word))
        .collect();
    let bits = match (part(builder, offset, shape), &words[..]) {
        (Some((scalar, below)), _) => {
            let lowered = builder.apply(Binary::Shr, words[0], below);
            builder.convert(lowered, scalar)
        }
        (None, &[word]) => word,
        (None, _) => builder.construct(
            Scalar::U32.lanes(words.len() as u32).ty(builder.context()),
            &words,
        ),
    };
    builder.bitcast(bits, shape)
}

fn store(builder: &mut Builder<'_>, buffer: ValueId, offset: ValueId, value: ValueId) {
    let shape = builder.shape(value);
    let words = words(builder, buffer, offset, shape);
    if let Some((scalar, below)) = part(builder, offset, shape) {
        let bits = builder.bitcast(value, scalar.lanes(1));
        let extended = [
            builder.convert(bits, Scalar::U32),
            builder.constant(scalar.range().1 as u32),
        ];
        let [placed, mask] = extended.map(|bits| builder.apply(Binary::Shl, bits, below));
        return replace_bits(builder, words[0], mask, placed);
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
    let space = Pointer::of(context, builder.type_of(word)).map(|pointer| pointer.space);
    // Other invocations may be writing the rest of the word.
    if matches!(space, Some(AddressSpace::Storage | AddressSpace::Workgroup)) {
        builder.apply(Atomic::And, word, kept);
        builder.apply(Atomic::Or, word, bits);
    } else {
        let old = builder.load(word);
        let rest = builder.apply(Binary::And, old, kept);
        let new = builder.apply(Binary::Or, rest, bits);
        Store::build(builder, word, new);
    }
}
