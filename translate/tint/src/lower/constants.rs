//! Literals such as `-1i` and `0.5h`, and composites of them.

use super::Unit;
use super::types::scalar_named;
use crate::tree::{Term, Token};
use koine_core::types::{Scalar, element, element_count};
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Node, Type};

/// How many times one element that is not zero may be repeated.
const SPLAT_LENGTH: u32 = 1 << 16;

impl Unit<'_> {
    pub(super) fn constant(&mut self, term: &Term<'_>) -> Result<(Attr, Type), Diagnostic> {
        let context = self.context;
        if term.arguments.is_empty() {
            let number = literal(term.head)?;
            let ty = self.using(number.scalar()).ty(context);
            return Ok((number.attr(context), ty));
        }
        // Only a struct can be a composite whose name has no parameters.
        let ty = match self.structs.get(term.head.text) {
            Some(&structure) if term.template.is_empty() => structure,
            _ => self.ty(term)?,
        };
        let count = element_count(context, ty)
            .ok_or_else(|| term.head.error("this type has no composite constants"))?;
        if term.arguments.len() != 1 && term.arguments.len() != count as usize {
            return Err(term.head.error(format!(
                "expected 1 or {count} elements, not {}",
                term.arguments.len()
            )));
        }
        let mut elements = Vec::new();
        let mut is_zero = true;
        for (argument, index) in term.arguments.iter().zip(0..) {
            let (value, found) = with_stack(|| self.constant(argument))?;
            if element(context, ty, index).is_none_or(|wanted| wanted.ty != found) {
                return Err(argument
                    .head
                    .error(format!("this is no element of `{}`", ty.display(context))));
            }
            is_zero &= value == ConstantValue::zero(context, found);
            elements.push(value);
        }
        if is_zero {
            return Ok((ConstantValue::zero(context, ty), ty));
        }
        if elements.len() == 1 && count > SPLAT_LENGTH {
            return Err(term.head.error(format!(
                "one element can be repeated at most {SPLAT_LENGTH} times"
            )));
        }
        elements.resize(count as usize, elements[0]);
        let value = ConstantValue::composite(context, ty, &elements);
        Node::from(value)
            .check_limits(context)
            .map_err(|excess| term.head.error(excess.to_string()))?;
        Ok((value, ty))
    }
}

pub(super) fn literal(token: Token<'_>) -> Result<Number, Diagnostic> {
    if let Ok(truth) = token.text.parse::<bool>() {
        return Ok(truth.into());
    }
    let end = token.text.find(['i', 'u', 'f', 'h']);
    let (digits, suffix) = token.text.split_at(end.unwrap_or(token.text.len()));
    let scalar = match suffix {
        "i" => Some(Scalar::I32),
        "u" => Some(Scalar::U32),
        "f" => Some(Scalar::F32),
        "h" => Some(Scalar::F16),
        _ => scalar_named(suffix),
    };
    let (Some(scalar), Ok(value)) = (scalar, digits.parse::<f64>()) else {
        return Err(token.error("expected a value, or a constant such as `1u`, `0.5f` or `true`"));
    };
    let number = match scalar {
        // Going through `f64` would round twice.
        Scalar::F32 => digits.parse::<f32>().ok().map(Number::from),
        Scalar::F16 | Scalar::F64 => Some(Number::from_float(scalar, value)),
        _ => integer(digits, scalar),
    };
    match number {
        Some(number) if number.as_float().is_finite() => Ok(number),
        _ => Err(token.error("this number does not fit its type")),
    }
}

fn integer(digits: &str, scalar: Scalar) -> Option<Number> {
    let value = digits.parse().ok()?;
    let (least, greatest) = scalar.range();
    if value < least || value > greatest {
        return None;
    }
    Some(Number::from_int(scalar, value))
}
