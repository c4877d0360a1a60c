//! The ops of each opcode, built when first asked for, and their names.

use super::layout::Layout;
use super::{Shape, derived};
use crate::grammar::{OPCODE_COUNT, Opcode, Produces, Set, op};
use crate::ops::families::family_of;
use crate::types::{component, is_encoded_float};
use koine_ir::definition::{Arity, OpCatalog, OpDef};
use koine_ir::{Attr, Context, Op, Type};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

/// The vendors whose suffix moves to the front: `OpAssumeTrueKHR` is `spirv.KHR.AssumeTrue`.
const VENDORS: [&str; 9] = [
    "KHR", "EXT", "NV", "INTEL", "AMDX", "AMD", "ARM", "QCOM", "ALTERA",
];

/// The property of a declaration that holds the type of the symbol it defines.
pub(super) const RESULT_TYPE: &str = "result_type";

/// One op of an opcode.
#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) opcode: Opcode,
    pub(crate) def: &'static OpDef,
    pub(crate) layout: Layout,
    /// No other form has this number.
    pub(super) key: usize,
    pub(crate) produces: Produces,
    takes_regular_types: bool,
    pub(super) has_optional_result: bool,
    /// With this many values as its only operands, an instruction is an op with no attributes.
    bare_counts: Option<RangeInclusive<usize>>,
}

impl Form {
    pub(crate) const RESULT_TYPE: &'static str = RESULT_TYPE;

    fn new(
        opcode: Opcode,
        def: OpDef,
        property_ids: &[usize],
        is_derived: bool,
        takes_regular_types: bool,
    ) -> Self {
        let def: &'static OpDef = Box::leak(Box::new(def));
        let layout = Layout::new(
            def,
            opcode.operands(),
            property_ids,
            is_derived && derived::is_declaration(opcode),
        );
        let has_optional_result = def
            .result_defs()
            .iter()
            .any(|result| result.arity() == Arity::Optional);
        let implies_more = has_optional_result
            || def.has_operand_segments()
            || def
                .property_defs()
                .iter()
                .any(|property| property.has_default());
        let bare_counts = layout
            .counts_of_values()
            .filter(|_| !implies_more && opcode != op::ExtInst);
        let key = 2 * opcode.index() + usize::from(is_derived);
        let produces = opcode.row().produces;
        Self {
            opcode,
            def,
            layout,
            key,
            produces,
            takes_regular_types,
            has_optional_result,
            bare_counts,
        }
    }

    /// The form of the op with this full name.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let mnemonic = name.strip_prefix("spirv.")?;
        let (prefix, base) = mnemonic.split_once('.').unwrap_or(("", mnemonic));
        let find = |base: &str| {
            Set::with_prefix(prefix).map_or_else(
                || Opcode::named(&format!("{base}{prefix}")),
                |set| set.named(base),
            )
        };
        let forms = Forms::of(find(base).or_else(|| find(base.strip_prefix("Op")?))?);
        forms
            .styled()
            .filter(|form| form.def.name() == name)
            .or_else(|| forms.derived().filter(|form| form.def.name() == name))
    }

    /// The form of the ops of `def`. It takes a lock, so a caller that asks often should remember it.
    pub(crate) fn of(def: &OpDef) -> Option<&'static Self> {
        static KNOWN: LazyLock<RwLock<FxHashMap<&str, Option<&Form>>>> =
            LazyLock::new(RwLock::default);
        let name = def.name();
        let known = KNOWN
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(name)
            .copied();
        known.unwrap_or_else(|| {
            *KNOWN
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(name)
                .or_insert_with(|| Self::named(name))
        })
    }

    /// Whether its rules allow for the types of `shape`. MLIR's leave `bf16` out of some that SPIR-V allows it in.
    pub(super) fn takes_types_of(&self, context: &Context, shape: &Shape<'_>) -> bool {
        if shape.has_regular_type {
            return self.takes_regular_types;
        }
        let (Some(ty), [result]) = (shape.result_type, self.def.result_defs()) else {
            return true;
        };
        !is_encoded_float(context, component(context, ty))
            || result.constraint().allows(context, ty)
    }

    #[inline]
    pub(super) fn is_bare_with(&self, count: usize) -> bool {
        self.bare_counts
            .as_ref()
            .is_some_and(|counts| counts.contains(&count))
    }

    /// Whether the operands of `op` are those of its instruction, and it says no more.
    #[inline]
    pub(crate) fn is_bare(&self, op: Op<'_>) -> bool {
        op.attributes() == Attr::EMPTY_DICTIONARY && self.is_bare_with(op.operands().len())
    }

    #[inline(always)]
    pub(crate) fn result_type(&self, op: Op<'_>) -> Option<Type> {
        let declared = || op.attr(RESULT_TYPE).and_then(|ty| ty.as_type(op.context()));
        (self.produces == Produces::Typed).then(|| {
            op.results()
                .types()
                .next()
                .or_else(declared)
                .unwrap_or(Type::NONE)
        })
    }
}

