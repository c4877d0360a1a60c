//! Finds the definition, name and decorations of an id, each in constant time.

use crate::binary::{Index, Inst, Item, string_bytes};
use crate::grammar::{Decoration, op};
use rustc_hash::FxHashMap;

/// Stands for the definition of an id that has none.
const NOTHING: Inst<'static> = Inst {
    offset: 0,
    opcode: op::Nop,
    type_id: 0,
    id: 0,
    operands: &[],
    end: 0,
};

/// What can have a name and decorations: an id, or a member of a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target {
    id: u32,
    member: Option<u32>,
}

impl Target {
    pub(super) fn member(id: u32, position: usize) -> Self {
        Self {
            id,
            member: Some(position as u32),
        }
    }
}

impl From<Inst<'_>> for Target {
    fn from(inst: Inst<'_>) -> Self {
        Self {
            id: inst.id,
            member: None,
        }
    }
}

pub(super) struct Lookup<'w> {
    pub(super) index: &'w Index<'w>,
    /// The declarations outside functions.
    pub(super) globals: Vec<Inst<'w>>,
    names: FxHashMap<Target, String>,
    parameters: FxHashMap<(Target, Decoration), &'w [u32]>,
}

impl<'w> Lookup<'w> {
    pub(super) fn new(index: &'w Index<'w>) -> Self {
        let mut lookup = Self {
            index,
            globals: Vec::new(),
            names: FxHashMap::default(),
            parameters: FxHashMap::default(),
        };
        for item in &index.items {
            if let Item::Global(inst, _) = *item {
                lookup.globals.push(inst);
            }
        }
        for note in index.all_notes() {
            let target = Target {
                id: note.target,
                member: note.member,
            };
            if note.is_name() {
                let name = string_bytes(note.words);
                if !name.is_empty() {
                    let name = String::from_utf8_lossy(&name);
                    lookup.names.insert(target, name.into());
                }
            } else if let [_, parameters @ ..] = note.words {
                let key = (target, note.decoration());
                lookup.parameters.insert(key, parameters);
            }
        }
        lookup
    }

    pub(super) fn definition(&self, id: u32) -> Inst<'w> {
        self.index.definition(id).unwrap_or(NOTHING)
    }

    /// The definition of what the operand of `inst` at `position` names.
    pub(super) fn operand(&self, inst: Inst<'_>, position: usize) -> Inst<'w> {
        self.definition(inst.word(position))
    }

    /// The type of what `variable` holds.
    pub(super) fn data_type(&self, variable: Inst<'_>) -> Inst<'w> {
        if variable.opcode == op::UntypedVariableKHR {
            self.operand(variable, 1)
        } else {
            self.operand(self.definition(variable.type_id), 1)
        }
    }

    /// The element of an array, through any number of arrays, and any other type itself.
    pub(super) fn without_arrays(&self, mut ty: Inst<'w>) -> Inst<'w> {
        while is_array(ty) {
            ty = self.operand(ty, 0);
        }
        ty
    }

    pub(super) fn name(&self, target: impl Into<Target>) -> Option<String> {
        self.names.get(&target.into()).cloned()
    }

    /// An anonymous block goes by the name of its type.
    pub(super) fn variable_name(&self, variable: Inst<'_>) -> String {
        let element = self.without_arrays(self.data_type(variable));
        match self.name(variable) {
            None if element.opcode == op::TypeStruct => self.name(element).unwrap_or_default(),
            name => name.unwrap_or_default(),
        }
    }

    pub(super) fn has(&self, target: impl Into<Target>, decoration: Decoration) -> bool {
        self.parameters.contains_key(&(target.into(), decoration))
    }

    /// The parameter of a decoration that has one.
    pub(super) fn number(&self, target: impl Into<Target>, decoration: Decoration) -> Option<u32> {
        let parameters = self.parameters.get(&(target.into(), decoration))?;
        parameters.first().copied()
    }
}

pub(super) fn is_array(ty: Inst<'_>) -> bool {
    matches!(ty.opcode, op::TypeArray | op::TypeRuntimeArray)
}
