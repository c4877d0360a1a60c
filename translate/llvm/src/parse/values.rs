//! Operands, constants and metadata.

use super::{Pair, Reader, Rule, child, children, unquoted};
use crate::shape::{Scalar, Shape};
use crate::tree::{Attachment, Metadata, Operand, Value};
use crate::types::{Definition, Ty, Types};
use koine_ir::Diagnostic;
use koine_ir::limits::with_stack;
use koine_ir::{FloatKind, Text};

impl<'t> Reader<'_, 't> {
    /// A type, any attributes, and a value.
    pub(super) fn typed(&mut self, pair: Pair<'t>) -> Result<Operand, Diagnostic> {
        let value = pair
            .clone()
            .into_inner()
            .next_back()
            .expect("the grammar asks for a value");
        let [ty] = children(pair);
        let ty = self.ty(ty)?;
        self.operand(value, ty)
    }

    pub(super) fn operand(&mut self, pair: Pair<'t>, ty: Ty) -> Result<Operand, Diagnostic> {
        let Some(value) = with_stack(|| self.value(&pair, ty))? else {
            return Err(self.error(
                &pair,
                format!("this value does not fit {}", self.unit.types.describe(ty)),
            ));
        };
        Ok(Operand { ty, value })
    }

    /// `None` if it is no `ty`.
    fn value(&mut self, pair: &Pair<'t>, ty: Ty) -> Result<Option<Value>, Diagnostic> {
        let text = pair.as_str();
        let types = &self.unit.types;
        Ok(match (pair.as_rule(), types.definition(ty)) {
            (Rule::local, _) => Some(Value::Local(self.locals.mention(self.name(&text[1..])?))),
            (Rule::global, _) => Some(Value::Global(self.global(pair)?)),
            // Such a constant is refused where it is used, whatever its value.
            (_, Some(Definition::Unsupported(_))) => Some(Value::Undefined),
            (Rule::number, Some(&Definition::WideInt { width, .. })) => wide_number(text, width),
            (Rule::splat, Some(Definition::WideInt { .. })) => {
                let [lane] = children(pair.clone());
                match self.typed(lane)?.value {
                    wide @ Value::Wide { .. } => Some(wide),
                    _ => None,
                }
            }
            (Rule::number, _) => number(text, ty).map(Value::Splat),
            (Rule::literal, _) => literal(text, ty),
            (Rule::bytes, definition) => {
                let bytes = unquoted(&text[1..]);
                let expected = Definition::Array {
                    element: Ty::Number(Shape::BYTE),
                    length: bytes.len() as u32,
                };
                if definition == Some(&expected) {
                    Some(Value::Bytes(bytes.into()))
                } else {
                    None
                }
            }
            (Rule::expression, _) => {
                Some(Value::Expression(Box::new(self.expression(pair.clone())?)))
            }
            (rule, _) => {
                let mut parts = Vec::new();
                for part in pair.clone().into_inner() {
                    parts.push(self.typed(part)?);
                }
                composite(&self.unit.types, ty, parts, rule == Rule::splat)
            }
        })
    }

    /// `align 4`
    pub(super) fn align(&self, pair: Pair<'t>) -> Result<u32, Diagnostic> {
        let [number] = children(pair);
        let align = self.integer(&number)?;
        if !align.is_power_of_two() {
            return Err(self.error(&number, "an alignment must be a power of two"));
        }
        Ok(align)
    }

    pub(super) fn attachment(&mut self, pair: Pair<'t>) -> Result<Attachment, Diagnostic> {
        let [name, node] = children(pair);
        Ok(Attachment {
            name: Text::new(self.context, &name.as_str()[1..]),
            node: self.metadata(node)?,
        })
    }

    pub(super) fn metadata(&mut self, pair: Pair<'t>) -> Result<Metadata, Diagnostic> {
        Ok(match pair.as_rule() {
            Rule::reference => Metadata::Reference(Text::new(self.context, &pair.as_str()[1..])),
            Rule::tuple => {
                let mut items = Vec::new();
                for item in pair.into_inner() {
                    items.push(with_stack(|| self.metadata(item))?);
                }
                Metadata::Tuple(items)
            }
            Rule::typed => match (child(&pair, Rule::number), child(&pair, Rule::global)) {
                (Some(number), _) => number
                    .as_str()
                    .parse()
                    .map_or(Metadata::Other, Metadata::Number),
                (_, Some(global)) => Metadata::Global(self.global(&global)?),
                _ => Metadata::Other,
            },
            _ => Metadata::Other,
        })
    }
}

