//! The properties that cannot stand in their op's dictionary.

use super::buffer::Buffer;
use crate::bytecode::format::VERSION;
use crate::bytecode::layout::Layout;
use koine_ir::definition::OpDef;
use koine_ir::{Attr, Context, Op, OpName};

/// An entry of the section of properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Blob {
    /// The `<...>` of an op that is not registered.
    Opaque(Attr),
    /// The dictionary of all the properties of an op that [needs MLIR's layout](is_native).
    Native(OpName, Attr),
}

/// MLIR takes a property from a dictionary only if it holds that as an attribute.
pub(super) fn is_native(context: &Context, name: OpName) -> bool {
    let properties = name.def(context).map_or(&[][..], OpDef::property_defs);
    properties
        .iter()
        .any(|property| property.constraint().is_native_flag())
}

/// The attributes of such an op, in two dictionaries.
pub(super) struct Split {
    pub(super) properties: Attr,
    pub(super) others: Attr,
}

impl Split {
    pub(super) fn of(op: Op<'_>) -> Self {
        let context = op.context();
        let is_property = |name| op.def().is_some_and(|def| def.is_property(name));
        let properties = op
            .attrs()
            .iter()
            .filter(|entry| is_property(entry.name.as_str(context)));
        Self {
            properties: Attr::dictionary(context, properties.copied()),
            others: Attr::dictionary(context, op.other_attrs().copied()),
        }
    }
}

impl Blob {
    /// Its bytes, where `index` numbers an attribute.
    pub(super) fn encode(self, context: &Context, mut index: impl FnMut(Attr) -> usize) -> Buffer {
        let mut out = Buffer::default();
        let (name, properties) = match self {
            Self::Opaque(attr) => {
                out.index(index(attr));
                return out;
            }
            Self::Native(name, properties) => (name, properties),
        };
        let def = name
            .def(context)
            .expect("native properties have a definition");
        let layout = Layout::of(def, VERSION);
        for slot in layout.slots {
            let stored = properties.get(context, slot.name).map(&mut index);
            if slot.is_optional {
                out.flagged(stored.unwrap_or(0), stored.is_some());
            } else {
                out.index(stored.unwrap_or(0));
            }
        }
        for flag in layout.flags {
            out.byte((properties.get(context, flag) == Some(Attr::UNIT)).into());
        }
        for segments in layout.segments {
            if let Some(sizes) = properties
                .get(context, segments.name)
                .and_then(|sizes| sizes.as_i32_array(context))
            {
                out.flagged(sizes.len(), false);
                for size in sizes {
                    out.index(size as usize);
                }
            }
        }
        out
    }
}
