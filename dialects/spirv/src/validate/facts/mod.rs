//! What the rules ask about a module. No question fails: an id that is missing or of the wrong
//! kind gives an answer that no rule accepts.

mod entry_points;
mod types;

pub(super) use entry_points::EntryPoint;
pub(super) use types::{Container, Contents, Numeric, Scalar, Ty};

use super::environment::ValidateOptions;
use crate::binary::{IdMap, Index, Inst, Item, Note, string_bytes};
use crate::grammar::{
    AddressingModel, BuiltIn, Capability, Class, Decoration, MemoryModel, StorageClass, op,
};
use rustc_hash::{FxHashMap, FxHashSet};
use types::Summary;

/// Stands for the definition of an id that has none.
const NOTHING: Inst<'static> = Inst {
    offset: 0,
    opcode: op::Nop,
    type_id: 0,
    id: 0,
    operands: &[],
    end: 0,
};

pub(super) struct Facts<'w> {
    pub(super) index: &'w Index<'w>,
    pub(super) options: ValidateOptions,
    /// The `6` of version 1.6.
    pub(super) minor_version: u8,
    pub(super) addressing_model: AddressingModel,
    pub(super) memory_model: MemoryModel,
    /// The instruction that gives those, and stands for the module as a whole.
    pub(super) header: Inst<'w>,
    pub(super) entry_points: Vec<EntryPoint<'w>>,
    /// The declarations outside functions, without names and decorations.
    pub(super) globals: Vec<Inst<'w>>,
    /// The constant that is the built-in `WorkgroupSize`.
    pub(super) workgroup_size: Option<Inst<'w>>,
    /// Whether it has no entry point and is no library, so that it can only be part of a module.
    pub(super) is_fragment: bool,
    /// Those declared, and those that they imply.
    capabilities: FxHashSet<Capability>,
    extensions: FxHashSet<Vec<u8>>,
    summaries: IdMap<Summary>,
    /// By target, member and decoration.
    parameters: FxHashMap<(u32, Option<u32>, Decoration), &'w [u32]>,
}

impl<'w> Facts<'w> {
    pub(super) fn new(index: &'w Index<'w>, options: ValidateOptions) -> Self {
        let mut facts = Self {
            index,
            options,
            minor_version: (index.words[1] >> 8) as u8,
            addressing_model: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            header: NOTHING,
            entry_points: Vec::new(),
            globals: Vec::new(),
            workgroup_size: None,
            is_fragment: true,
            capabilities: FxHashSet::default(),
            extensions: FxHashSet::default(),
            summaries: index.id_map(),
            parameters: FxHashMap::default(),
        };
        for note in index.all_notes() {
            if let (false, [_, parameters @ ..]) = (note.is_name(), note.words) {
                facts
                    .parameters
                    .insert((note.target, note.member, note.decoration()), parameters);
            }
        }
        for item in &index.items {
            if let Item::Global(inst, _) = *item {
                facts.add_global(inst);
            }
        }
        facts.entry_points = entry_points::gather(&facts.globals);
        facts
    }

    fn add_global(&mut self, inst: Inst<'w>) {
        self.globals.push(inst);
        self.is_fragment &= !gives_purpose(inst);
        match (inst.opcode, inst.operands) {
            (op::Capability, &[capability])
            | (op::ConditionalCapabilityINTEL, &[_, capability]) => {
                self.declare(Capability(capability));
            }
            (op::Extension, name) | (op::ConditionalExtensionINTEL, [_, name @ ..]) => {
                self.extensions.insert(string_bytes(name).into());
            }
            (op::MemoryModel, &[addressing, memory]) => {
                self.addressing_model = AddressingModel(addressing);
                self.memory_model = MemoryModel(memory);
                self.header = inst;
            }
            (op::ConstantComposite | op::SpecConstantComposite, _)
                if self.number(inst.id, None, Decoration::BuiltIn)
                    == Some(BuiltIn::WorkgroupSize.0) =>
            {
                self.workgroup_size = Some(inst);
            }
            (opcode, _) if opcode.row().class == Class::Type && inst.id != 0 => {
                let summary = Summary::of(self, inst);
                self.summaries.get_or_insert(inst.id, summary);
            }
            _ => {}
        }
    }

