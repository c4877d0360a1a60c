//! Values as JSON. A composite is an array, and the floats that JSON lacks are `"nan"`, `"inf"` and `"-inf"`.

use super::{Datum, Interpreter, check_count};
use crate::Number;
use crate::types::{Scalar, element_count, element_types, pointee};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Diagnostic, Type};
use serde_json::Value as Json;
use std::fmt;

impl Datum {
    /// The value of the type `ty` that `json` stands for, or what is wrong with it.
    pub fn from_json(context: &Context, ty: Type, json: &Json) -> Result<Self, String> {
        let mismatch = || format!("`{json}` is not a `{}`", ty.display(context));
        match (Scalar::of(context, ty), json) {
            (Some(scalar), _) => number(scalar, json).map(Self::Number).ok_or_else(mismatch),
            (None, Json::Array(items))
                if element_count(context, ty) == items.len().try_into().ok() =>
            {
                items
                    .iter()
                    .zip(element_types(context, ty))
                    .map(|(item, ty)| Self::from_json(context, ty, item))
                    .collect()
            }
            _ => Err(mismatch()),
        }
    }
}

fn number(scalar: Scalar, json: &Json) -> Option<Number> {
    match json {
        Json::Bool(truth) if scalar.is_bool() => Some((*truth).into()),
        Json::Number(number) if scalar.is_float() => {
            let nearest = Number::from_float(scalar, number.as_f64()?);
            // An infinity is asked for by its name, so this one is a number past the type's range.
            if nearest.as_float().is_infinite() {
                return None;
            }
            Some(nearest)
        }
        Json::String(name) if scalar.is_float() => {
            let value: f64 = name.parse().ok()?;
            if value.is_finite() {
                return None;
            }
            Some(Number::from_float(scalar, value))
        }
        Json::Number(number) if scalar.is_integer() => {
            let value = number.as_i128()?;
            let (least, greatest) = scalar.range();
            if value < least || value > greatest {
                return None;
            }
            Some(Number::from_int(scalar, value))
        }
        _ => None,
    }
}

/// Writes JSON. A float has the fewest digits that give it back as an `f32` or an `f64`.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => match (number.scalar(), number.as_float()) {
                (Scalar::Bool, _) => write!(f, "{}", number.as_bool()),
                (scalar, _) if scalar.is_integer() => write!(f, "{}", number.as_int()),
                (_, value) if !value.is_finite() => {
                    write!(f, "\"{}\"", value.to_string().to_lowercase())
                }
                (Scalar::F64, value) => write!(f, "{value:?}"),
                (_, value) => write!(f, "{:?}", value as f32),
            },
            Self::Composite(elements) => {
                f.write_str("[")?;
                for (position, element) in elements.iter().enumerate() {
                    if position > 0 {
                        f.write_str(", ")?;
                    }
                    with_stack(|| write!(f, "{element}"))?;
                }
                f.write_str("]")
            }
            Self::Pointer(_) | Self::Undefined(_) => f.write_str("null"),
        }
    }
}

impl Interpreter<'_> {
    /// [Calls](Self::call) a function with arguments in JSON, and returns its results as one JSON array.
    pub fn call_with_json(&mut self, name: &str, arguments: &[Json]) -> Result<String, Diagnostic> {
        let function = self.function(name)?;
        let context = function.context();
        check_count(function, arguments.len())?;
        let mut values = Vec::new();
        for (position, (json, &ty)) in arguments.iter().zip(function.parameter_types()).enumerate()
        {
            let ty = pointee(context, ty).unwrap_or(ty);
            match Datum::from_json(context, ty, json) {
                Ok(value) => values.push(value),
                Err(mistake) => {
                    return Err(
                        function.error(format_args!("cannot take argument {position}: {mistake}"))
                    );
                }
            }
        }
        Ok(Datum::from_iter(self.call(name, &values)?).to_string())
    }
}
