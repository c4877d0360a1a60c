//! Arguments and results as JSON: numbers, truth values, and nested arrays of those.

use super::datum::{defined, unsupported};
use super::memory::{Element, Origin};
use super::text::{Brackets, nested};
use super::{Array, Datum, Fault, Machine, MemRef, Point};
use crate::common::{Container, Layout, Shaped, element_type};
use crate::scalar::{Complex, Float, Int, Scalar, ScalarType};
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Diagnostic, FloatKind, Signedness, Type};
use serde_json::Value as Json;
use std::cell::Cell;
use std::rc::Rc;

impl Machine<'_> {
    /// Calls a function, and gives its results as one JSON array, if it has any.
    ///
    /// A vector, tensor or memref is nested arrays, and a complex number is a pair. A float that is not
    /// finite is `"nan"`, `"inf"` or `"-inf"`.
    pub fn call_with_json(
        &mut self,
        name: &str,
        arguments: &[Json],
    ) -> Result<Option<String>, Diagnostic> {
        let context = self.context();
        let function = self.function(name)?;
        let (inputs, outputs) = signature(function).unwrap_or_default();
        function.require(
            arguments.len() == inputs.len(),
            format_args!("takes {} arguments, not {}", inputs.len(), arguments.len()),
        )?;
        let mut data = Vec::new();
        for (argument, &ty) in arguments.iter().zip(inputs) {
            data.push(read(context, argument, ty).map_err(|fault| fault.at(function))?);
        }
        let mut results = Vec::new();
        for (result, &ty) in self.call(name, data)?.iter().zip(outputs) {
            results.push(write(context, result, ty).map_err(|fault| fault.at(function))?);
        }
        Ok(if results.is_empty() {
            None
        } else {
            Some(format!("[{}]", results.join(",")))
        })
    }
}

fn read(context: &Context, json: &Json, ty: Type) -> Result<Datum, Fault> {
    let shaped = Shaped::of(context, ty);
    let element = shaped.map_or(ty, |shaped| shaped.element);
    let lane = ScalarType::of(context, element).ok_or_else(|| unsupported(context, ty))?;
    let wrong = || {
        Fault::from(format!(
            "needs a `{}` where it is given `{json}`",
            ty.display(context)
        ))
    };
    let Some(shaped) = shaped else {
        return Ok(read_number(json, lane).ok_or_else(wrong)?.into());
    };
    let shape = shape_of(json, &shaped, lane).ok_or_else(wrong)?;
    if !has_shape(json, &shape) {
        return Err(wrong());
    }
    let array = Array::generate(&shape, |point| {
        let mut item = json;
        for &index in point {
            item = &item[index as usize];
        }
        read_number(item, lane).ok_or_else(wrong)
    })?;
    if shaped.container == Container::MemRef {
        return Ok(memref_holding(context, &shaped, &array)?.into());
    }
    Ok(array.into())
}

/// A memref with the offset and the strides that `ty` gives. Any others are chosen so that no elements meet.
fn memref_holding(context: &Context, ty: &Shaped<'_>, array: &Array) -> Result<MemRef, Fault> {
    let (Some(_), Some(layout)) = (ty.layout, Layout::of(context, ty)) else {
        return MemRef::holding(context, ty.element, array);
    };
    let sizes = Point::from(array.shape());
    // How many elements the dimensions so far cover, and how many of those lie before the first.
    let mut covered: i64 = 1;
    let mut before: i64 = 0;
    for (&size, stride) in sizes.iter().zip(&layout.strides) {
        let reach = stride.unwrap_or(0).saturating_mul((size - 1).max(0));
        covered = covered.saturating_add(reach.saturating_abs());
        before = before.saturating_sub(reach.min(0));
    }
    let mut strides = Point::new();
    for (&size, stride) in sizes.iter().zip(&layout.strides).rev() {
        strides.push(stride.unwrap_or(covered));
        if stride.is_none() {
            covered = covered.saturating_mul(size);
        }
    }
    strides.reverse();
    let memref = MemRef::allocate(
        Element::of(context, ty.element)?,
        layout.offset.unwrap_or(before),
        sizes,
        strides,
        Origin::Heap,
        Rc::new(Cell::new(true)),
    )?;
    memref.fill_from(array)?;
    Ok(memref)
}

