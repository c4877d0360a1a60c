//! Constants and undefined values.
//!
//! A binary declares each once, outside its functions. Here one stands wherever it is used.

use super::debug_attrs::{has_only, has_only_debug_attrs};
use crate::attributes::{ConstantValue, NAME, TypedConstant};
use crate::constraints::VALUE;
use crate::types::check_value;
use crate::types::{self, is_scalar};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{
    Attr, Builder, Context, Diagnostic, Elements, IntBits, Location, NewOp, Op, Type, TypeKind,
    ValueId,
};

/// On a constant of zeros: it is an `OpConstantNull`. MLIR has no op for that, but keeps an attribute.
const NULL: &str = "null";
const VALUE_NAME: &str = Constant::VALUE_KEY.name();

koine_ir::ops! {
    /// A constant: a number, `dense<...>`, or an array of the values of its constituents.
    ///
    /// With the attribute `null` it is an `OpConstantNull`. One that has decorations stands outside
    /// functions, with a `sym_name`.
    pub Constant = "spirv.Constant"() -> (constant: VALUE) {
        properties(value: Attr),
        traits(CONSTANT),
        effects(PURE),
        syntax(parse, print),
        fits_mlir_syntax(has_only_debug_attrs),
        result_name(suggest_name),
        verify_types(verify),
    }

    /// `OpConstantNull` of a type that is not a scalar or a vector.
    pub ConstantNull = "spirv.ConstantNull"() -> (constant: VALUE) {
        effects(PURE),
        format("attr-dict `:` type($constant)"),
    }

    /// A composite constant that has one value in every place.
    pub ConstantReplicate = "spirv.EXT.ConstantCompositeReplicate"() -> (constant: VALUE) {
        properties(value: Attr),
        effects(PURE),
        format("` ` `[` $value `]` `:` type($constant) attr-dict"),
        verify_types(|op| {
            let constant = Constant::stood_for_by(*op).ok_or_else(|| op.error("needs a composite type"))?;
            check_value(op.context(), constant.value, constant.ty).map_err(|mistake| op.error(mistake))
        }),
    }

    /// A value that may be anything.
    pub Undef = "spirv.Undef"() -> (result: VALUE) {
        effects(PURE),
        format("attr-dict `:` type($result)"),
    }
}

impl Constant<'_> {
    /// Inserts whichever of the constant ops stands for `constant`.
    pub fn materialize(builder: &mut Builder<'_>, constant: TypedConstant) -> ValueId {
        builder.insert_value(&mut Self::start(
            builder.context(),
            constant,
            builder.location(),
        ))
    }

    pub(crate) fn start(
        context: &Context,
        TypedConstant { value, ty, names }: TypedConstant,
        location: Location,
    ) -> NewOp<'_> {
        let kind = ConstantValue::of(context, value);
        let zero = if kind == Some(ConstantValue::Null) {
            zero(context, ty)
        } else {
            None
        };
        let (def, value) = match kind {
            Some(ConstantValue::Null) if zero.is_none() => (ConstantNull::DEF, None),
            Some(ConstantValue::Undef) => (Undef::DEF, None),
            Some(ConstantValue::Replicated(value)) => (ConstantReplicate::DEF, Some(value)),
            _ => (Self::DEF, zero.or(Some(value))),
        };
        let mut op = NewOp::new(context, def, location);
        op.result(ty)
            .attr(VALUE_NAME, value)
            .attr(NULL, zero.map(|_| Attr::UNIT))
            .attr(NAME, names);
        op
    }

    /// The constant that `op` stands for, if it is one of the constant ops.
    pub fn stood_for_by(op: Op<'_>) -> Option<TypedConstant> {
        let context = op.context();
        let def = op.def()?;
        let ty = op.results().types().next()?;
        if def == Self::DEF
            && let [only] = op.attrs()
            && op.other_attrs().next().is_none()
        {
            return Some(TypedConstant {
                value: only.value,
                ty,
                names: None,
            });
        }
        let value = match op.attr(VALUE_NAME) {
            Some(value) if def == Self::DEF && op.attr(NULL).is_none() => value,
            Some(value) if def == ConstantReplicate::DEF => replicated(context, value, ty)?,
            _ if def == Self::DEF || def == ConstantNull::DEF => ConstantValue::null(context),
            _ if def == Undef::DEF => ConstantValue::undef(context),
            _ => return None,
        };
        Some(TypedConstant {
            value,
            ty,
            names: op.attr(NAME),
        })
    }

    /// Whether `op`, one of the constant ops, says more than [`stood_for_by`](Self::stood_for_by) gives.
    pub(crate) fn has_decorations(op: Op<'_>) -> bool {
        !has_only(op, &[NULL])
    }

    /// The attributes that are neither names nor decorations.
    pub(crate) const OWN_ATTRS: [&'static str; 2] = [NULL, koine_ir::definition::SYMBOL_NAME];
}

