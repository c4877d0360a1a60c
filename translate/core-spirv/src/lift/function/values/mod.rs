//! What the values of the source stand for, and how to reach a part of one.

mod addresses;
pub(super) mod composites;
pub(super) mod interface;
pub(super) mod lvalues;
mod matrices;
pub(super) mod paths;
pub(super) mod routes;

pub(super) use addresses::{address_of, advance};

use super::emit::{Data, Emitter};
use crate::lift::constants::Constants;
use crate::lift::refusal::{Feature, lacks};

use koine_ir::{Context, Diagnostic, Op, OpId, Text, Value, ValueId};
use koine_spirv::instruction::{Instructions, is_non_semantic};
use koine_spirv::ops::{Decorate, IdOf};
use lvalues::Lvalue;
use rustc_hash::FxHashMap;

/// What a value of the source stands for. Core cannot carry a pointer or a handle out of a construct, so those
/// are built again at each use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Data(Data),
    /// A pointer, or an image or a sampler that was loaded through it.
    Lvalue(LvalueId),
    Sampled {
        image: LvalueId,
        sampler: LvalueId,
    },
    /// The pointer that this `OpImageTexelPointer` of the source gives.
    Texel(OpId),
}

impl From<ValueId> for Item {
    fn from(value: ValueId) -> Self {
        Self::Data(Data::Value(value))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LvalueId(u32);

/// The values of the function that is being lifted.
pub(crate) struct Values<'a> {
    /// By the index of a value of the source.
    items: Vec<Item>,
    lvalues: Vec<Lvalue<'a>>,
    /// The composite constants and spec constants that the prelude builds.
    pub(super) symbols: FxHashMap<Text, Data>,
    /// These two are caches that outlast a function.
    pub(super) constants: Constants,
    pub(super) decoder: Instructions<'a>,
}

impl<'a> Values<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self {
            items: Vec::new(),
            lvalues: Vec::new(),
            symbols: FxHashMap::default(),
            constants: Constants::default(),
            decoder: Instructions::new(context),
        }
    }

    /// Starts on a function that has `count` values.
    pub(super) fn restart(&mut self, count: usize) {
        self.items.clear();
        self.items.resize(count, Item::Data(Data::Missing));
        self.lvalues.clear();
        self.symbols = FxHashMap::default();
    }

    pub(super) fn get(&self, source: ValueId) -> Item {
        self.items[source.index()]
    }

    /// Records what `source` stands for. A new value takes its name, unless it has one.
    pub(super) fn define(&mut self, out: &mut Emitter, source: Value<'_>, item: Item) {
        self.items[source.id().index()] = item;
        if let Item::Data(Data::Value(value)) = item
            && source.name().is_some()
            && !out.builder.value(value).has_name()
        {
            out.builder.body_mut().set_value_name(value, source.name());
        }
    }

    pub(super) fn add_lvalue(&mut self, lvalue: Lvalue<'a>) -> Item {
        let id = LvalueId(self.lvalues.len() as u32);
        self.lvalues.push(lvalue);
        Item::Lvalue(id)
    }

    pub(super) fn lvalue(&self, id: LvalueId) -> &Lvalue<'a> {
        &self.lvalues[id.0 as usize]
    }

    /// `item` as data. Of the pointers, only one that comes from an address can be that.
    pub(super) fn data(&self, out: &mut Emitter, item: Item) -> Result<Data, Diagnostic> {
        match item {
            Item::Data(data) => Ok(data),
            Item::Lvalue(id) => Ok(Data::Value(address_of(out, self.lvalue(id))?)),
            Item::Sampled { .. } | Item::Texel(_) => {
                Err(out.error(lacks(Feature::VariablePointers)))
            }
        }
    }

    /// A value for `item` that can be used where ops are being inserted.
    pub(super) fn materialize(&self, out: &mut Emitter, item: Item) -> Result<ValueId, Diagnostic> {
        let data = self.data(out, item)?;
        out.materialize(data)
    }

    /// Whether `op` has no bearing on what the shader does.
    pub(super) fn is_ignored(&mut self, op: Op<'_>) -> bool {
        match self.decoder.opcode(op) {
            Some(opcode) => is_non_semantic(opcode, op),
            None => op.is(Decorate::DEF) || op.is(IdOf::DEF),
        }
    }

    /// Whether only debug instructions use `source`. Those may name what cannot be lifted.
    pub(super) fn is_idle(&mut self, source: Value<'_>) -> bool {
        source.users().all(|user| self.is_ignored(user))
    }
}
