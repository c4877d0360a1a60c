//! The intrinsics on floats.

use crate::lower::function::call::Call;
use crate::lower::function::emit::casts::Inexact;
use crate::lower::function::emit::{Emitter, Num, Val, access, casts, ints, lanes};
use crate::lower::function::library::typed;
use crate::lower::refusal::{Refusal, require};
use crate::lower::types::shape_type;
use crate::shape::Shape;
use crate::tree::{Access, Cast, Sign, Value, float_predicate};
use crate::types::Ty;
use koine_ir::Context;
use koine_spirv::grammar::{FPRoundingMode, Opcode, op, opencl as cl};
use std::ops::RangeInclusive;

/// Those that are the instruction of the same name in `OpenCL.std`.
const NAMESAKES: [&str; 27] = [
    "acos", "asin", "atan", "atan2", "ceil", "copysign", "cos", "cosh", "exp", "exp10", "exp2",
    "fabs", "floor", "fma", "ldexp", "log", "log10", "log2", "pow", "rint", "round", "sin", "sinh",
    "sqrt", "tan", "tanh", "trunc",
];

fn instruction(name: &str) -> Option<Opcode> {
    match name {
        "fmuladd" => Some(cl::fma),
        "minnum" => Some(cl::fmin),
        "maxnum" => Some(cl::fmax),
        "nearbyint" | "roundeven" => Some(cl::rint),
        "powi" => Some(cl::pown),
        _ if NAMESAKES.contains(&name) => Opcode::extended("OpenCL.std", name),
        _ => None,
    }
}

