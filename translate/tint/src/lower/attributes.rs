//! Attributes such as `@location(0)`. One that nothing takes is an error, so none is lost.

use super::exactly;
use crate::tree::*;
use koine_core::attributes::{BuiltinValue, Interpolation, Invariant, Io, Sampling};
use koine_ir::definition::EnumDef;

pub(super) struct Attributes<'d>(Vec<&'d Term<'d>>);

impl<'d> Attributes<'d> {
    pub(super) fn new(terms: &'d [Term<'d>]) -> Self {
        Self(terms.iter().collect())
    }

    pub(super) fn take(&mut self, name: &str) -> Option<&'d Term<'d>> {
        self.0
            .iter()
            .position(|term| term.head.text == name)
            .map(|position| self.0.remove(position))
    }

    pub(super) fn numbers<const N: usize>(&mut self, name: &str) -> Read<Option<[u32; N]>> {
        let Some(term) = self.take(name) else {
            return Ok(None);
        };
        let mut numbers = [0; N];
        for (number, argument) in
            numbers
                .iter_mut()
                .zip(exactly::<_, N>(term.head, &term.arguments, "argument")?)
        {
            *number = count(argument)?;
        }
        Ok(Some(numbers))
    }

    pub(super) fn number(&mut self, name: &str) -> Read<Option<u32>> {
        Ok(self.numbers(name)?.map(|[number]| number))
    }

    pub(super) fn io(&mut self) -> Read<Option<Io>> {
        let Some(first) = self.0.first().map(|term| term.head) else {
            return Ok(None);
        };
        let (interpolation, sampling) = self
            .take("interpolate")
            .map_or(Ok((None, None)), interpolation)?;
        let io = Io {
            builtin: self.builtin()?,
            location: self.number("location")?,
            blend_source: self.number("blend_src")?,
            color: self.number("color")?,
            invariant: self.take("invariant").map(|_| Invariant),
            interpolation,
            sampling,
            ..Io::NONE
        };
        if io == Io::NONE {
            Ok(None)
        } else {
            io.check()
                .map(|()| Some(io))
                .map_err(|mistake| first.error(mistake))
        }
    }

    /// A member says `@builtin(position)`, and a parameter or result just `@position`.
    fn builtin(&mut self) -> Read<Option<BuiltinValue>> {
        let named = |name: &str| {
            let name = if name == "primitive_id" {
                "primitive_index"
            } else {
                name.trim_start_matches('_')
            };
            BuiltinValue::DEF
                .value_of(name)
                .and_then(BuiltinValue::from_value)
        };
        if let Some(term) = self.take("builtin") {
            let [name] = exactly(term.head, &term.arguments, "argument")?;
            return named(name.head.text)
                .map(Some)
                .ok_or_else(|| unknown(name.head, BuiltinValue::DEF));
        }
        let bare = self
            .0
            .iter()
            .find_map(|term| Some((term.head.text, named(term.head.text)?)));
        Ok(bare.and_then(|(name, value)| self.take(name).map(|_| value)))
    }

    pub(super) fn finish(self) -> Read<()> {
        let unsupported = |term: &&Term<'_>| {
            Err(term
                .head
                .error(format!("`@{}` is not supported here", term.head.text)))
        };
        self.0.first().map_or(Ok(()), unsupported)
    }
}

fn interpolation(term: &Term<'_>) -> Read<(Option<Interpolation>, Option<Sampling>)> {
    let (kind, sampling) = match &term.arguments[..] {
        [kind] => (kind, None),
        // Core takes a flat value from the first vertex, which suits both.
        [kind, sampling] => (
            kind,
            Some(sampling).filter(|sampling| !matches!(sampling.head.text, "first" | "either")),
        ),
        _ => return Err(term.head.error("`@interpolate` takes 1 or 2 arguments")),
    };
    let sampling = sampling
        .map(|sampling| enumerant(sampling, Sampling::DEF, Sampling::from_value))
        .transpose()?;
    Ok((
        Some(enumerant(
            kind,
            Interpolation::DEF,
            Interpolation::from_value,
        )?),
        sampling,
    ))
}

/// The case of `def` that `term` names, where Tint and core spell it alike.
pub(super) fn enumerant<T>(term: &Term<'_>, def: &EnumDef, typed: fn(u32) -> Option<T>) -> Read<T> {
    def.value_of(term.head.text)
        .and_then(typed)
        .ok_or_else(|| unknown(term.head, def))
}

fn unknown(name: Token<'_>, def: &EnumDef) -> koine_ir::Diagnostic {
    name.error(format!(
        "`{}` is not {} that core has",
        name.text,
        def.summary()
    ))
}

/// A count or an index, with or without a suffix.
pub(super) fn count(term: &Term<'_>) -> Read<u32> {
    let digits = term.head.text.trim_end_matches(['u', 'i']);
    digits.parse().map_err(|_| {
        term.head
            .error(format!("expected a number from 0 to {}", u32::MAX))
    })
}