/// MLIR lets the value be that of a constituent at any depth, and replicates it at every level.
fn replicated(context: &Context, value: Attr, ty: Type) -> Option<Attr> {
    let mut part = types::constituent(context, ty, 0)?;
    let mut levels = 1;
    for depth in 1..=koine_ir::limits::DATA_DEPTH {
        if check_value(context, value, part).is_ok() {
            levels = depth;
            break;
        }
        let Some(inner) = types::constituent(context, part, 0) else {
            break;
        };
        part = inner;
    }
    let mut whole = value;
    for _ in 0..levels {
        whole = ConstantValue::replicated(context, whole);
    }
    Some(whole)
}

/// The value of a scalar or a vector of zeros.
pub(crate) fn zero(context: &Context, ty: Type) -> Option<Attr> {
    if is_scalar(context, ty) {
        return Some(Attr::number(context, ty, IntBits::default()));
    }
    let (_, element) = ty.as_vector(context)?;
    let zeros = Elements::new(context, element, [IntBits::default()])?;
    Some(Attr::dense(context, ty, zeros))
}

fn verify(op: Constant<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let ty = op.constant().ty();
    op.require(
        op.attr(NULL).is_none() || zero(context, ty) == Some(op.value()),
        "is marked `null`, so it must be a scalar or vector of zeros",
    )?;
    op.require(
        op.value().as_symbol(context).is_none(),
        "cannot be a symbol; use `spirv.mlir.referenceof`",
    )?;
    check_value(context, op.value(), ty).map_err(|mistake| op.error(mistake))
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let value = parser.attribute()?;
    let own_type = value
        .ty(context)
        .filter(|ty| !matches!(ty.kind(context), TypeKind::Tensor { .. }));
    let ty = match own_type {
        Some(ty) if !parser.at(":") => ty,
        _ => {
            parser.expect(":")?;
            parser.ty()?
        }
    };
    parser.attr_dict(op.attr(VALUE_NAME, value).result(ty))
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let ty = op.result(0).ty();
    let Some(value) = Constant::VALUE_KEY.read(op) else {
        return;
    };
    printer.text(" ").attr_or_alias(value);
    if value.ty(op.context()) != Some(ty) {
        printer.text(" : ").ty(ty);
    }
    printer.attr_dict(op, &[VALUE_NAME]);
}

/// MLIR's names: `true`, `cst-5_i32`, `cst_f32`, `cst_vec_2xf32`, or `cst`.
fn suggest_name(op: Op<'_>, name: &mut String) {
    let context = op.context();
    let ty = op.result(0).ty();
    let value = op.attr(VALUE_NAME).unwrap_or(Attr::UNIT);
    if let Some(truth) = value.as_bool() {
        return name.push_str(if truth { "true" } else { "false" });
    }
    name.push_str("cst");
    if let Some(number) = value.as_int(context) {
        push_number(name, "", number);
    }
    let scalar = match ty.as_vector(context) {
        Some((length, element)) => {
            push_number(name, "_vec_", length.into());
            name.push('x');
            Some(element)
        }
        None if is_scalar(context, ty) => {
            name.push('_');
            Some(ty)
        }
        None => None,
    };
    match scalar.map(|scalar| scalar.kind(context)) {
        Some(TypeKind::Float(kind)) => name.push_str(kind.name()),
        Some(&TypeKind::Integer { width, signedness }) => {
            push_number(name, signedness.prefix(), width.into())
        }
        _ => {}
    }
}

fn push_number(name: &mut String, prefix: &str, number: i128) {
    name.push_str(prefix);
    let mut digits = itoa::Buffer::new();
    name.push_str(match i32::try_from(number) {
        Ok(small) => digits.format(small),
        Err(_) => digits.format(number),
    });
}
