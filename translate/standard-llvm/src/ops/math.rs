//! The ops of math.

use super::Rule::{Computed, Custom, Intrinsic, Library};
use super::Table;
use crate::code::{Code, Operand};
use crate::constants::float;
use crate::types::{I1, I32, LlvmType};
use koine_standard::math;

// The bits with which `llvm.is.fpclass` names kinds of float.
const NAN: u32 = 0b11;
const INFINITE: u32 = 0b10_0000_0100;
const NORMAL: u32 = 0b01_0000_1000;
const FINITE: u32 = 0b01_1111_1000;

pub(super) const RULES: Table = &[
    (math::AbsF::DEF, Intrinsic("fabs")),
    (math::Ceil::DEF, Intrinsic("ceil")),
    (math::Floor::DEF, Intrinsic("floor")),
    (math::Round::DEF, Intrinsic("round")),
    (math::RoundEven::DEF, Intrinsic("roundeven")),
    (math::Trunc::DEF, Intrinsic("trunc")),
    (math::CopySign::DEF, Intrinsic("copysign")),
    (math::Fma::DEF, Intrinsic("fma")),
    (math::Sqrt::DEF, Intrinsic("sqrt")),
    (math::Sin::DEF, Intrinsic("sin")),
    (math::Cos::DEF, Intrinsic("cos")),
    (math::Exp::DEF, Intrinsic("exp")),
    (math::Exp2::DEF, Intrinsic("exp2")),
    (math::Log::DEF, Intrinsic("log")),
    (math::Log2::DEF, Intrinsic("log2")),
    (math::Log10::DEF, Intrinsic("log10")),
    (math::PowF::DEF, Intrinsic("pow")),
    (math::CtPop::DEF, Intrinsic("ctpop")),
    (math::Tan::DEF, Library("tan")),
    (math::Asin::DEF, Library("asin")),
    (math::Acos::DEF, Library("acos")),
    (math::Atan::DEF, Library("atan")),
    (math::Atan2::DEF, Library("atan2")),
    (math::Sinh::DEF, Library("sinh")),
    (math::Cosh::DEF, Library("cosh")),
    (math::Tanh::DEF, Library("tanh")),
    (math::Asinh::DEF, Library("asinh")),
    (math::Acosh::DEF, Library("acosh")),
    (math::Atanh::DEF, Library("atanh")),
    (math::Cbrt::DEF, Library("cbrt")),
    (math::Erf::DEF, Library("erf")),
    (math::Erfc::DEF, Library("erfc")),
    (math::ExpM1::DEF, Library("expm1")),
    (math::Log1p::DEF, Library("log1p")),
    (
        math::AbsI::DEF,
        Computed(|code, operands| without_poison(code, "abs", operands)),
    ),
    (
        math::Ctlz::DEF,
        Computed(|code, operands| without_poison(code, "ctlz", operands)),
    ),
    (
        math::Cttz::DEF,
        Computed(|code, operands| without_poison(code, "cttz", operands)),
    ),
    (
        math::IsNaN::DEF,
        Computed(|code, operands| classify(code, operands, NAN)),
    ),
    (
        math::IsInf::DEF,
        Computed(|code, operands| classify(code, operands, INFINITE)),
    ),
    (
        math::IsNormal::DEF,
        Computed(|code, operands| classify(code, operands, NORMAL)),
    ),
    (
        math::IsFinite::DEF,
        Computed(|code, operands| classify(code, operands, FINITE)),
    ),
    (math::Rsqrt::DEF, Computed(reciprocal_root)),
    (math::ClampF::DEF, Computed(clamp)),
    (math::FPowI::DEF, Computed(float_power)),
    (
        math::IPowI::DEF,
        Computed(|code, operands| code.lanewise(operands, integer_power)),
    ),
    (
        math::SinCos::DEF,
        Custom(|function, op| {
            let operands = function.all(op.operands());
            Ok(["sin", "cos"]
                .map(|name| function.code.intrinsic(name, &operands))
                .into())
        }),
    ),
];

/// C has each function for `double`, and with an `f` for `float`. Narrower floats go through the latter.
pub(super) fn call_library(code: &mut Code<'_>, name: &str, operands: &[Operand]) -> Operand {
    code.lanewise(operands, |code, lanes| {
        let ty = lanes[0].ty.clone();
        if ty == LlvmType::Double {
            return code.call_library(ty, name, lanes);
        }
        let widened: Vec<_> = lanes
            .iter()
            .map(|lane| code.cast("fpext", lane, LlvmType::Float))
            .collect();
        let result = code.call_library(LlvmType::Float, &format!("{name}f"), &widened);
        code.cast("fptrunc", &result, ty)
    })
}

/// An intrinsic whose second argument would let it give poison at an edge.
fn without_poison(code: &mut Code<'_>, name: &str, operands: &[Operand]) -> Operand {
    code.intrinsic(name, &[operands[0].clone(), Operand::new(I1, false)])
}

fn classify(code: &mut Code<'_>, operands: &[Operand], classes: u32) -> Operand {
    let ty = &operands[0].ty;
    let name = format!("llvm.is.fpclass.{}", ty.suffix());
    code.call_library(
        ty.with_scalar(I1),
        &name,
        &[operands[0].clone(), Operand::new(I32, classes)],
    )
}

fn reciprocal_root(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let root = code.intrinsic("sqrt", operands);
    code.binary("fdiv", &float(&root.ty, 1.0), &root)
}

fn clamp(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let lowered = code.intrinsic("minimum", &[operands[0].clone(), operands[2].clone()]);
    code.intrinsic("maximum", &[lowered, operands[1].clone()])
}

/// A large exponent loses its last bit as a float, so the integer decides the sign.
fn float_power(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let wide = operands[0].ty.with_scalar(LlvmType::Double);
    let base = code.cast("fpext", &operands[0], wide.clone());
    let exponent = code.cast("sitofp", &operands[1], wide);
    let magnitude = code.intrinsic("fabs", std::slice::from_ref(&base));
    let of_even = code.intrinsic("pow", &[magnitude, exponent]);
    let of_odd = code.intrinsic("copysign", &[of_even.clone(), base]);
    let is_odd = code.cast("trunc", &operands[1], operands[1].ty.with_scalar(I1));
    let power = code.select(&is_odd, &of_odd, &of_even);
    code.cast("fptrunc", &power, operands[0].ty.clone())
}

/// It squares for each bit of the exponent. A negative one gives 0, unless the base is 1 or -1.
fn integer_power(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let number = |value: i32| Operand::new(operands[0].ty.clone(), value);
    // An `i1` cannot be halved. Its only exponents are 0 and -1.
    if operands[0].ty == I1 {
        return code.select(&operands[1], &operands[0], &number(1));
    }
    let carried = code.repeat(
        &[number(1), operands[0].clone(), operands[1].clone()],
        |code, carried| code.compare("icmp ne", &carried[2], &number(0)),
        |code, carried| {
            let is_odd = code.cast("trunc", &carried[2], I1);
            let factor = code.select(&is_odd, &carried[1], &number(1));
            let halved = code.binary("udiv", &carried[2], &number(2));
            vec![
                code.binary("mul", &carried[0], &factor),
                code.binary("mul", &carried[1], &carried[1]),
                halved,
            ]
        },
    );
    let magnitude = without_poison(code, "abs", operands);
    let is_unit = code.compare("icmp eq", &magnitude, &number(1));
    let is_natural = code.compare("icmp sge", &operands[1], &number(0));
    let is_whole = code.binary("or", &is_unit, &is_natural);
    code.select(&is_whole, &carried[0], &number(0))
}
