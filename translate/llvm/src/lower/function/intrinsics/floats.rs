//! The intrinsics on floats.

use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::casts::Inexact;
use crate::lower::function::{Lowerer, Num, Val};
use crate::lower::types::shape_type;
use crate::tree::{Access, Cast, Sign, Value, float_predicate};
use crate::types::Ty;
use koine_spirv::grammar::{FPRoundingMode, Opcode, op, opencl as cl};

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
        _ => Opcode::extended("OpenCL.std", name).filter(|_| NAMESAKES.contains(&name)),
    }
}

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered<Val> {
    if let Some(opcode) = instruction(name) {
        return f
            .typed_instruction(opcode, call.result(), &call.arguments)?
            .ok_or_else(|| call.misuse());
    }
    let arguments = call
        .arguments
        .iter()
        .map(|&argument| f.as_number(argument))
        .collect::<Lowered<Vec<_>>>()?;
    let saturating = Inexact {
        saturates: true,
        rounding: None,
    };
    Ok(match (name, &arguments[..]) {
        (_, &[x, ..]) if !x.shape.is_float() => return Err(call.misuse()),
        ("minimum" | "maximum", &[a, b]) if a.shape == b.shape => {
            extremum(f, name == "minimum", a, b)
        }
        ("canonicalize", &[x]) => f.binary(cl::fmin, x, x),
        ("lround" | "llround" | "lrint" | "llrint", &[x]) => {
            let whole = f.apply(
                if name.ends_with("round") {
                    cl::round
                } else {
                    cl::rint
                },
                x.shape,
                &[x],
            );
            cast(
                f,
                call,
                Cast::FloatToInt(Sign::Signed),
                whole,
                Inexact::default(),
            )?
        }
        ("fptosi.sat", &[x]) => cast(f, call, Cast::FloatToInt(Sign::Signed), x, saturating)?,
        ("fptoui.sat", &[x]) => cast(f, call, Cast::FloatToInt(Sign::Unsigned), x, saturating)?,
        ("fptrunc.round", &[x]) => cast(f, call, Cast::FloatTruncate, x, rounding(f, call)?)?,
        ("is.fpclass", &[x, classes]) => {
            is_in_classes(f, x, f.known(classes.id).ok_or_else(|| call.misuse())?)
        }
        ("frexp", &[x]) => return two_results(f, call, cl::frexp, x),
        ("modf", &[x]) => return two_results(f, call, cl::modf, x),
        ("sincos", &[x]) => return two_results(f, call, cl::sincos, x),
        _ => return Err(call.unsupported()),
    }
    .into())
}

/// `llvm.experimental.constrained.*`. A kernel has no exceptions to raise, and rounds to nearest.
pub(super) fn constrained(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered<Val> {
    let inexact = rounding(f, call)?;
    let kind = match name {
        "sitofp" => Some(Cast::IntToFloat(Sign::Signed)),
        "uitofp" => Some(Cast::IntToFloat(Sign::Unsigned)),
        "fptosi" => Some(Cast::FloatToInt(Sign::Signed)),
        "fptoui" => Some(Cast::FloatToInt(Sign::Unsigned)),
        "fptrunc" => Some(Cast::FloatTruncate),
        "fpext" => Some(Cast::FloatExtend),
        _ => None,
    };
    if let (Some(kind), &[value]) = (kind, &call.arguments[..]) {
        return cast(f, call, kind, f.as_number(value)?, inexact).map(Val::from);
    }
    let is_nearest = inexact
        .rounding
        .is_none_or(|mode| mode == FPRoundingMode::RTE);
    f.shared.require(
        is_nearest,
        "in SPIR-V only a conversion can have a rounding mode",
    )?;
    let opcode = match name {
        "fadd" => op::FAdd,
        "fsub" => op::FSub,
        "fmul" => op::FMul,
        "fdiv" => op::FDiv,
        "frem" => op::FRem,
        "fcmp" | "fcmps" => texts(f, call)
            .find_map(float_predicate)
            .ok_or_else(|| call.misuse())?,
        _ => return lower(f, call, name),
    };
    let &[a, b] = &call.arguments[..] else {
        return Err(call.misuse());
    };
    f.expect(b.ty, a.ty)?;
    let a = f.as_floats(a)?;
    let b = f.as_floats(b)?;
    Ok(if name.starts_with("fcmp") {
        f.compare_floats(opcode, a, b)
    } else {
        f.binary(opcode, a, b)
    }
    .into())
}

/// The arguments that are strings of metadata.
fn texts<'c>(
    f: &'c Lowerer<'_, '_>,
    call: &'c Call<'_>,
) -> impl Iterator<Item = &'c str> + use<'c> {
    let context = f.context;
    call.instruction
        .operands
        .iter()
        .filter_map(move |operand| match operand.value {
            Value::Metadata(text) => Some(text?.as_str(context)),
            _ => None,
        })
}

