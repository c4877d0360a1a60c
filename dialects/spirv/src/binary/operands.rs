//! Tells what each operand word of an instruction is, by the grammar.

use super::strings::string_words;
use super::{Fault, Inst};
use crate::grammar::{Enumeration, Kind, OperandRow};
use koine_ir::definition::Arity;

/// One operand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece<'w> {
    Id(u32),
    Literal(u32),
    Enum(&'static Enumeration, u32),
    /// The words of a string.
    Text(&'w [u32]),
}

/// Calls `visit` on each operand in `words`, a part of `inst` that must hold just what `rows` describe.
#[inline]
pub(crate) fn for_each_piece<'w, 'r>(
    inst: Inst<'w>,
    rows: impl IntoIterator<Item = &'r OperandRow>,
    mut words: &'w [u32],
    visit: &mut impl FnMut(Piece<'w>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for row in rows {
        match (row.kind, row.arity, words) {
            (Kind::Id, Arity::One, &[id, ref rest @ ..]) => {
                visit(Piece::Id(id))?;
                words = rest;
            }
            (_, Arity::Optional | Arity::Variadic, []) => {}
            _ => take_row(inst, row, &mut words, visit)?,
        }
    }
    if words.is_empty() {
        Ok(())
    } else {
        Err(inst.fault("it has too many operands"))
    }
}

fn take_row<'w>(
    inst: Inst<'w>,
    row: &OperandRow,
    words: &mut &'w [u32],
    visit: &mut impl FnMut(Piece<'w>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if words.is_empty() && row.arity == Arity::One {
        return Err(inst.fault(format_args!("its operand `{}` is missing", row.name)));
    }
    while let Some(&word) = words.first() {
        let length = if let Kind::String = row.kind {
            string_words(words).ok_or_else(|| inst.fault("a string has no end"))?
        } else {
            1
        };
        let (taken, rest) = words.split_at(length);
        *words = rest;
        match row.kind {
            Kind::Id => visit(Piece::Id(word))?,
            Kind::Integer | Kind::Float | Kind::Special => visit(Piece::Literal(word))?,
            Kind::String => visit(Piece::Text(taken))?,
            Kind::Enum(rows) if rows.def().holds(word) => {
                visit(Piece::Enum(rows, word))?;
                for parameter in rows.parameters(word) {
                    take_row(inst, parameter, words, visit)?;
                }
            }
            Kind::Enum(rows) => {
                return Err(inst.fault(format_args!(
                    "{word} is not known as {}",
                    rows.def().summary()
                )));
            }
        }
        if row.arity != Arity::Variadic && !matches!(row.kind, Kind::Special) {
            break;
        }
    }
    Ok(())
}
