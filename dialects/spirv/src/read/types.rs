//! Reads types.

use super::globals::{Resolver, is_plain_symbol};
use super::notes::{Notes, names_in};
use crate::attributes::{COPY, ConstantValue, FORWARD_POINTER, TypedConstant};
use crate::binary::{Fault, Inst, Note};
use crate::grammar::{CooperativeMatrixUse, FPEncoding, Scope, StorageClass, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::names::Automatic;
use crate::ops::Decorate;
use crate::types::{
    self, Array, CooperativeMatrix, Image, Matrix, Member, Pointer, RuntimeArray, SampledImage,
    Struct, Tensor,
};
use crate::word::{attr_word, word_attr};
use koine_ir::definition::{DataDef, ParamKind};
use koine_ir::limits::DATA_DEPTH;
use koine_ir::syntax::is_bare_identifier;
use koine_ir::{Attr, Context, FloatKind, NewOp, Param, Signedness, Text, TooLarge, Type};
use rustc_hash::FxHashSet;

/// The widest integer that MLIR has.
const MAX_WIDTH: u32 = (1 << 24) - 1;
/// More dimensions than any tensor has. A greater rank stays a reference, which takes no space.
const MAX_RANK: u32 = 64;
/// It leaves room for what holds the cycle.
const MAX_CYCLE_DEPTH: u32 = DATA_DEPTH - 8;

impl<'a> Resolver<'a> {
    pub(super) fn read_type(&mut self, inst: Inst<'a>) -> Result<Type, Fault> {
        if inst.opcode == op::TypeStruct {
            return self.read_struct(inst);
        }
        let context = self.context;
        let operands = self.operands(inst, inst.opcode, inst.operands)?;
        let is_repeatable = !inst.opcode.is_unique_type();
        let decorations = if is_repeatable {
            self.notes(inst.id)?.to_dictionary(context, false)
        } else {
            Attr::EMPTY_DICTIONARY
        };
        let ty = own_type(context, inst, &operands, decorations)
            .or_else(|| regular_type(context, inst, &operands, decorations));
        let ty = ty.ok_or_else(|| inst.fault("these operands make no type"))?;
        if let Some((def, params)) = ty.as_dialect(context) {
            def.check(context, params)
                .map_err(|mistake| inst.fault(mistake))?;
        }
        if !is_repeatable {
            self.decorate_unique_type(inst, ty)?;
        }
        // `OpCopyLogical` needs two different types, so arrays that look the same must not become one.
        match Array::of(context, ty)
            .filter(|_| self.index.has_copy_logical && !self.is_resolved(inst.id))
        {
            Some(array) if self.count_copy(ty) != 0 => {
                let copy = word_attr(context, self.copies[&ty]);
                Ok(Array {
                    decorations: decorations.with_entry(context, COPY, Some(copy)),
                    ..array
                }
                .to_type(context))
            }
            _ => Ok(ty),
        }
    }

    /// Notes each forward pointer that the writer would not declare by itself.
    pub(super) fn keep_forward_pointers(&mut self, cyclic_types: &FxHashSet<u32>) {
        let mut kept = FxHashSet::default();
        for &id in &self.index.forward_pointers {
            let Some(ty) = self.globals.type_if_used(id) else {
                continue;
            };
            if !cyclic_types.contains(&id)
                && !types::is_buffer_reference(self.context, ty)
                && kept.insert(ty)
            {
                let mut op = NewOp::new(self.context, Decorate::DEF, self.globals.location_of(id));
                op.attr("target", Attr::of_type(self.context, ty))
                    .attr(FORWARD_POINTER, Attr::UNIT);
                self.append(&mut op);
            }
        }
    }

    /// Ids that give the same type become one, which is sound only if they are decorated alike.
    fn decorate_unique_type(&mut self, inst: Inst<'a>, ty: Type) -> Result<(), Fault> {
        let decorations = self.notes(inst.id)?.decorations;
        if *self.type_decorations.entry(ty).or_insert(decorations) != decorations {
            return Err(inst.fault("the same type is also declared with other decorations"));
        }
        self.decorate_apart(inst, Attr::of_type(self.context, ty))
    }

    /// How many ids have had `ty` before.
    fn count_copy(&mut self, ty: Type) -> u32 {
        *self
            .copies
            .entry(ty)
            .and_modify(|count| *count += 1)
            .or_insert(0)
    }

    fn own_notes(&self, id: u32) -> impl Iterator<Item = &'a Note<'a>> + Clone + use<'a> {
        self.index
            .notes(id)
            .iter()
            .filter(|note| note.member.is_none())
    }

    fn identity(&mut self, inst: Inst<'_>) -> Result<Text, Fault> {
        let context = self.context;
        let notes = Notes {
            names: names_in(context, self.own_notes(inst.id))?,
            decorations: Attr::EMPTY_DICTIONARY,
        };
        let given = notes
            .plain_name(context, is_plain_identity)
            .map(String::from)
            .or_else(|| notes.hint(context).filter(|hint| is_plain_identity(hint)));
        Ok(given
            .map(|name| self.identities.unique(context, &name))
            .unwrap_or_else(|| self.identities.automatic(context, Automatic::Struct)))
    }

    /// The type of a struct that one of its own members leads back to.
    pub(super) fn reopen_struct(&mut self, inst: Inst<'_>) -> Result<Type, Fault> {
        // What holds an unfinished struct is measured as shallow, so the depth of a cycle is checked here.
        if self.type_depth > MAX_CYCLE_DEPTH {
            return Err(inst.fault(TooLarge::Depth));
        }
        if let Some(&Some(ty)) = self.open_structs.get(&inst.id) {
            return Ok(ty);
        }
        let ty = Type::identified(self.context, Struct::DEF, self.identity(inst)?);
        self.open_structs.insert(inst.id, Some(ty));
        Ok(ty)
    }

    fn read_struct(&mut self, inst: Inst<'a>) -> Result<Type, Fault> {
        let context = self.context;
        let ids: Vec<u32> = [inst.operands]
            .into_iter()
            .chain(self.index.continuations(inst, op::TypeStructContinuedINTEL))
            .flatten()
            .copied()
            .collect();
        let mut member_notes = vec![Vec::new(); ids.len()];
        for (note, member) in self
            .index
            .notes(inst.id)
            .iter()
            .filter_map(|note| Some((note, note.member?)))
        {
            member_notes
                .get_mut(member as usize)
                .ok_or_else(|| {
                    note.inst
                        .fault(format_args!("%{} has no member {member}", inst.id))
                })?
                .push(note);
        }
        self.open_structs.insert(inst.id, None);
        let mut members = Vec::with_capacity(ids.len());
        for (id, notes) in ids.into_iter().zip(member_notes) {
            members.push(Member {
                ty: self.ty(inst, id)?,
                decorations: self.read_notes(notes)?.to_dictionary(context, false),
            });
        }
        let notes = self.read_notes(self.own_notes(inst.id))?;
        let decorations = notes.to_dictionary(
            context,
            notes.plain_name(context, is_plain_identity).is_some(),
        );
        let mut identity = self
            .open_structs
            .remove(&inst.id)
            .flatten()
            .and_then(|ty| ty.identity(context));
        let params = Struct::params(&members, decorations);
        Struct::DEF
            .check(context, &params)
            .map_err(|mistake| inst.fault(mistake))?;
        // A named struct is never interned without its name: the printer would search the whole module for that.
        if identity.is_none()
            && (!notes.names.is_empty()
                || self.count_copy(Type::dialect(context, Struct::DEF, params)) != 0)
        {
            identity = Some(self.identity(inst)?);
        }
        Struct::build(context, identity, &members, decorations)
            .ok_or_else(|| inst.fault("the context already has another struct of this name"))
    }
}

