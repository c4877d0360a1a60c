//! Checks an op against its row: how many of each part it has, of which types, and its rule for those.

use crate::definition::{
    Compiled, OPERAND_SEGMENTS, OpDef, Place, RESULT_SEGMENTS, ValueDef, allowed_counts,
};
use crate::{Diagnostic, Op, Value};
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;

type Checked = Result<(), Diagnostic>;

/// All that decides whether an op fits its row: its name, its attributes, how many of each part
/// it has, and the types of its operands and results. They are the 32-bit digits of one number.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    high: u128,
    low: u128,
}

impl Signature {
    const MOST_TYPES: usize = 5;

    /// `None` for an op with too many parts to list.
    #[inline(always)]
    fn of(op: Op<'_>) -> Option<Self> {
        let [operands, results, regions, successors] = part_counts(op);
        if operands + results > Self::MOST_TYPES || regions.max(successors) > usize::from(u8::MAX) {
            return None;
        }
        // The first digit is never 0, so numbers of different lengths differ.
        let counts = (operands + 1) | results << 8 | regions << 16 | successors << 24;
        let head = Self {
            high: 0,
            low: counts as u128,
        }
        .then(op.op_name().index())
        .then(op.attributes().index());
        let add = |signature: Self, value: Value<'_>| signature.then(value.ty().index());
        Some(op.results().fold(op.operands().fold(head, add), add))
    }

    #[inline(always)]
    fn then(self, digit: usize) -> Self {
        Self {
            high: self.high << 32 | self.low >> 96,
            low: self.low << 32 | u128::from(digit as u32),
        }
    }
}

/// Checks ops against their rows. A module has few distinct signatures, and each is checked once.
#[derive(Default)]
pub(super) struct RowChecker {
    passed: FxHashSet<Signature>,
}

impl RowChecker {
    #[inline(always)]
    pub(super) fn check(&mut self, op: Op<'_>, compiled: &Compiled) -> Checked {
        let signature = Signature::of(op);
        if signature
            .as_ref()
            .is_some_and(|signature| self.passed.contains(signature))
        {
            return Ok(());
        }
        self.check_new(op, compiled, signature)
    }

    #[inline(never)]
    fn check_new(
        &mut self,
        op: Op<'_>,
        compiled: &Compiled,
        signature: Option<Signature>,
    ) -> Checked {
        check_shape(op, compiled)?;
        check_constraints(op, &compiled.def)?;
        check_links(op, compiled)?;
        compiled
            .def
            .verify_types
            .map_or(Ok(()), |verify| verify(op))?;
        self.passed.extend(signature);
        Ok(())
    }
}

/// Whether the op has the parts and properties of its row, whatever their types.
pub(crate) fn has_parts(op: Op<'_>) -> bool {
    op.op_name()
        .compiled(op.context())
        .is_some_and(|compiled| check_shape(op, compiled).is_ok())
}

#[inline(always)]
fn part_counts(op: Op<'_>) -> [usize; 4] {
    [
        op.operands().len(),
        op.results().len(),
        op.regions().len(),
        op.successors().len(),
    ]
}

#[inline]
fn check_shape(op: Op<'_>, compiled: &Compiled) -> Checked {
    const NOUNS: [&str; 4] = ["operand", "result", "region", "successor"];
    let counts = part_counts(op);
    if let Some(part) =
        (0..counts.len()).find(|&part| !compiled.counts[part].contains(&counts[part]))
    {
        return Err(op.error(wrong_count(
            &compiled.counts[part],
            counts[part],
            NOUNS[part],
        )));
    }
    if compiled.segments_operands {
        check_segments(
            op,
            compiled.def.operand_defs(),
            counts[0],
            NOUNS[0],
            OPERAND_SEGMENTS,
        )?;
    }
    if compiled.segments_results {
        check_segments(
            op,
            compiled.def.result_defs(),
            counts[1],
            NOUNS[1],
            RESULT_SEGMENTS,
        )?;
    }
    for index in 0..compiled.def.property_defs().len() {
        check_property(op, compiled, index)?;
    }
    Ok(())
}

