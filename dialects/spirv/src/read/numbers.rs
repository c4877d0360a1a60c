//! Reads the literal of a constant or of a switch's case.

use crate::binary::{Fault, Inst};
use koine_ir::{Context, IntBits, Type};
/// The number of type `ty` in `words`.
pub(super) fn bits(
    context: &Context,
    inst: Inst<'_>,
    ty: Type,
    words: &[u32],
) -> Result<IntBits, Fault> {
    let width = match ty.bit_width(context) {
        Some(width) if ty != Type::I1 && width.div_ceil(32) as usize == words.len() => width,
        _ => {
            let ty = ty.display(context);
            return Err(inst.fault(format_args!("its literal is not a number of type `{ty}`")));
        }
    };
    // Compilers differ on which numbers have their sign extended, so either filling passes.
    let used = width % 32;
    if used != 0
        && let Some(last) = words.last()
        && last >> used != 0
        && last >> used != u32::MAX >> used
    {
        return Err(inst.fault(format_args!(
            "its literal does not fit in `{}`",
            ty.display(context)
        )));
    }
    Ok(IntBits::from_words(
        words.chunks(2).map(|pair| {
            pair.iter()
                .rev()
                .fold(0, |high, &word| high << 32 | u64::from(word))
        }),
        width,
    ))
}