fn is_plain_identity(name: &str) -> bool {
    is_plain_symbol(name) && is_bare_identifier(name)
}

/// The builtin type, or the type with a syntax of its own, that can hold these operands.
fn own_type(
    context: &Context,
    inst: Inst<'_>,
    operands: &[Operand],
    decorations: Attr,
) -> Option<Type> {
    let ty = |reference: Attr| reference.as_type(context);
    let word = |reference: Attr| attr_word(context, reference);
    let types = |operands: &[Operand]| {
        operands
            .iter()
            .map(|operand| {
                if let Reference(reference) = *operand {
                    ty(reference)
                } else {
                    None
                }
            })
            .collect::<Option<Vec<_>>>()
    };
    Some(match (inst.opcode, operands) {
        (op::TypeVoid, _) => Type::NONE,
        (op::TypeBool, _) => Type::I1,
        (op::TypeInt, &[Literal(1), Literal(0)]) => Type::integer(context, 1, Signedness::Unsigned),
        (op::TypeInt, &[Literal(width @ 1..=MAX_WIDTH), Literal(0)]) => {
            Type::integer(context, width, Signedness::Signless)
        }
        (op::TypeInt, &[Literal(width @ 1..=MAX_WIDTH), Literal(1)]) => {
            Type::integer(context, width, Signedness::Signed)
        }
        (op::TypeFloat, &[Literal(width)]) => Type::float(context, float_kind(width, None)?),
        (op::TypeFloat, &[Literal(width), Literal(encoding)]) => {
            Type::float(context, float_kind(width, Some(FPEncoding(encoding)))?)
        }
        (op::TypeVector, &[Reference(element), Literal(length @ 2..)]) => Type::vector(
            context,
            length,
            ty(element).filter(|&ty| types::is_scalar(context, ty))?,
        ),
        (op::TypeMatrix, &[Reference(column), Literal(columns)]) => Matrix {
            column: ty(column)?,
            columns,
        }
        .to_type(context),
        (op::TypeImage, &[Reference(sampled), ref rest @ ..]) => {
            let enums = rest.iter().map(|operand| {
                if let Literal(value) = *operand {
                    Param::Enum(value)
                } else {
                    Param::Absent
                }
            });
            let params = [Param::Type(ty(sampled)?)]
                .into_iter()
                .chain(enums)
                .chain([Param::Absent])
                .take(Image::DEF.param_defs().len());
            Type::dialect(context, Image::DEF, params.collect::<Vec<_>>())
        }
        (op::TypeSampledImage, &[Reference(image)]) => {
            SampledImage { image: ty(image)? }.to_type(context)
        }
        (op::TypeArray, &[Reference(element), Reference(length)]) => Array {
            element: ty(element)?,
            length,
            decorations,
        }
        .to_type(context),
        (op::TypeRuntimeArray, &[Reference(element)]) => RuntimeArray {
            element: ty(element)?,
            decorations,
        }
        .to_type(context),
        (op::TypePointer, &[Literal(class), Reference(pointee)]) => Pointer {
            pointee: ty(pointee)?,
            storage_class: StorageClass(class),
            decorations,
        }
        .to_type(context),
        (op::TypeFunction, _) => {
            let types = types(operands)?;
            Type::function(
                context,
                &types[1..],
                &types[..usize::from(types[0] != Type::NONE)],
            )
        }
        (op::TypeGraphARM, &[Literal(inputs), ref rest @ ..]) => {
            let types = types(rest)?;
            let (inputs, outputs) = types.split_at_checked(inputs as usize)?;
            Type::function(context, inputs, outputs)
        }
        (
            op::TypeCooperativeMatrixKHR,
            &[
                Reference(element),
                Reference(scope),
                Reference(rows),
                Reference(columns),
                Reference(usage),
            ],
        ) => {
            let scope = Scope(word(scope).filter(|&scope| Scope::DEF.holds(scope))?);
            let usage = CooperativeMatrixUse(
                word(usage).filter(|&usage| CooperativeMatrixUse::DEF.holds(usage))?,
            );
            CooperativeMatrix {
                element: ty(element)?,
                rows: word(rows)?,
                columns: word(columns)?,
                scope,
                usage,
            }
            .to_type(context)
        }
        (op::TypeTensorARM, &[Reference(element), ref rest @ ..]) => {
            tensor(context, ty(element)?, rest)?.to_type(context)
        }
        _ => return None,
    })
}