/// The constant that has `parts`, if they fit `ty`. The one part of a splat is in every lane.
fn composite(types: &Types, ty: Ty, mut parts: Vec<Operand>, is_splat: bool) -> Option<Value> {
    if let Some(shape) = ty.whole_shape()
        && parts.len() == 1
    {
        let only = parts.remove(0);
        let fills_every_lane = shape.lanes == 1
            || is_splat && matches!(only.value, Value::Splat(_) | Value::Undefined);
        let fits = fills_every_lane && only.ty == Ty::Number(shape.lane());
        return if fits { Some(only.value) } else { None };
    }
    let is_composite = types.elements(ty).is_some()
        || matches!(types.definition(ty), Some(Definition::Struct { .. }));
    let has_more_parts = types.part(ty, parts.len() as u64).is_some();
    if is_splat || !is_composite || has_more_parts {
        return None;
    }
    for (index, part) in parts.iter().enumerate() {
        if types.part(ty, index as u64) != Some(part.ty) {
            return None;
        }
    }
    if parts.is_empty() {
        Some(Value::Null)
    } else {
        Some(Value::Parts(parts.into()))
    }
}

fn literal(word: &str, ty: Ty) -> Option<Value> {
    match (word, ty) {
        (_, Ty::Void) => None,
        ("undef" | "poison", _) => Some(Value::Undefined),
        ("true" | "false", Ty::Number(Shape::BOOL)) => Some(Value::Splat((word == "true").into())),
        ("zeroinitializer", Ty::Number(_) | Ty::Split(_)) => Some(Value::Splat(0)),
        ("zeroinitializer", _) | ("null", Ty::Pointer(_)) => Some(Value::Null),
        _ => None,
    }
}

fn wide_number(written: &str, width: u32) -> Option<Value> {
    let bits = match written.parse::<i128>() {
        Ok(signed) => signed.cast_unsigned(),
        Err(_) => written.parse::<u128>().ok()?,
    };
    let bits = bits & (u128::MAX >> (128 - width));
    Some(Value::Wide {
        low: bits as u64,
        high: (bits >> 64) as u64,
    })
}

/// The bits of the number `written`.
fn number(written: &str, ty: Ty) -> Option<u64> {
    let shape = ty.shape()?;
    let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok();
    match (shape.scalar, written.split_once("0x")) {
        _ if shape.lanes != 1 => None,
        (Scalar::Int(_), Some(("u", digits))) => Some(hexadecimal(digits)? & shape.mask()),
        (Scalar::Int(_), _) => Some(written.parse::<i128>().ok()? as u64 & shape.mask()),
        (Scalar::Float(16), Some(("", digits))) if digits.starts_with('H') => {
            hexadecimal(&digits[1..]).filter(|&bits| bits <= shape.mask())
        }
        // Any other float is written as the `double` that has its value.
        (Scalar::Float(width), Some(("", digits))) => {
            narrowed(f64::from_bits(hexadecimal(digits)?), width)
        }
        (Scalar::Float(width), _) => narrowed(written.parse().ok()?, width),
    }
}

/// The bits of `value` as a float of `width` bits.
fn narrowed(value: f64, width: u32) -> Option<u64> {
    if width == 64 {
        return Some(value.to_bits());
    }
    if !value.is_finite() {
        return Some(narrowed_nan_or_infinity(value, width));
    }
    if width == 32 {
        return Some((value as f32).to_bits().into());
    }
    let digits = format!("{:e}", value.abs());
    Some(
        FloatKind::F16
            .from_decimal(value.is_sign_negative(), &digits)?
            .low_word(),
    )
}

/// A NaN keeps the top of its payload, and stays a NaN if that is zero.
fn narrowed_nan_or_infinity(value: f64, width: u32) -> u64 {
    let fraction_width = if width == 16 { 10 } else { 23 };
    let sign = u64::from(value.is_sign_negative()) << (width - 1);
    let exponent = (1 << (width - 1)) - (1 << fraction_width);
    let payload = (value.to_bits() << 12) >> (64 - fraction_width);
    sign | exponent | payload.max(value.is_nan().into())
}
