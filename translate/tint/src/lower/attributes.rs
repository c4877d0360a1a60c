//! Attributes such as `@location(0)`. One that nothing takes is an error, so none is lost.

use super::exactly;
use crate::tree::{Term, Token};
use koine_core::attributes::{BuiltinValue, Interpolation, Invariant, Io, Sampling};
use koine_ir::Diagnostic;
use koine_ir::definition::EnumDef;

pub(super) struct Attributes<'d>(Vec<&'d Term<'d>>);

impl<'d> Attributes<'d> {
    pub(super) fn new(terms: &'d [Term<'d>]) -> Self {
        Self(terms.iter().collect())
    }

    pub(super) fn take(&mut self, name: &str) -> Option<&'d Term<'d>> {
        let position = self.0.iter().position(|term| term.head.text == name)?;
        Some(self.0.remove(position))
    }

    /// Takes the first of `choices` that is there, and gives what goes with it.
    pub(super) fn take_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        for &(name, meaning) in choices {
            if self.take(name).is_some() {
                return Some(meaning);
            }
        }
        None
    }

    pub(super) fn numbers<const N: usize>(
        &mut self,
        name: &str,
    ) -> Result<Option<[u32; N]>, Diagnostic> {
        let Some(term) = self.take(name) else {
            return Ok(None);
        };
        let arguments: &[_; N] = exactly(term.head, &term.arguments, "argument")?;
        let mut numbers = [0; N];
        for (number, argument) in numbers.iter_mut().zip(arguments) {
            *number = count(argument)?;
        }
        Ok(Some(numbers))
    }

    pub(super) fn number(&mut self, name: &str) -> Result<Option<u32>, Diagnostic> {
        Ok(self.numbers(name)?.map(|[number]| number))
    }

    pub(super) fn io(&mut self) -> Result<Option<Io>, Diagnostic> {
        let Some(first) = self.0.first().map(|term| term.head) else {
            return Ok(None);
        };
        let mut io = Io::NONE;
        if let Some(term) = self.take("interpolate") {
            read_interpolation(term, &mut io)?;
        }
        io.builtin = self.builtin()?;
        io.location = self.number("location")?;
        io.blend_source = self.number("blend_src")?;
        io.color = self.number("color")?;
        if self.take("invariant").is_some() {
            io.invariant = Some(Invariant);
        }
        if io == Io::NONE {
            return Ok(None);
        }
        io.check().map_err(|mistake| first.error(mistake))?;
        Ok(Some(io))
    }

    /// A member says `@builtin(position)`, and a parameter or result just `@position`.
    fn builtin(&mut self) -> Result<Option<BuiltinValue>, Diagnostic> {
        if let Some(term) = self.take("builtin") {
            let [name] = exactly(term.head, &term.arguments, "argument")?;
            return match builtin_named(name.head.text) {
                Some(builtin) => Ok(Some(builtin)),
                None => Err(unknown(name.head, BuiltinValue::DEF)),
            };
        }
        for (position, term) in self.0.iter().enumerate() {
            if let Some(builtin) = builtin_named(term.head.text) {
                self.0.remove(position);
                return Ok(Some(builtin));
            }
        }
        Ok(None)
    }

    pub(super) fn finish(self) -> Result<(), Diagnostic> {
        let Some(left_over) = self.0.first() else {
            return Ok(());
        };
        let name = left_over.head;
        Err(name.error(format!("`@{}` is not supported here", name.text)))
    }
}

fn builtin_named(name: &str) -> Option<BuiltinValue> {
    if name == "primitive_id" {
        return Some(BuiltinValue::PrimitiveIndex);
    }
    BuiltinValue::from_value(BuiltinValue::DEF.value_of(name.trim_start_matches('_'))?)
}

fn read_interpolation(term: &Term<'_>, io: &mut Io) -> Result<(), Diagnostic> {
    let kind = match &term.arguments[..] {
        [kind] => kind,
        // Core takes a flat value from the first vertex, which suits both.
        [kind, vertex] if matches!(vertex.head.text, "first" | "either") => kind,
        [kind, sampling] => {
            io.sampling = Some(enumerant(sampling, Sampling::DEF, Sampling::from_value)?);
            kind
        }
        _ => return Err(term.head.error("`@interpolate` takes 1 or 2 arguments")),
    };
    let interpolation = enumerant(kind, Interpolation::DEF, Interpolation::from_value)?;
    io.interpolation = Some(interpolation);
    Ok(())
}

/// The case of `def` that `term` names, where Tint and core spell it alike.
pub(super) fn enumerant<T>(
    term: &Term<'_>,
    def: &EnumDef,
    typed: fn(u32) -> Option<T>,
) -> Result<T, Diagnostic> {
    def.value_of(term.head.text)
        .and_then(typed)
        .ok_or_else(|| unknown(term.head, def))
}

fn unknown(name: Token<'_>, def: &EnumDef) -> Diagnostic {
    name.error(format!(
        "`{}` is not {} that core has",
        name.text,
        def.summary()
    ))
}

/// A count or an index, with or without a suffix.
pub(super) fn count(term: &Term<'_>) -> Result<u32, Diagnostic> {
    let digits = term.head.text.trim_end_matches(['u', 'i']);
    digits.parse().map_err(|_| {
        term.head
            .error(format!("expected a number from 0 to {}", u32::MAX))
    })
}