fn float_kind(width: u32, encoding: Option<FPEncoding>) -> Option<FloatKind> {
    types::FLOATS
        .iter()
        .find(|&&(kind, found)| kind.width() == width && found == encoding)
        .map(|&(kind, _)| kind)
}

fn tensor(context: &Context, element: Type, rank_and_shape: &[Operand]) -> Option<Tensor> {
    let positive = |reference: Attr| attr_word(context, reference).filter(|&word| word != 0);
    let [Reference(rank), ref shape @ ..] = *rank_and_shape else {
        return Some(Tensor {
            element,
            rank: 0,
            shape: None,
        });
    };
    let rank = positive(rank).filter(|&rank| rank <= MAX_RANK)?;
    let [Reference(shape)] = *shape else {
        return Some(Tensor {
            element,
            rank: rank as usize,
            shape: None,
        });
    };
    let plain_type = Array::new(context, Type::I32, rank, None).to_type(context);
    let shape = TypedConstant::of(context, shape)
        .filter(|shape| shape.ty == plain_type && shape.names.is_none())?;
    let ConstantValue::Composite(extents) = ConstantValue::of(context, shape.value)? else {
        return None;
    };
    let extents: Vec<u32> = extents
        .iter()
        .map(|&extent| positive(extent))
        .collect::<Option<_>>()?;
    (extents.len() == rank as usize).then_some(Tensor {
        element,
        rank: rank as usize,
        shape: Some(extents),
    })
}

fn regular_type(
    context: &Context,
    inst: Inst<'_>,
    operands: &[Operand],
    decorations: Attr,
) -> Option<Type> {
    let def: &DataDef = types::regular_def(inst.opcode)?;
    let mut operands = operands.iter().map(|operand| match *operand {
        Reference(reference) => Param::Attr(reference),
        Literal(value) => Param::Enum(value),
        Operand::Text(text) => Param::Text(text),
        Operand::Value(_) => Param::Absent,
    });
    let params = def
        .param_defs()
        .iter()
        .enumerate()
        .map(|(position, param)| match param.kind() {
            ParamKind::List(_) => operands.by_ref().collect(),
            ParamKind::Int => operands
                .next()
                .and_then(|word| word.as_enum())
                .map_or(Param::Absent, |word| Param::Int(word.into())),
            _ if position < inst.opcode.operands().len() => {
                operands.next().unwrap_or(Param::Absent)
            }
            _ if decorations == Attr::EMPTY_DICTIONARY => Param::Absent,
            _ => Param::Attr(decorations),
        });
    Some(Type::dialect(context, def, params.collect::<Vec<_>>()))
}
