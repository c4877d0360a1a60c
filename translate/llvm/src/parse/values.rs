//! Operands, constants and metadata.

use super::{Pair, Parsed, Reader, Rule, child, children, unquoted};
use crate::tree::{Metadata, Operand, Value};
use crate::types::{Definition, Scalar, Shape, Ty};
use koine_ir::limits::with_stack;
use koine_ir::{FloatKind, Text};

impl<'t> Reader<'_, 't> {
    /// A type, any attributes, and a value.
    pub(super) fn typed(&mut self, pair: Pair<'t>) -> Parsed<Operand> {
        let value = pair
            .clone()
            .into_inner()
            .next_back()
            .expect("the grammar asks for a value");
        let [ty] = children(pair);
        let ty = self.ty(ty)?;
        self.operand(value, ty)
    }

    pub(super) fn operand(&mut self, pair: Pair<'t>, ty: Ty) -> Parsed<Operand> {
        let definition = self.unit.types.definition(ty);
        let wide = if let Some(&Definition::WideInt { width, .. }) = definition {
            Some(width)
        } else {
            None
        };
        // Such a constant is refused where it is used, whatever its value.
        let is_unsupported = matches!(definition, Some(Definition::Unsupported(_)));
        let value = match pair.as_rule() {
            Rule::local => Some(Value::Local(
                self.locals.mention(self.name(&pair.as_str()[1..])?),
            )),
            Rule::global => Some(Value::Global(self.global(&pair)?)),
            _ if is_unsupported => Some(Value::Undefined),
            Rule::number if wide.is_some() => {
                wide.and_then(|width| wide_number(pair.as_str(), width))
            }
            Rule::splat if wide.is_some() => {
                let [lane] = children(pair.clone());
                Some(with_stack(|| self.typed(lane))?.value)
                    .filter(|value| matches!(value, Value::Wide(_)))
            }
            Rule::number => ty
                .shape()
                .and_then(|shape| number(pair.as_str(), shape))
                .map(Value::Splat),
            Rule::literal => literal(pair.as_str(), ty),
            Rule::bytes => {
                let bytes = unquoted(&pair.as_str()[1..]);
                let expected = Definition::Array {
                    element: Ty::Number(Shape::BYTE),
                    length: bytes.len() as u32,
                };
                (self.unit.types.definition(ty) == Some(&expected))
                    .then(|| Value::Bytes(bytes.into()))
            }
            Rule::expression => Some(Value::Expression(Box::new(with_stack(|| {
                self.expression(pair.clone())
            })?))),
            _ => with_stack(|| self.parts(pair.clone(), ty))?,
        };
        let mismatch = || {
            self.error(
                &pair,
                format!("this value does not fit {}", self.unit.types.describe(ty)),
            )
        };
        Ok(Operand {
            ty,
            value: value.ok_or_else(mismatch)?,
        })
    }

    fn parts(&mut self, pair: Pair<'t>, ty: Ty) -> Parsed<Option<Value>> {
        let is_splat = pair.as_rule() == Rule::splat;
        let mut parts = pair
            .into_inner()
            .map(|part| self.typed(part))
            .collect::<Parsed<Vec<_>>>()?;
        if let (Some(shape), [only]) = (ty.whole_shape(), parts.as_slice()) {
            let fills_every_lane = shape.lanes == 1
                || is_splat && matches!(only.value, Value::Splat(_) | Value::Undefined);
            let fits = fills_every_lane && only.ty == Ty::Number(shape.lane());
            return Ok(parts.pop().filter(|_| fits).map(|only| only.value));
        }
        let types = &self.unit.types;
        let is_composite = types.elements(ty).is_some()
            || matches!(types.definition(ty), Some(Definition::Struct { .. }));
        let fits = (0..)
            .zip(&parts)
            .all(|(index, part)| types.part(ty, index) == Some(part.ty))
            && types.part(ty, parts.len() as u64).is_none();
        let value = if parts.is_empty() {
            Value::Null
        } else {
            Value::Parts(parts.into())
        };
        Ok((is_composite && fits && !is_splat).then_some(value))
    }

    /// `align 4`
    pub(super) fn align(&self, pair: Pair<'t>) -> Parsed<u32> {
        let [number] = children(pair);
        let align = Some(self.integer(&number)?).filter(|align| align.is_power_of_two());
        align.ok_or_else(|| self.error(&number, "an alignment must be a power of two"))
    }

    /// `!name !node`
    pub(super) fn attachment(&mut self, pair: Pair<'t>) -> Parsed<(Text, Metadata)> {
        let [name, node] = children(pair);
        Ok((
            Text::new(self.context, &name.as_str()[1..]),
            self.metadata(node)?,
        ))
    }

    pub(super) fn metadata(&mut self, pair: Pair<'t>) -> Parsed<Metadata> {
        Ok(match pair.as_rule() {
            Rule::reference => Metadata::Reference(Text::new(self.context, &pair.as_str()[1..])),
            Rule::tuple => Metadata::Tuple(with_stack(|| {
                pair.into_inner()
                    .map(|item| self.metadata(item))
                    .collect::<Parsed<_>>()
            })?),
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
    let bits = written
        .parse()
        .map(i128::cast_unsigned)
        .or_else(|_| written.parse())
        .ok()?
        & u128::MAX >> (128 - width);
    Some(Value::Wide([bits as u64, (bits >> 64) as u64]))
}

/// The bits of the number `written`.
fn number(written: &str, shape: Shape) -> Option<u64> {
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

fn narrowed(value: f64, width: u32) -> Option<u64> {
    let bits = value.to_bits();
    let fraction_width = if width == 16 { 10 } else { 23 };
    match width {
        64 => Some(bits),
        _ if !value.is_finite() => {
            let exponent = (1 << (width - 1)) - (1 << fraction_width);
            let payload = (bits << 12 >> (64 - fraction_width)).max(value.is_nan().into());
            Some(bits >> 63 << (width - 1) | exponent | payload)
        }
        32 => Some((value as f32).to_bits().into()),
        _ => Some(
            FloatKind::F16
                .from_decimal(value.is_sign_negative(), &format!("{:e}", value.abs()))?
                .low_word(),
        ),
    }
}