/// The rest of a sentence that starts with the op's name.
#[cold]
fn wrong_count(allowed: &RangeInclusive<usize>, count: usize, noun: &str) -> String {
    let least = *allowed.start();
    let most = *allowed.end();
    let bound = count.clamp(least, most);
    let qualifier = match count < least {
        _ if least == most => "",
        true => "at least ",
        false => "at most ",
    };
    format!(
        "takes {qualifier}{bound} {noun}{}, not {count}",
        if bound == 1 { "" } else { "s" }
    )
}

#[inline]
pub(crate) fn check_count(defs: &[ValueDef], count: usize, noun: &str) -> Result<(), String> {
    let allowed = allowed_counts(defs.iter().map(|def| def.arity));
    if allowed.contains(&count) {
        Ok(())
    } else {
        Err(wrong_count(&allowed, count, noun))
    }
}

fn check_segments(
    op: Op<'_>,
    defs: &[ValueDef],
    count: usize,
    noun: &str,
    property: &str,
) -> Checked {
    let sizes = op
        .attr(property)
        .and_then(|sizes| sizes.as_i32_array(op.context()))
        .filter(|sizes| sizes.len() == defs.len());
    let sizes = sizes.ok_or_else(|| {
        op.error(format_args!(
            "needs `{property}`, an `array<i32>` of {} sizes",
            defs.len()
        ))
    })?;
    let fits = |(def, size): (&ValueDef, i32)| {
        usize::try_from(size)
            .is_ok_and(|size| allowed_counts([def.arity].into_iter()).contains(&size))
    };
    if !defs.iter().zip(sizes.clone()).all(fits)
        || sizes.map(i64::from).sum::<i64>() != count as i64
    {
        return Err(op.error(format_args!("needs `{property}` to describe its {noun}s")));
    }
    Ok(())
}

#[inline]
fn check_property(op: Op<'_>, compiled: &Compiled, index: usize) -> Checked {
    let property = &compiled.def.property_defs()[index];
    let name = property.name;
    let wanted = property.constraint.description();
    match compiled.property(op, index) {
        None if !property.is_optional => {
            Err(op.error(format_args!("needs the property `{name}`, {wanted}")))
        }
        Some(value) if !property.constraint.allows(op.context(), value) => {
            Err(op.error(format_args!(
                "needs `{name}` to be {wanted}, not `{}`",
                value.display(op.context())
            )))
        }
        _ => Ok(()),
    }
}

fn check_constraints(op: Op<'_>, def: &OpDef) -> Checked {
    let context = op.context();
    for (
        place,
        ValueDef {
            name, constraint, ..
        },
    ) in Place::values(def)
    {
        if let Some(value) = place
            .values_in(op)
            .find(|value| !constraint.allows(context, value.ty()))
        {
            let wanted = constraint.description();
            let found = value.ty().display(context);
            return Err(with_origin(
                op.error(format_args!("needs `{name}` to be {wanted}, not `{found}`")),
                op,
                value,
            ));
        }
    }
    Ok(())
}

fn check_links(op: Op<'_>, compiled: &Compiled) -> Checked {
    let context = op.context();
    let def = &compiled.def;
    for link in compiled.links.iter().filter(|link| link.is_enforced) {
        let wanted = link
            .source
            .type_in(def, op)
            .and_then(|source| link.derivation.apply(context, source));
        if let Some(value) = link
            .target
            .values_in(op)
            .find(|value| Some(value.ty()) != wanted)
        {
            let target = link.target.name(def);
            let rule = link.derivation.description();
            let source = link.source.name(def);
            let wanted = wanted.map_or(", which has none".into(), |ty| {
                format!(
                    ", `{}`, not `{}`",
                    ty.display(context),
                    value.ty().display(context)
                )
            });
            return Err(with_origin(
                op.error(format_args!(
                    "needs `{target}` to have {rule} `{source}`{wanted}"
                )),
                op,
                value,
            ));
        }
    }
    Ok(())
}

fn with_origin(error: Diagnostic, op: Op<'_>, value: Value<'_>) -> Diagnostic {
    if value.defining_op() == Some(op) {
        error
    } else {
        error.with_label(value.location(), "the value is defined here")
    }
}