/// The shape of the first rows of `json`, if the type allows it.
fn shape_of(mut json: &Json, ty: &Shaped<'_>, lane: ScalarType) -> Option<Point> {
    let mut shape = Point::new();
    while let Some(row) = json.as_array() {
        shape.push(row.len() as i64);
        json = row.first().unwrap_or(&Json::Null);
    }
    if json.is_null() {
        shape.extend((shape.len()..ty.rank()).map(|dimension| ty.size(dimension).unwrap_or(0)));
    } else if let ScalarType::Complex(_) = lane {
        shape.pop()?;
    }
    let fits = |dimension| {
        ty.size(dimension)
            .is_none_or(|size| size == shape[dimension])
    };
    if ty.is_ranked && (shape.len() != ty.rank() || !(0..shape.len()).all(fits)) {
        return None;
    }
    Some(shape)
}

fn has_shape(json: &Json, shape: &[i64]) -> bool {
    let Some((&size, inner)) = shape.split_first() else {
        return true;
    };
    let Some(row) = json.as_array() else {
        return false;
    };
    row.len() as i64 == size && row.iter().all(|item| has_shape(item, inner))
}

fn read_number(json: &Json, ty: ScalarType) -> Option<Scalar> {
    match ty {
        ScalarType::Int(1) if json.is_boolean() => Some(json.as_bool()?.into()),
        ScalarType::Int(width) => {
            let value = json.as_number()?.as_i128()?;
            let fits = value >= -(1 << (width - 1)) && value < 1 << width;
            if fits {
                Some(Scalar::Int(Int::new(value as i64, width)))
            } else {
                None
            }
        }
        ScalarType::Float(kind) => Some(Scalar::Float(read_float(json, kind)?)),
        ScalarType::Complex(kind) => {
            let [real, imaginary] = &json.as_array()?[..] else {
                return None;
            };
            Some(Scalar::Complex(Complex::of_parts(
                read_float(real, kind)?,
                read_float(imaginary, kind)?,
            )))
        }
    }
}

fn read_float(json: &Json, kind: FloatKind) -> Option<Float> {
    let value = match json.as_str() {
        Some(word @ ("nan" | "inf" | "-inf")) => word.parse().ok()?,
        _ => json.as_f64()?,
    };
    Some(Float::from_bits(kind.encode(value)?, kind))
}

fn write(context: &Context, datum: &Datum, ty: Type) -> Result<String, Fault> {
    let element = element_type(context, ty);
    let is_unsigned = matches!(element.as_integer(context), Some((_, Signedness::Unsigned)));
    if !matches!(datum, Datum::Scalar(_) | Datum::Array(_) | Datum::MemRef(_)) {
        return Err(format!("gives a `{}`, which JSON cannot hold", ty.display(context)).into());
    }
    let array = datum.contents()?;
    if array.shape().is_empty() {
        return write_number(array.elements()[0], is_unsigned);
    }
    let brackets = Brackets {
        open: "[",
        close: "]",
        between: &|_| ",".into(),
    };
    let text = match array.shape().iter().position(|&size| size == 0) {
        Some(0) => b"[]".to_vec(),
        // The dimensions before an empty one still have their rows.
        Some(empty) => {
            let rows = Array::filled(&array.shape()[..empty], Scalar::Unwritten)?;
            nested(&rows, &brackets, |_| Ok(b"[]".to_vec()))?
        }
        None => nested(&array, &brackets, |element| {
            Ok(write_number(element, is_unsigned)?.into_bytes())
        })?,
    };
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn write_number(number: Scalar, is_unsigned: bool) -> Result<String, Fault> {
    Ok(match defined(number)? {
        Scalar::Int(truth) if truth.width() == 1 => (truth.unsigned() == 1).to_string(),
        Scalar::Float(float) => write_float(float),
        Scalar::Complex(z) => format!("[{},{}]", write_float(z.real()), write_float(z.imaginary())),
        integer => super::text::number(integer, is_unsigned)?,
    })
}

/// The fewest digits that read back the same.
fn write_float(float: Float) -> String {
    match float.value() {
        value if value.is_nan() => "\"nan\"".into(),
        value if value.is_infinite() => format!("\"{value}\""),
        value if float.kind() == FloatKind::F64 => format!("{value:?}"),
        value => format!("{:?}", value as f32),
    }
}