/// The ops of one opcode.
#[derive(Clone, Copy)]
pub(crate) struct Forms(Opcode);

type Built = [OnceLock<Option<&'static Form>>; OPCODE_COUNT];

static STYLED: Built = [const { OnceLock::new() }; OPCODE_COUNT];
static DERIVED: Built = [const { OnceLock::new() }; OPCODE_COUNT];

impl Forms {
    pub(crate) fn of(opcode: Opcode) -> Self {
        Self(opcode)
    }

    #[inline(always)]
    pub(crate) fn styled(self) -> Option<&'static Form> {
        let Self(opcode) = self;
        *STYLED[opcode.index()].get_or_init(|| {
            let family = family_of(opcode)?;
            let def = family.def.renamed(
                op_name(opcode, ""),
                format!("`{opcode}`. {}", family.def.summary()).leak(),
            );
            Some(Box::leak(Box::new(Form::new(
                opcode,
                def,
                family.property_ids,
                false,
                family.takes_regular_types,
            ))))
        })
    }

    #[inline]
    pub(crate) fn derived(self) -> Option<&'static Form> {
        let Self(opcode) = self;
        *DERIVED[opcode.index()].get_or_init(|| {
            let def = derived::definition(
                opcode,
                op_name(opcode, if self.styled().is_some() { "Op" } else { "" }),
            )?;
            Some(Box::leak(Box::new(Form::new(opcode, def, &[], true, true))))
        })
    }

    /// Whether an instruction with `count` operand words has only values, and so gives an op with no attributes.
    #[inline]
    pub(crate) fn are_values(self, count: usize) -> bool {
        self.styled().is_some_and(|form| form.is_bare_with(count))
    }

    /// Whether the opcode's ids are properties, so that it can stand outside a function.
    pub(crate) fn is_declaration(self) -> bool {
        self.styled().is_none()
            && self
                .derived()
                .is_some_and(|form| form.layout.is_declaration())
    }
}

fn op_name(opcode: Opcode, marker: &str) -> &'static str {
    let name = opcode.name();
    // MLIR leaves this one's suffix where it is.
    let vendor = VENDORS
        .into_iter()
        .find_map(|vendor| Some((vendor, name.strip_suffix(vendor)?)))
        .filter(|_| opcode != op::GroupNonUniformRotateKHR);
    match opcode
        .import()
        .map(|_| (opcode.set().prefix, name))
        .or(vendor)
    {
        Some((prefix, base)) => format!("spirv.{prefix}.{marker}{base}").leak(),
        None => format!("spirv.{marker}{name}").leak(),
    }
}

pub(crate) struct Catalog;

impl OpCatalog for Catalog {
    fn find(&self, name: &str) -> Option<&'static OpDef> {
        Form::named(name).map(|form| form.def)
    }

    fn all(&self) -> Vec<&'static OpDef> {
        Opcode::all()
            .map(Forms::of)
            .flat_map(|forms| forms.styled().into_iter().chain(forms.derived()))
            .map(|form| form.def)
            .collect()
    }
}
