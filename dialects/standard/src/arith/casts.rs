//! Casts between kinds and widths of number.

use super::{FastMath, Overflow, Rounding};
use crate::common::constraints::{FIXED_INTEGER_LIKE, FLOAT_LIKE, is_float, is_signless};
use crate::common::sizes::unchanged;
use crate::common::{Container, Shaped, checks, element_type};
use crate::scalar::Elementwise::{self, Any, Chosen};
use crate::scalar::{convert, fold_elementwise};
use koine_ir::definition::Folded;
use koine_ir::transform::Rewriter;
use koine_ir::{Context, Diagnostic, Op, OpId, Type, families, members, ops};

families! {
    /// A cast that has no options.
    pub Cast(input) -> (output) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$input attr-dict `:` type($input) `to` type($output)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Widens an integer, and fills with its sign.
    pub ExtSI: Cast = "arith.extsi" {
        verify_types(|op| verify_cast(*op, "a signless integer to a wider one", widens_integer)),
        implements(Any(convert::from_signed)),
        rewrite(join_casts),
    }

    /// Widens an integer, and fills with zeros.
    pub ExtUI: Cast = "arith.extui" {
        verify_types(|op| verify_cast(*op, "a signless integer to a wider one", widens_integer)),
        implements(Any(convert::from_unsigned)),
        rewrite(join_casts),
    }

    /// Gives the nearest float to a signed integer.
    pub SIToFP: Cast = "arith.sitofp" {
        verify_types(|op| verify_cast(*op, "a signless integer to a float", is_integer_to_float)),
        implements(Any(convert::from_signed)),
    }

    /// Gives the nearest float to an unsigned integer.
    pub UIToFP: Cast = "arith.uitofp" {
        verify_types(|op| verify_cast(*op, "a signless integer to a float", is_integer_to_float)),
        implements(Any(convert::from_unsigned)),
    }

    /// Rounds a float toward zero, to a signed integer. One that does not fit gives poison.
    pub FPToSI: Cast = "arith.fptosi" {
        verify_types(|op| verify_cast(*op, "a float to a signless integer", is_float_to_integer)),
        implements(Any(convert::to_signed)),
    }

    /// Rounds a float toward zero, to an unsigned integer. One that does not fit gives poison.
    pub FPToUI: Cast = "arith.fptoui" {
        verify_types(|op| verify_cast(*op, "a float to a signless integer", is_float_to_integer)),
        implements(Any(convert::to_unsigned)),
    }

    /// Casts between `index` and an integer. Widening fills with the sign.
    pub IndexCast: Cast = "arith.index_cast" {
        verify_types(|op| verify_lanes(*op, "between `index` and a signless integer", is_index_cast)),
        implements(Any(convert::from_signed)),
        fold(undo_index_cast),
    }

    /// Casts between `index` and an integer. Widening fills with zeros.
    pub IndexCastUI: Cast = "arith.index_castui" {
        verify_types(|op| verify_lanes(*op, "between `index` and a signless integer", is_index_cast)),
        implements(Any(convert::from_unsigned)),
        fold(undo_index_cast),
    }

    /// Gives the same bits as another type.
    pub Bitcast: Cast = "arith.bitcast" {
        verify_types(|op| verify_lanes(*op, "between signless integers and floats of one width", keeps_width)),
        implements(Any(convert::reinterpret)),
        fold(|op| unchanged(op.input(), op.output())),
        rewrite(join_casts),
    }
}

