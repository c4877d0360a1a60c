//! The ops of each opcode, built when first asked for, and their names.

use super::derived;
use crate::families::{Coded, family_of};
use crate::folds::with_folds;
use crate::form::{Form, IdHomes, NewInstruction};
use crate::grammar::{OPCODE_COUNT, Opcode, Set, op};
use crate::types::{component, is_encoded_float};
use koine_ir::Context;
use koine_ir::declare::Member;
use koine_ir::definition::{OpCatalog, OpDef, OpParts, Store};
use std::sync::{Arc, OnceLock};

/// The vendors whose suffix moves to the front: `OpAssumeTrueKHR` is `spirv.KHR.AssumeTrue`.
const VENDORS: [&str; 9] = [
    "KHR", "EXT", "NV", "INTEL", "AMDX", "AMD", "ARM", "QCOM", "ALTERA",
];

/// One op of an opcode.
pub(super) struct Entry {
    pub(super) def: OpDef,
    /// The interface of `def`, at hand for the reader.
    pub(super) form: Arc<Form>,
    /// No other entry has this number.
    pub(super) key: usize,
    takes_regular_types: bool,
}

type Entries = [OnceLock<Option<Box<Entry>>>; OPCODE_COUNT];

static STYLED: Entries = [const { OnceLock::new() }; OPCODE_COUNT];
static DERIVED: Entries = [const { OnceLock::new() }; OPCODE_COUNT];

impl Entry {
    /// The op that a family gives the opcode.
    #[inline(always)]
    pub(super) fn styled(opcode: Opcode) -> Option<&'static Self> {
        STYLED[opcode.index()]
            .get_or_init(|| Self::new_styled(opcode))
            .as_deref()
    }

    /// The op that follows from the grammar alone.
    #[inline]
    pub(super) fn derived(opcode: Opcode) -> Option<&'static Self> {
        DERIVED[opcode.index()]
            .get_or_init(|| Self::new_derived(opcode))
            .as_deref()
    }

    fn new_styled(opcode: Opcode) -> Option<Box<Self>> {
        let family = family_of(opcode)?;
        let homes = IdHomes::PropertiesAt(family.property_ids);
        let (def, form) = with_form(
            with_folds(family.def.clone(), opcode),
            opcode,
            homes,
            |store, parts| {
                parts.name = store.text(op_name(opcode, ""));
                parts.summary = store.text(format!("`{opcode}`. {}", parts.summary));
            },
        );
        Some(Box::new(Self {
            def,
            form,
            key: 2 * opcode.index(),
            takes_regular_types: family.takes_regular_types,
        }))
    }

    fn new_derived(opcode: Opcode) -> Option<Box<Self>> {
        let base = derived::base(opcode)?;
        let is_plain_name_taken = Self::styled(opcode).is_some() || opcode == op::GraphConstantARM;
        let name = op_name(opcode, if is_plain_name_taken { "Op" } else { "" });
        let homes = if derived::is_declaration(opcode) {
            IdHomes::Declaration
        } else {
            IdHomes::PropertiesAt(&[])
        };
        let (def, form) = with_form(base, opcode, homes, |store, parts| {
            parts.name = store.text(name);
            derived::add_parts(opcode, store, parts);
        });
        Some(Box::new(Self {
            def,
            form,
            key: 2 * opcode.index() + 1,
            takes_regular_types: true,
        }))
    }

    /// Whether its rules allow for the types of `instruction`. MLIR's leave `bf16` out of some that SPIR-V allows it in.
    pub(super) fn takes_types_of(
        &self,
        context: &Context,
        instruction: &NewInstruction<'_>,
    ) -> bool {
        if instruction.has_regular_type {
            return self.takes_regular_types;
        }
        let (Some(ty), [result]) = (instruction.result_type, self.def.result_defs()) else {
            return true;
        };
        !is_encoded_float(context, component(context, ty))
            || result.constraint().allows(context, ty)
    }
}

/// Completes `base` by `add_parts`, and gives it the form that follows from those.
fn with_form(
    base: OpDef,
    opcode: Opcode,
    homes: IdHomes,
    add_parts: impl for<'d> FnOnce(&'d Store, &mut OpParts<'d>),
) -> (OpDef, Arc<Form>) {
    let mut made = None;
    let def = base.with_parts(|store, parts| {
        add_parts(store, parts);
        let form = store.keep(Arc::new(Form::new(opcode, parts, homes)));
        parts.interfaces.push(&**form);
        made = Some(Arc::clone(form));
    });
    (def, made.expect("`with_parts` calls the closure"))
}

impl<const KEY: u32> Member for Coded<KEY> {
    fn definition() -> &'static OpDef {
        &Entry::styled(Opcode::with_key(KEY))
            .expect("its family lists the opcode")
            .def
    }
}

/// Whether an instruction with `count` operand words has only values, and so gives an op with no attributes.
#[inline]
pub(crate) fn has_only_values(opcode: Opcode, count: usize) -> bool {
    Entry::styled(opcode).is_some_and(|entry| entry.form.is_bare_with(count))
}

/// Whether the opcode's ids are properties, so that it can stand outside a function.
pub(crate) fn is_declaration(opcode: Opcode) -> bool {
    Entry::styled(opcode).is_none()
        && Entry::derived(opcode).is_some_and(|entry| entry.form.layout.is_declaration())
}

fn op_name(opcode: Opcode, marker: &str) -> String {
    let name = opcode.name();
    if opcode.import().is_some() {
        return format!("spirv.{}.{marker}{name}", opcode.set().prefix);
    }
    // MLIR leaves this one's suffix where it is.
    if opcode != op::GroupNonUniformRotateKHR {
        for vendor in VENDORS {
            if let Some(base) = name.strip_suffix(vendor) {
                return format!("spirv.{vendor}.{marker}{base}");
            }
        }
    }
    format!("spirv.{marker}{name}")
}

/// The opcode that an op of this full name would stand for.
fn opcode_named(name: &str) -> Option<Opcode> {
    let mnemonic = name.strip_prefix("spirv.")?;
    let (prefix, base) = mnemonic.split_once('.').unwrap_or(("", mnemonic));
    let find = |base: &str| match Set::with_prefix(prefix) {
        Some(set) => set.named(base),
        None => Opcode::named(&format!("{base}{prefix}")),
    };
    find(base).or_else(|| find(base.strip_prefix("Op")?))
}

pub(crate) struct Catalog;

impl OpCatalog for Catalog {
    fn find(&self, name: &str) -> Option<&OpDef> {
        let opcode = opcode_named(name)?;
        for make in [Entry::styled, Entry::derived] {
            if let Some(entry) = make(opcode)
                && entry.def.name() == name
            {
                return Some(&entry.def);
            }
        }
        None
    }

    fn all(&self) -> Vec<&OpDef> {
        let mut all = Vec::new();
        for opcode in Opcode::all() {
            for entry in [Entry::styled(opcode), Entry::derived(opcode)]
                .into_iter()
                .flatten()
            {
                all.push(&entry.def);
            }
        }
        all
    }
}
