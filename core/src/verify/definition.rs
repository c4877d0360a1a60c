//! Checks an op against its definition: how many of each part it has, of which types, and its rule for those.

use crate::definition::{
    Compiled, Inputs, OPERAND_SEGMENTS, OpDef, PropertyDef, RESULT_SEGMENTS, TypedPart, ValueDef,
    allowed_counts,
};
use crate::{Attr, Diagnostic, Op, Value};
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;

/// All that decides whether an op fits its definition.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    /// Its name and its attributes.
    head: u64,
    /// How many of each part it has, and then the types of its operands and results, as the 16-bit digits of one number.
    parts: u128,
}

impl Signature {
    const MOST_TYPES: usize = 6;

    /// `None` for an op that is too large to describe so.
    #[inline(always)]
    fn of(op: Op<'_>) -> Option<Self> {
        let [operands, results, regions, successors] = part_counts(op);
        if operands + results > Self::MOST_TYPES || regions.max(successors) > usize::from(u8::MAX) {
            return None;
        }
        // The first digit is never 0, so numbers of different lengths differ.
        let mut parts = ((operands + 1) << 24 | results << 16 | regions << 8 | successors) as u128;
        let mut all_digits = 0;
        let mut add = |value: Value<'_>| {
            let digit = value.ty().index();
            all_digits |= digit;
            parts = parts << 16 | digit as u128;
        };
        // `for_each` asks only once where the values are stored.
        op.operands().for_each(&mut add);
        op.results().for_each(&mut add);
        if all_digits > usize::from(u16::MAX) {
            return None;
        }
        let head = (op.op_name().index() as u64) << 32 | op.attributes().index() as u64;
        Some(Self { head, parts })
    }
}

/// Checks ops against their definitions. A module has few distinct signatures, and each is checked once.
#[derive(Default)]
pub(super) struct DefinitionChecker {
    passed: FxHashSet<Signature>,
}

impl DefinitionChecker {
    #[inline(always)]
    pub(super) fn check(&mut self, op: Op<'_>, compiled: &Compiled) -> Result<(), Diagnostic> {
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
    ) -> Result<(), Diagnostic> {
        check_shape(op, compiled)?;
        check_constraints(op, &compiled.def)?;
        check_links(op, compiled)?;
        check_inferred_results(op, &compiled.def)?;
        if let Some(verify) = compiled.def.verify_types {
            verify(op)?;
        }
        if let Some(signature) = signature {
            self.passed.insert(signature);
        }
        Ok(())
    }
}

/// Whether the op has the parts and properties of its definition, whatever their types.
pub(crate) fn has_parts(op: Op<'_>) -> bool {
    let compiled = op.op_name().compiled(op.context());
    compiled.is_some_and(|compiled| has_parts_of(op, compiled))
}

/// Whether `def` defines the op, and it [has its parts](has_parts).
pub(crate) fn is_whole(op: Op<'_>, def: &OpDef) -> bool {
    let compiled = op.op_name().compiled(op.context());
    compiled.is_some_and(|compiled| compiled.def == *def && has_parts_of(op, compiled))
}

/// Every typed view asks, so the usual op is spared a look at each property.
#[inline(always)]
fn has_parts_of(op: Op<'_>, compiled: &Compiled) -> bool {
    let attributes = op.attributes();
    let needs_none = attributes == Attr::EMPTY_DICTIONARY && !compiled.needs_properties;
    if !needs_none && compiled.note_of(attributes).get() != Some(&attributes) {
        return has_shape(op, compiled);
    }
    let mut counts = compiled.counts.iter().zip(part_counts(op));
    counts.all(|(allowed, count)| allowed.contains(&count))
}

#[inline(never)]
fn has_shape(op: Op<'_>, compiled: &Compiled) -> bool {
    if check_shape(op, compiled).is_err() {
        return false;
    }
    // The sizes of segments must fit each op anew.
    if !compiled.segments_operands && !compiled.segments_results {
        let attributes = op.attributes();
        compiled.note_of(attributes).get_or_init(|| attributes);
    }
    true
}