fn rounding(f: &Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Inexact> {
    let rounding = match texts(f, call).find_map(|text| text.strip_prefix("round.")) {
        None | Some("dynamic") => None,
        Some("tonearest") => Some(FPRoundingMode::RTE),
        Some("towardzero") => Some(FPRoundingMode::RTZ),
        Some("upward") => Some(FPRoundingMode::RTP),
        Some("downward") => Some(FPRoundingMode::RTN),
        Some(_) => return Err(f.error("SPIR-V does not have this rounding mode")),
    };
    Ok(Inexact {
        rounding,
        saturates: false,
    })
}

fn cast(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    kind: Cast,
    value: Num,
    inexact: Inexact,
) -> Lowered<Num> {
    call.result()
        .shape()
        .and_then(|to| f.cast_number(kind, value, to, inexact))
        .ok_or_else(|| call.misuse())
}

fn bits(f: &mut Lowerer<'_, '_>, x: Num) -> Num {
    f.bitcast(x, x.shape.ints(x.shape.width()))
}

/// Unlike `fmin` and `fmax`, it gives NaN for a NaN, and takes -0 to be less than 0.
pub(super) fn extremum(f: &mut Lowerer<'_, '_>, is_least: bool, a: Num, b: Num) -> Num {
    let usual = f.binary(if is_least { cl::fmin } else { cl::fmax }, a, b);
    let nan = f.binary(op::FAdd, a, b);
    let first = bits(f, a);
    let second = bits(f, b);
    let merged = f.binary(
        if is_least {
            op::BitwiseOr
        } else {
            op::BitwiseAnd
        },
        first,
        second,
    );
    let merged = f.bitcast(merged, a.shape);
    let are_equal = f.compare_floats(op::FOrdEqual, a, b);
    let ordered = f.select(are_equal, merged, usual);
    let has_nan = f.compare_floats(op::Unordered, a, b);
    f.select(has_nan, nan, ordered)
}

/// `llvm.is.fpclass`. Each class is a range of bit patterns, with or without the sign.
fn is_in_classes(f: &mut Lowerer<'_, '_>, x: Num, classes: u64) -> Num {
    let fraction_width = match x.shape.width() {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let sign = 1_u64 << (x.shape.width() - 1);
    let normal = 1_u64 << fraction_width;
    let infinity = sign - normal;
    let quiet = sign - normal / 2;
    let signed = bits(f, x);
    let magnitude = f.arithmetic_with(op::BitwiseAnd, signed, sign - 1);
    let nans = [
        (magnitude, infinity + 1, quiet - 1),
        (magnitude, quiet, sign - 1),
    ];
    let positive = [
        (0, 0),
        (1, normal - 1),
        (normal, infinity - 1),
        (infinity, infinity),
    ]
    .map(|(first, last)| (signed, first, last));
    let negative = positive
        .into_iter()
        .rev()
        .map(|(value, first, last)| (value, first | sign, last | sign));
    let mut found = None;
    for (_, (value, first, last)) in (0..)
        .zip(nans.into_iter().chain(negative).chain(positive))
        .filter(|(class, _)| classes >> class & 1 == 1)
    {
        let distance = f.arithmetic_with(op::ISub, value, first);
        let is_inside = f.compare_with(op::ULessThanEqual, distance, last - first);
        found = Some(found.map_or(is_inside, |found| f.binary(op::LogicalOr, found, is_inside)));
    }
    found.unwrap_or_else(|| f.splat(x.shape.bools(), 0))
}

/// An instruction that stores its second result through a pointer, for an intrinsic that returns both.
fn two_results(f: &mut Lowerer<'_, '_>, call: &Call<'_>, opcode: Opcode, x: Num) -> Lowered<Val> {
    let shape = if opcode == cl::frexp {
        x.shape.ints(32)
    } else {
        x.shape
    };
    let place = f.variable(shape_type(f.context, shape))?;
    let first = f.emit_number(opcode, x.shape, &[x.id.into(), place.id.into()]);
    let second = f.load(place, Ty::Number(shape), Access::PLAIN, None)?;
    f.construct(call.result(), &[first.into(), second])
}
