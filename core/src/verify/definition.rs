//! Checks an op against its row: how many of each part it has, and of which types.

use crate::definition::{Arity, Compiled, OPERAND_SEGMENTS, OpDef, PartDef, Place, RESULT_SEGMENTS, ValueDef};
use crate::{Diagnostic, Op, Value};

type Checked = Result<(), Diagnostic>;

pub(super) fn check(op: Op<'_>, compiled: &Compiled) -> Checked {
    check_shape(op, compiled)?;
    check_constraints(op, compiled.def)?;
    check_links(op, compiled)
}

/// Whether the op has the parts and properties of its row, whatever their types.
pub(crate) fn has_parts(op: Op<'_>) -> bool {
    op.op_name().compiled(op.context()).is_some_and(|compiled| check_shape(op, compiled).is_ok())
}

#[inline]
fn check_shape(op: Op<'_>, compiled: &Compiled) -> Checked {
    let def = compiled.def;
    check_groups(
        op,
        def.operands,
        op.operands().len(),
        "operand",
        compiled.segments_operands.then_some(OPERAND_SEGMENTS),
    )?;
    check_groups(op, def.results, op.results().len(), "result", compiled.segments_results.then_some(RESULT_SEGMENTS))?;
    check_parts(op, def.regions, op.regions().len(), "region")?;
    check_parts(op, def.successors, op.successors().len(), "successor")?;
    check_properties(op, def)
}

/// The error is the rest of a sentence that starts with the op's name.
fn count_matches(arities: impl Iterator<Item = Arity>, count: usize, noun: &str) -> Result<(), String> {
    let (least, most) = arities.fold((0, 0_usize), |(least, most), arity| match arity {
        Arity::One => (least + 1, most.saturating_add(1)),
        Arity::Optional => (least, most.saturating_add(1)),
        Arity::Variadic => (least, usize::MAX),
    });
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let bound = count.clamp(least, most);
    let qualifier = match count < least {
        _ if least == most => "",
        true => "at least ",
        false => "at most ",
    };
    Err(format!("takes {qualifier}{bound} {noun}{}, not {count}", if bound == 1 { "" } else { "s" }))
}

#[inline]
pub(crate) fn check_count(defs: &[ValueDef], count: usize, noun: &str) -> Result<(), String> {
    count_matches(defs.iter().map(|def| def.arity), count, noun)
}

#[inline]
fn check_parts(op: Op<'_>, defs: &[PartDef], count: usize, noun: &str) -> Checked {
    count_matches(defs.iter().map(|def| def.arity), count, noun).map_err(|mistake| op.error(mistake))
}

#[inline]
fn check_groups(op: Op<'_>, defs: &[ValueDef], count: usize, noun: &str, segments: Option<&str>) -> Checked {
    check_count(defs, count, noun).map_err(|mistake| op.error(mistake))?;
    let Some(property) = segments else { return Ok(()) };
    let sizes =
        op.attr(property).and_then(|sizes| sizes.as_i32_array(op.context())).filter(|sizes| sizes.len() == defs.len());
    let sizes =
        sizes.ok_or_else(|| op.error(format_args!("needs `{property}`, an `array<i32>` of {} sizes", defs.len())))?;
    let fits = |(def, size): (&ValueDef, i32)| {
        usize::try_from(size).is_ok_and(|size| check_count(&[*def], size, noun).is_ok())
    };
    if !defs.iter().zip(sizes.clone()).all(fits) || sizes.map(i64::from).sum::<i64>() != count as i64 {
        return Err(op.error(format_args!("needs `{property}` to describe its {noun}s")));
    }
    Ok(())
}

fn check_properties(op: Op<'_>, def: &OpDef) -> Checked {
    for property in def.properties {
        let (name, wanted) = (property.name, property.constraint.description());
        match op.attr(name) {
            None if !property.is_optional => {
                return Err(op.error(format_args!("needs the property `{name}`, {wanted}")));
            }
            Some(value) if !property.constraint.allows(op.context(), value) => {
                return Err(
                    op.error(format_args!("needs `{name}` to be {wanted}, not `{}`", value.display(op.context())))
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_constraints(op: Op<'_>, def: &OpDef) -> Checked {
    let context = op.context();
    for (place, ValueDef { name, constraint, .. }) in Place::values(def) {
        if let Some(value) = place.values_in(op).find(|value| !constraint.allows(context, value.ty())) {
            let (wanted, found) = (constraint.description(), value.ty().display(context));
            return Err(with_origin(op.error(format_args!("needs `{name}` to be {wanted}, not `{found}`")), op, value));
        }
    }
    Ok(())
}

fn check_links(op: Op<'_>, compiled: &Compiled) -> Checked {
    let (context, def) = (op.context(), compiled.def);
    for link in compiled.links.iter().filter(|link| link.is_enforced) {
        let wanted = link.source.type_in(def, op).and_then(|source| link.derivation.apply(context, source));
        if let Some(value) = link.target.values_in(op).find(|value| Some(value.ty()) != wanted) {
            let (target, rule, source) = (link.target.name(def), link.derivation.description(), link.source.name(def));
            let wanted = wanted.map_or(", which has none".into(), |ty| {
                format!(", `{}`, not `{}`", ty.display(context), value.ty().display(context))
            });
            return Err(with_origin(
                op.error(format_args!("needs `{target}` to have {rule} `{source}`{wanted}")),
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
