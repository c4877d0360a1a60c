//! The names that a disassembly gives to ids: after their `OpName`, or after what they are.

use super::numbers::NumberType;
use crate::binary::{HEADER_WORDS, Index, Inst, instructions, string_bytes};
use crate::grammar::{BuiltIn, Decoration, StorageClass, op, spelling};
use koine_ir::{Context, NameStyle, Namer};
use rustc_hash::FxHashMap;

/// A type whose name would be longer than this, from the types inside it, keeps its number.
const LONGEST_NAME: usize = 200;

pub(super) struct FriendlyNames<'c>(FxHashMap<u32, &'c str>);

impl<'c> FriendlyNames<'c> {
    pub(super) fn new(context: &'c Context, index: &Index<'_>) -> Self {
        // Every other id is called by its number.
        let is_allowed = |name: &str| !name.bytes().all(|byte| byte.is_ascii_digit());
        let mut namer = Namer::new(NameStyle {
            separator: '_',
            first_number: 0,
            is_allowed,
        });
        let mut names = Self(FxHashMap::default());
        for inst in instructions(index.words, HEADER_WORDS, index.words.len())
            .take_while(|inst| inst.opcode != op::Function)
        {
            let id = if inst.id == 0 { inst.word(0) } else { inst.id };
            if names.0.contains_key(&id) {
                continue;
            }
            if let Some(name) = names
                .suggest(index, inst)
                .filter(|name| !name.is_empty() && name.len() <= LONGEST_NAME)
            {
                let stem = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                names
                    .0
                    .insert(id, namer.fresh(context, &stem).as_str(context));
            }
        }
        names
    }

    /// The name of `id`, without its `%`.
    pub(super) fn of(&self, id: u32) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| match self.0.get(&id) {
            Some(name) => f.write_str(name),
            None => write!(f, "{id}"),
        })
    }

    fn suggest(&self, index: &Index<'_>, inst: Inst<'_>) -> Option<String> {
        let part = |position| self.of(inst.word(position));
        Some(match (inst.opcode, inst.operands) {
            (op::Name, [_, name @ ..]) => String::from_utf8_lossy(&string_bytes(name)).into_owned(),
            (op::Decorate, &[_, decoration, value])
                if Decoration(decoration) == Decoration::BuiltIn =>
            {
                format!("gl_{:?}", BuiltIn(value))
            }
            (op::TypeVoid, _) => "void".into(),
            (op::TypeBool, _) => "bool".into(),
            (op::TypeInt, &[width, signedness]) => {
                let sign = if signedness == 0 { "u" } else { "" };
                match width {
                    8 => format!("{sign}char"),
                    16 => format!("{sign}short"),
                    32 => format!("{sign}int"),
                    64 => format!("{sign}long"),
                    _ => format!("{sign}int{width}"),
                }
            }
            (op::TypeFloat, [16]) => "half".into(),
            (op::TypeFloat, [32]) => "float".into(),
            (op::TypeFloat, [64]) => "double".into(),
            (op::TypeFloat, [width, ..]) => format!("fp{width}"),
            (op::TypeVector, [_, count]) => format!("v{count}{}", part(0)),
            (op::TypeMatrix, [_, count]) => format!("mat{count}{}", part(0)),
            (op::TypeArray, _) => format!("_arr_{}_{}", part(0), part(1)),
            (op::TypeRuntimeArray, _) => format!("_runtimearr_{}", part(0)),
            (op::TypePointer, &[class, _]) => {
                format!("_ptr_{}_{}", spelling(StorageClass::DEF, class), part(1))
            }
            (op::TypeStruct, _) => format!("_struct_{}", inst.id),
            (op::ConstantTrue, _) => "true".into(),
            (op::ConstantFalse, _) => "false".into(),
            (op::Constant, words) => {
                let ty = index.definition(inst.type_id)?;
                let value = NumberType::declared_by(ty.opcode, ty.operands)?.print(words);
                format!("{}_{}", self.of(ty.id), value.replace('-', "n"))
            }
            _ => return None,
        })
    }
}