ops! {
    /// Keeps the low bits of an integer.
    pub TruncI = "arith.trunci"(input: FIXED_INTEGER_LIKE) -> (output: FIXED_INTEGER_LIKE) {
        properties(overflow as "overflowFlags": Overflow = Overflow::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$input (`overflow` `` $overflowFlags^)? attr-dict `:` type($input) `to` type($output)"),
        verify_types(|op| verify_cast(*op, "an integer to a narrower one", narrows)),
        implements(Any(convert::from_unsigned)),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
        rewrite(join_casts, truncate_extension),
    }

    /// Widens a float.
    pub ExtF = "arith.extf"(input: FLOAT_LIKE) -> (output: FLOAT_LIKE) {
        properties(fastmath: Option<FastMath>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)"),
        verify_types(|op| verify_cast(*op, "a float to a wider one", widens)),
        implements(resizing(None)),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// Rounds a float to a narrower one: to the nearest, unless it says otherwise.
    pub TruncF = "arith.truncf"(input: FLOAT_LIKE) -> (output: FLOAT_LIKE) {
        properties(rounding as "roundingmode": Option<Rounding>, fastmath: Option<FastMath>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)"),
        verify_types(|op| verify_cast(*op, "a float to a narrower one", narrows)),
        implements(Chosen(|op| Some(resizing(TruncF::ROUNDING_KEY.get(op))))),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
        fold(|op| unchanged(ExtF::defining(op.input())?.input(), op.output())),
    }

    /// Widens a float, and multiplies it by the power of two in its scale.
    pub ScalingExtF = "arith.scaling_extf"(input: FLOAT_LIKE, scale: FLOAT_LIKE) -> (output: FLOAT_LIKE) {
        properties(fastmath: Option<FastMath>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"),
        verify_types(|op| verify_cast(*op, "a float to a wider one", widens)),
        implements(Any(|operands, result| convert::rescale(operands, result, 1))),
    }

    /// Divides a float by the power of two in its scale, and narrows it.
    pub ScalingTruncF = "arith.scaling_truncf"(input: FLOAT_LIKE, scale: FLOAT_LIKE) -> (output: FLOAT_LIKE) {
        properties(rounding as "roundingmode": Option<Rounding>, fastmath: Option<FastMath>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"),
        verify_types(|op| verify_cast(*op, "a float to a narrower one", narrows)),
        implements(Chosen(|op| match ScalingTruncF::ROUNDING_KEY.get(op) {
            None | Some(Rounding::NearestEven) => Some(Any(|operands, result| convert::rescale(operands, result, -1))),
            Some(_) => None,
        })),
    }
}

const fn resizing(rounding: Option<Rounding>) -> Elementwise {
    Any(match rounding {
        None | Some(Rounding::NearestEven) => {
            |operands, to| convert::resize(operands, to, Rounding::NearestEven)
        }
        Some(Rounding::Down) => |operands, to| convert::resize(operands, to, Rounding::Down),
        Some(Rounding::Up) => |operands, to| convert::resize(operands, to, Rounding::Up),
        Some(Rounding::TowardZero) => {
            |operands, to| convert::resize(operands, to, Rounding::TowardZero)
        }
        Some(Rounding::NearestAway) => {
            |operands, to| convert::resize(operands, to, Rounding::NearestAway)
        }
    })
}

type Allows = fn(&Context, from: Type, to: Type) -> bool;

/// Checks a cast of numbers, vectors or tensors. `what` completes "can only cast ...".
fn verify_cast(op: Op<'_>, what: &str, allows: Allows) -> Result<(), Diagnostic> {
    op.require(
        Shaped::of_value(op.operand(0)).container != Container::MemRef,
        "cannot cast a memref",
    )?;
    verify_lanes(op, what, allows)
}

/// The same, for a cast that takes memrefs too.
fn verify_lanes(op: Op<'_>, what: &str, allows: Allows) -> Result<(), Diagnostic> {
    let context = op.context();
    let from = op.operand(0).ty();
    let to = op.result(0).ty();
    if !allows(
        context,
        element_type(context, from),
        element_type(context, to),
    ) {
        let from = from.display(context);
        let to = to.display(context);
        return Err(op.error(format_args!("can only cast {what}, not `{from}` to `{to}`")));
    }
    checks::expect_same_shape(op, op.operand(0), op.result(0))?;
    for scale in op.operands().skip(1) {
        if Shaped::of(context, scale.ty()).is_some() {
            checks::expect_same_shape(op, scale, op.result(0))?;
        }
    }
    Ok(())
}

fn widens(context: &Context, from: Type, to: Type) -> bool {
    from.bit_width(context) < to.bit_width(context)
}

fn narrows(context: &Context, from: Type, to: Type) -> bool {
    widens(context, to, from)
}

fn widens_integer(context: &Context, from: Type, to: Type) -> bool {
    is_signless(context, from) && is_signless(context, to) && widens(context, from, to)
}

fn is_integer_to_float(context: &Context, from: Type, to: Type) -> bool {
    is_signless(context, from) && is_float(context, to)
}

fn is_float_to_integer(context: &Context, from: Type, to: Type) -> bool {
    is_integer_to_float(context, to, from)
}

fn is_index_cast(context: &Context, from: Type, to: Type) -> bool {
    from == Type::INDEX && is_signless(context, to)
        || to == Type::INDEX && is_signless(context, from)
}

fn keeps_width(context: &Context, from: Type, to: Type) -> bool {
    let is_number = |ty| is_signless(context, ty) || is_float(context, ty);
    is_number(from) && is_number(to) && from.bit_width(context) == to.bit_width(context)
}

/// A cast there and back, through a type that is no narrower. An `index` has 32 or 64 bits.
fn undo_index_cast(op: Cast<'_>) -> Option<Folded> {
    let context = op.context();
    let inner = op.input().defining_op()?;
    let between = element_type(context, op.input().ty());
    let is_lossless = if between == Type::INDEX {
        element_type(context, op.output().ty()).bit_width(context)? <= 32
    } else {
        between.bit_width(context)? >= 64
    };
    if inner.op_name() != op.op_name() || !is_lossless {
        return None;
    }
    unchanged(inner.operand(0), op.output())
}

/// Two casts of one kind in a row are one.
fn join_casts(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let outer = rewriter.op(id);
    let inner = outer.operand(0).defining_op()?;
    if inner.op_name() != outer.op_name() || inner.attributes() != outer.attributes() {
        return None;
    }
    let source = inner.operand(0).id();
    rewriter.set_operand(id, 0, source);
    Some(())
}

/// Widening and then narrowing is one of the two, or nothing.
fn truncate_extension(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let context = rewriter.context();
    let op = TruncI::of(rewriter.op(id))?;
    let extension = op.input().defining_op()?;
    let def = [ExtSI::DEF, ExtUI::DEF]
        .into_iter()
        .find(|def| extension.is(def))?;
    let source = extension.operand(0).id();
    let from = extension.operand(0).ty();
    let to = op.output().ty();
    let result = if from == to {
        source
    } else if widens(
        context,
        element_type(context, from),
        element_type(context, to),
    ) {
        rewriter.emit(def, &[source], to)
    } else {
        TruncI::build(rewriter, source, to, Overflow::NONE)
    };
    rewriter.replace(id, [result]);
    Some(())
}
