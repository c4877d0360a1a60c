//! Constants, and the symbols that have a value.

use super::{Instruction, computation};
use crate::lift::constants;
use crate::lift::function::emit::{Data, Emitter};
use crate::lift::function::values::Values;
use crate::lift::function::values::composites::compose;
use crate::lift::overrides::override_type;
use crate::lift::refusal::lacks_declaration;
use crate::lift::types::shape_of;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Op, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::{Kind, Opcode};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::{
    Constant, SpecConstant, SpecConstantComposite, SpecConstantOp, SpecConstantReplicate,
    symbol_type,
};

/// What a reference stands for, and its type in the source.
pub(super) struct Referent {
    pub(super) data: Data,
    pub(super) ty: Type,
}

/// Follows a [reference](koine_spirv::attributes#references).
pub(super) fn reference(
    out: &mut Emitter,
    values: &mut Values,
    reference: Attr,
) -> Result<Referent, Diagnostic> {
    if let Some(name) = reference.as_symbol(out.context) {
        return symbol(out, values, name);
    }
    let typed = out.expect(
        TypedConstant::of(out.context, reference),
        "an operand is no value",
    )?;
    Ok(Referent {
        data: constant(out, values, typed.value, typed.ty)?,
        ty: typed.ty,
    })
}

/// `ty` is the type of `value` in the source.
pub(crate) fn constant(
    out: &mut Emitter,
    values: &mut Values,
    value: Attr,
    ty: Type,
) -> Result<Data, Diagnostic> {
    let lifted = values
        .constants
        .lift(out.types, value, ty)
        .map_err(|why| out.error(why))?;
    if let Some(plain) = lifted {
        return Ok(Data::Constant(plain, out.lift_type(ty)?));
    }
    if let Some(name) = value.as_symbol(out.context) {
        return Ok(symbol(out, values, name)?.data);
    }
    if let Some(ConstantValue::Typed(inner)) = ConstantValue::of(out.context, value) {
        return with_stack(|| constant(out, values, inner.value, ty));
    }
    let mut parts = Vec::new();
    for part in constants::parts(out.types, value, ty).map_err(|why| out.error(why))? {
        let data = with_stack(|| constant(out, values, part.value, part.ty))?;
        parts.push(out.materialize(data)?);
        out.check_budget()?;
    }
    Ok(Data::Value(compose(out, ty, &parts)?))
}

/// An override is read at each use. Any other symbol is built once, in the prelude.
pub(super) fn symbol(
    out: &mut Emitter,
    values: &mut Values,
    name: Text,
) -> Result<Referent, Diagnostic> {
    let symbol = out.expect(out.surroundings.symbols.get(name), "it refers to no symbol")?;
    if let Some(ty) = override_type(symbol) {
        let name = out.surroundings.overrides.name(name);
        return Ok(Referent {
            data: Data::Override(name, out.lift_type(ty)?),
            ty,
        });
    }
    let ty = symbol_type(symbol).unwrap_or(Type::NONE);
    if let Some(&data) = values.symbols.get(&name) {
        return Ok(Referent { data, ty });
    }
    // A symbol that depends on itself finds this.
    values.symbols.insert(name, Data::Missing);
    let here = out.builder.point();
    out.builder.at(out.scopes.prelude());
    let mut data = with_stack(|| evaluate(out, values, symbol))?;
    // It may be large, so it is written once.
    if matches!(data, Data::Constant(..)) && shape_of(out.context, ty).is_none() {
        data = Data::Value(out.materialize(data)?);
    }
    out.builder.at(here);
    values.symbols.insert(name, data);
    Ok(Referent { data, ty })
}

/// Builds the value of `symbol`, or the default of a plain spec constant.
pub(crate) fn evaluate<'a>(
    out: &mut Emitter<'a, '_>,
    values: &mut Values,
    symbol: Op<'a>,
) -> Result<Data, Diagnostic> {
    if let Some(typed) = Constant::stood_for_by(symbol) {
        constant(out, values, typed.value, typed.ty)
    } else if let Some(plain) = SpecConstant::of(symbol) {
        Ok(reference(out, values, plain.default_value())?.data)
    } else if let Some(composite) = SpecConstantComposite::of(symbol) {
        let value = Attr::array(out.context, composite.constituents());
        constant(out, values, value, composite.r#type())
    } else if let Some(replicated) = SpecConstantReplicate::of(symbol) {
        let value = ConstantValue::replicated(out.context, replicated.constituent());
        constant(out, values, value, replicated.r#type())
    } else if let Some(source) = SpecConstantOp::of(symbol) {
        expression(out, values, source)
    } else {
        Err(symbol.error(lacks_declaration(symbol, values.decoder.opcode(symbol))))
    }
}

/// Lifts the instruction inside an `OpSpecConstantOp`.
fn expression<'a>(
    out: &mut Emitter<'a, '_>,
    values: &mut Values,
    source: SpecConstantOp<'a>,
) -> Result<Data, Diagnostic> {
    let context = out.context;
    let opcode = out.expect(
        Opcode::named(source.opcode().as_str(context)),
        "it has no opcode",
    )?;
    let rows = opcode.operands();
    let mut operands = Vec::new();
    for (index, attr) in source.constituents().into_iter().enumerate() {
        // The last row stands for all further operands.
        let row = rows.get(index).or(rows.last());
        if row.is_some_and(|row| matches!(row.kind, Kind::Integer)) {
            operands.push(Operand::Literal(attr.as_int(context).unwrap_or(0) as u32));
        } else {
            operands.push(Operand::Reference(attr));
        }
    }
    let mut inst = Instruction {
        op: *source,
        opcode,
        ty: source.r#type(),
        operands,
        values,
    };
    let user = std::mem::replace(&mut out.source, *source);
    let value = computation(out, &mut inst)?;
    out.source = user;
    Ok(Data::Value(value))
}