    fn declare(&mut self, capability: Capability) {
        if !self.capabilities.insert(capability) {
            return;
        }
        for row in Capability::ROWS.rows_of(capability.0) {
            for &implied in row.needs.capabilities {
                self.declare(implied);
            }
        }
    }

    #[inline]
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    pub(super) fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name.as_bytes())
    }

    pub(super) fn is_vulkan(&self) -> bool {
        self.options.environment.is_vulkan()
    }

    /// Whether pointers, other than those into `PhysicalStorageBuffer`, have no bits.
    pub(super) fn is_logical(&self) -> bool {
        matches!(
            self.addressing_model,
            AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64
        )
    }

    #[inline]
    pub(super) fn definition(&self, id: u32) -> Inst<'w> {
        self.index.definition(id).unwrap_or(NOTHING)
    }

    /// The type that `id` declares.
    #[inline]
    pub(super) fn ty(&self, id: u32) -> Ty<'_> {
        Ty { facts: self, id }
    }

    /// The type of the value `id`.
    #[inline]
    pub(super) fn type_of(&self, id: u32) -> Ty<'_> {
        // The word after the first is a value's type, and anything else's own id.
        let ty = match self.index.offset_of(id) {
            0 => id,
            offset => self.index.words[offset + 1],
        };
        self.ty(if ty == id { 0 } else { ty })
    }

    /// Whether `id` is a constant or a spec constant.
    pub(super) fn is_constant(&self, id: u32) -> bool {
        let opcode = self.definition(id).opcode;
        opcode.name().starts_with("Constant") || opcode.name().starts_with("SpecConstant")
    }

    /// The bits of `id`, if it is an integer constant that no one can specialize.
    pub(super) fn integer(&self, id: u32) -> Option<u64> {
        let constant = self.definition(id);
        if self.ty(constant.type_id).opcode() != op::TypeInt {
            return None;
        }
        match (constant.opcode, constant.operands) {
            (op::ConstantNull, _) => Some(0),
            (op::Constant, &[low]) => Some(low.into()),
            (op::Constant, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    /// The variables outside functions.
    pub(super) fn variables(&self) -> impl Iterator<Item = Inst<'w>> {
        self.globals
            .iter()
            .copied()
            .filter(|inst| inst.opcode.is_variable())
    }

    /// The type of what `variable` holds.
    pub(super) fn data_type(&self, variable: Inst<'_>) -> Ty<'_> {
        if variable.opcode == op::UntypedVariableKHR {
            self.ty(variable.word(1))
        } else {
            self.ty(variable.type_id).pointee()
        }
    }

    /// The decorations of `id` and of its members.
    pub(super) fn decorations(&self, id: u32) -> impl Iterator<Item = &'w Note<'w>> + use<'w> {
        self.index.notes(id).iter().filter(|note| !note.is_name())
    }

    /// The parameters of a decoration of `id` itself, or of one of its members.
    pub(super) fn decoration(
        &self,
        id: u32,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<&'w [u32]> {
        self.parameters.get(&(id, member, decoration)).copied()
    }

    pub(super) fn is_decorated(&self, id: u32, decoration: Decoration) -> bool {
        self.decoration(id, None, decoration).is_some()
    }

    /// The parameter of a decoration that has one.
    pub(super) fn number(
        &self,
        id: u32,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<u32> {
        self.decoration(id, member, decoration)?.first().copied()
    }

    /// The name of `id` in backticks, or `otherwise` if it has none.
    pub(super) fn name(&self, id: u32, otherwise: &str) -> String {
        for note in self.index.notes(id) {
            let name = string_bytes(note.words);
            if note.inst.opcode == op::Name && !name.is_empty() {
                return format!("`{}`", String::from_utf8_lossy(&name).escape_debug());
            }
        }
        otherwise.to_owned()
    }
}

pub(super) fn storage_class(variable: Inst<'_>) -> StorageClass {
    StorageClass(variable.word(0))
}

/// Whether `inst` makes its module a program or a library.
fn gives_purpose(inst: Inst<'_>) -> bool {
    match inst.opcode {
        op::EntryPoint | op::ConditionalEntryPointINTEL | op::GraphEntryPointARM => true,
        op::Capability => matches!(
            Capability(inst.word(0)),
            Capability::Linkage | Capability::GraphARM
        ),
        _ => false,
    }
}