#[inline(always)]
fn part_counts(op: Op<'_>) -> [usize; 4] {
    let operands = op.operands().len();
    let results = op.results().len();
    if op.is_plain() {
        return [operands, results, 0, 0];
    }
    [operands, results, op.regions().len(), op.successors().len()]
}

#[inline]
fn check_shape(op: Op<'_>, compiled: &Compiled) -> Result<(), Diagnostic> {
    const NOUNS: [&str; 4] = ["operand", "result", "region", "successor"];
    let counts = part_counts(op);
    for (part, &count) in counts.iter().enumerate() {
        let allowed = &compiled.counts[part];
        if !allowed.contains(&count) {
            return Err(op.error(wrong_count(allowed, count, NOUNS[part])));
        }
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
    let attrs = op.attrs();
    for (index, property) in compiled.def.property_defs().iter().enumerate() {
        let name = compiled.property_name(index);
        let entry = attrs.iter().find(|entry| entry.name == name);
        check_property(op, property, entry.map(|entry| entry.value))?;
    }
    Ok(())
}

/// The rest of a sentence that starts with the op's name.
#[cold]
fn wrong_count(allowed: &RangeInclusive<usize>, count: usize, noun: &str) -> String {
    let least = *allowed.start();
    let most = *allowed.end();
    let bound = count.clamp(least, most);
    let qualifier = if least == most {
        ""
    } else if count < least {
        "at least "
    } else {
        "at most "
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
) -> Result<(), Diagnostic> {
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
fn check_property(
    op: Op<'_>,
    property: &PropertyDef,
    value: Option<Attr>,
) -> Result<(), Diagnostic> {
    let name = property.name;
    let wanted = property.constraint.description();
    match value {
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

fn check_constraints(op: Op<'_>, def: &OpDef) -> Result<(), Diagnostic> {
    let context = op.context();
    for (part, value_def) in TypedPart::values(def) {
        for value in part.values_in(op) {
            if value_def.constraint.allows(context, value.ty()) {
                continue;
            }
            let name = value_def.name;
            let wanted = value_def.constraint.description();
            let found = value.ty().display(context);
            let error = op.error(format_args!("needs `{name}` to be {wanted}, not `{found}`"));
            return Err(with_origin(error, op, value));
        }
    }
    Ok(())
}

fn check_links(op: Op<'_>, compiled: &Compiled) -> Result<(), Diagnostic> {
    let context = op.context();
    let def = &compiled.def;
    for link in compiled.links.iter().filter(|link| link.is_enforced) {
        let wanted = link
            .source
            .type_in(def, op)
            .and_then(|source| link.derivation.apply(context, source));
        for value in link.target.values_in(op) {
            if Some(value.ty()) == wanted {
                continue;
            }
            let target = link.target.name(def);
            let rule = link.derivation.description();
            let source = link.source.name(def);
            let found = value.ty().display(context);
            let detail = match wanted {
                Some(ty) => format!("`{}`, not `{found}`", ty.display(context)),
                None => "which has none".to_owned(),
            };
            let error = op.error(format_args!(
                "needs `{target}` to have {rule} `{source}`, {detail}"
            ));
            return Err(with_origin(error, op, value));
        }
    }
    Ok(())
}

fn check_inferred_results(op: Op<'_>, def: &OpDef) -> Result<(), Diagnostic> {
    let Some(infer) = def.infer_results else {
        return Ok(());
    };
    let inputs = Inputs::of(op, def.operand_defs().len());
    let wanted = infer(&inputs).map_err(|mistake| op.error(mistake))?;
    super::expect_types(op, "its results", op.results().types(), wanted.into_iter())
}

fn with_origin(error: Diagnostic, op: Op<'_>, value: Value<'_>) -> Diagnostic {
    if value.defining_op() == Some(op) {
        error
    } else {
        error.with_label(value.location(), "the value is defined here")
    }
}