pub(super) fn lower(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<Val, Refusal> {
    if let Some(opcode) = instruction(name) {
        return typed::value(out, opcode, call.result_type, &call.arguments);
    }
    let arguments = call.numbers(out)?;
    if arguments
        .first()
        .is_some_and(|first| !first.shape.is_float())
    {
        return Err(call.misuse());
    }
    let saturating = Inexact {
        saturates: true,
        rounding: None,
    };
    let result = match (name, &arguments[..]) {
        ("minimum", &[a, b]) if a.shape == b.shape => minimum(out, a, b),
        ("maximum", &[a, b]) if a.shape == b.shape => maximum(out, a, b),
        ("canonicalize", &[x]) => out.binary(cl::fmin, x, x),
        ("lround" | "llround", &[x]) => round_to_int(out, call, cl::round, x)?,
        ("lrint" | "llrint", &[x]) => round_to_int(out, call, cl::rint, x)?,
        ("fptosi.sat", &[x]) => cast(out, call, Cast::FloatToInt(Sign::Signed), x, saturating)?,
        ("fptoui.sat", &[x]) => cast(out, call, Cast::FloatToInt(Sign::Unsigned), x, saturating)?,
        ("fptrunc.round", &[x]) => cast(
            out,
            call,
            Cast::FloatTruncate,
            x,
            rounding(out.context, call)?,
        )?,
        ("is.fpclass", &[x, classes]) => {
            let classes = out.known(classes.id).ok_or_else(|| call.misuse())?;
            is_in_classes(out, x, classes)
        }
        ("frexp", &[x]) => return two_results(out, call, cl::frexp, x, x.shape.ints(32)),
        ("modf", &[x]) => return two_results(out, call, cl::modf, x, x.shape),
        ("sincos", &[x]) => return two_results(out, call, cl::sincos, x, x.shape),
        _ => return Err(call.unsupported()),
    };
    Ok(result.into())
}

/// `llvm.experimental.constrained.*`. A kernel has no exceptions to raise, and rounds to nearest.
pub(super) fn constrained(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<Val, Refusal> {
    let inexact = rounding(out.context, call)?;
    if let Some(kind) = constrained_cast(name)
        && let [value] = call.arguments[..]
    {
        return Ok(cast(out, call, kind, out.as_number(value)?, inexact)?.into());
    }
    let is_nearest = matches!(inexact.rounding, None | Some(FPRoundingMode::RTE));
    require(
        is_nearest,
        "in SPIR-V only a conversion can have a rounding mode",
    )?;
    let opcode = match name {
        "fadd" => op::FAdd,
        "fsub" => op::FSub,
        "fmul" => op::FMul,
        "fdiv" => op::FDiv,
        "frem" => op::FRem,
        "fcmp" | "fcmps" => {
            let predicate = texts(out.context, call)
                .into_iter()
                .find_map(float_predicate);
            predicate.ok_or_else(|| call.misuse())?
        }
        _ => return lower(out, call, name),
    };
    let [a, b] = call.exactly()?;
    out.expect(b.ty, a.ty)?;
    let a = out.as_floats(a)?;
    let b = out.as_floats(b)?;
    if name.starts_with("fcmp") {
        Ok(out.compare_floats(opcode, a, b).into())
    } else {
        Ok(out.binary(opcode, a, b).into())
    }
}

fn constrained_cast(name: &str) -> Option<Cast> {
    match name {
        "sitofp" => Some(Cast::IntToFloat(Sign::Signed)),
        "uitofp" => Some(Cast::IntToFloat(Sign::Unsigned)),
        "fptosi" => Some(Cast::FloatToInt(Sign::Signed)),
        "fptoui" => Some(Cast::FloatToInt(Sign::Unsigned)),
        "fptrunc" => Some(Cast::FloatTruncate),
        "fpext" => Some(Cast::FloatExtend),
        _ => None,
    }
}

/// The arguments that are strings of metadata.
fn texts<'c>(context: &'c Context, call: &Call<'_>) -> Vec<&'c str> {
    let mut texts = Vec::new();
    for operand in &call.instruction.operands {
        if let Value::Metadata(Some(text)) = operand.value {
            texts.push(text.as_str(context));
        }
    }
    texts
}

fn rounding(context: &Context, call: &Call<'_>) -> Result<Inexact, Refusal> {
    let mode = texts(context, call)
        .into_iter()
        .find_map(|text| text.strip_prefix("round."));
    let rounding = match mode {
        None | Some("dynamic") => None,
        Some("tonearest") => Some(FPRoundingMode::RTE),
        Some("towardzero") => Some(FPRoundingMode::RTZ),
        Some("upward") => Some(FPRoundingMode::RTP),
        Some("downward") => Some(FPRoundingMode::RTN),
        Some(_) => return Err(Refusal::new("SPIR-V does not have this rounding mode")),
    };
    Ok(Inexact {
        rounding,
        saturates: false,
    })
}

fn cast(
    out: &mut Emitter,
    call: &Call<'_>,
    kind: Cast,
    value: Num,
    inexact: Inexact,
) -> Result<Num, Refusal> {
    casts::cast_number(out, kind, value, call.result_shape()?, inexact).ok_or_else(|| call.misuse())
}

fn round_to_int(out: &mut Emitter, call: &Call<'_>, round: Opcode, x: Num) -> Result<Num, Refusal> {
    let whole = out.unary(round, x);
    cast(
        out,
        call,
        Cast::FloatToInt(Sign::Signed),
        whole,
        Inexact::default(),
    )
}

pub(super) fn minimum(out: &mut Emitter, a: Num, b: Num) -> Num {
    extremum(out, cl::fmin, op::BitwiseOr, a, b)
}

pub(super) fn maximum(out: &mut Emitter, a: Num, b: Num) -> Num {
    extremum(out, cl::fmax, op::BitwiseAnd, a, b)
}

/// Unlike `usual`, it gives NaN for a NaN, and takes -0 to be less than 0: `merge` picks the sign of equal numbers.
fn extremum(out: &mut Emitter, usual: Opcode, merge: Opcode, a: Num, b: Num) -> Num {
    let usual = out.binary(usual, a, b);
    let nan = out.binary(op::FAdd, a, b);
    let first = casts::to_bits(out, a);
    let second = casts::to_bits(out, b);
    let merged = out.binary(merge, first, second);
    let merged = casts::bitcast(out, merged, a.shape);
    let are_equal = out.compare_floats(op::FOrdEqual, a, b);
    let ordered = lanes::select(out, are_equal, merged, usual);
    let has_nan = out.compare_floats(op::Unordered, a, b);
    lanes::select(out, has_nan, nan, ordered)
}

/// The bit patterns of each class of floats of `width` bits, in the order of the mask of `llvm.is.fpclass`.
/// The first two are NaNs of either sign, and are given without it.
fn class_ranges(width: u32) -> [RangeInclusive<u64>; 10] {
    let fraction_width = match width {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let sign = 1_u64 << (width - 1);
    let normal = 1_u64 << fraction_width;
    let infinity = sign - normal;
    let quiet = sign - normal / 2;
    [
        infinity + 1..=quiet - 1,
        quiet..=sign - 1,
        sign + infinity..=sign + infinity,
        sign + normal..=sign + infinity - 1,
        sign + 1..=sign + normal - 1,
        sign..=sign,
        0..=0,
        1..=normal - 1,
        normal..=infinity - 1,
        infinity..=infinity,
    ]
}

fn is_in_classes(out: &mut Emitter, x: Num, classes: u64) -> Num {
    let bits = casts::to_bits(out, x);
    let magnitude = ints::arithmetic_with(out, op::BitwiseAnd, bits, x.shape.mask() >> 1);
    let mut found = None;
    for (class, range) in class_ranges(x.shape.width()).into_iter().enumerate() {
        if classes & (1 << class) == 0 {
            continue;
        }
        let is_nan = class < 2;
        let distance = ints::arithmetic_with(
            out,
            op::ISub,
            if is_nan { magnitude } else { bits },
            *range.start(),
        );
        let is_inside = ints::compare_with(
            out,
            op::ULessThanEqual,
            distance,
            range.end() - range.start(),
        );
        found = match found {
            Some(earlier) => Some(out.binary(op::LogicalOr, earlier, is_inside)),
            None => Some(is_inside),
        };
    }
    match found {
        Some(found) => found,
        None => out.splat(x.shape.bools(), 0),
    }
}

/// An instruction that stores a result of the shape `second` through a pointer, for an intrinsic that returns both.
fn two_results(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
    x: Num,
    second: Shape,
) -> Result<Val, Refusal> {
    let variable = out.variable(shape_type(out.context, second))?;
    let first = out.emit_number(opcode, x.shape, &[x.id.into(), variable.id.into()]);
    let second = access::load(out, variable, Ty::Number(second), Access::PLAIN, None)?;
    lanes::construct(out, call.result_type, &[first.into(), second])
}
