//! Drops what only a debugger or a reader needs: names, sources, lines and debug instructions.
//!
//! Names also live in symbols and in types, so those are replaced throughout by automatic ones.

use super::for_each_module;
use crate::attributes::{COPY, GRAPH_TYPE, IMPORT, LINE, NAME, TypedConstant};
use crate::form::Form;
use crate::grammar::{Set, op};
use crate::names::{Automatic, SymbolNames};
use crate::ops::{self, ENTRY_NAME, PARAMETER_DECORATIONS};
use crate::types::{Array, Struct};
use crate::word::word_attr;
use koine_ir::declare::Key;
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::limits::with_stack;
use koine_ir::syntax::without_suffix;
use koine_ir::transform::Pass;
use koine_ir::{
    Attr, AttrKind, Block, Body, Context, NamedAttr, Op, OpId, Param, Region, Text, Type, TypeKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The set of a `spirv.ExtInst`.
const SET: Key<Text> = Key::new("set");

/// What `--strip-debug` does to SPIR-V.
pub static STRIP_DEBUG: Pass = Pass::new(
    "spirv-strip-debug",
    "Drops names, sources, lines and debug instructions.",
    |module, _| {
        let (context, body, top) = module.parts_mut();
        let mut stripper = Stripper {
            context,
            namer: SymbolNames::default(),
            symbols: FxHashMap::default(),
            types: FxHashMap::default(),
            attrs: FxHashMap::default(),
            arrays: FxHashSet::default(),
        };
        let stripped = for_each_module(context, body, top, &mut |body, op| {
            // Each module has its own symbols, and a type may name one as its length.
            stripper.symbols.clear();
            stripper.types.clear();
            stripper.attrs.clear();
            stripper.arrays.clear();
            stripper.rename_symbols(body.op(context, op));
            if let Some(inner) = body.inner_mut(op) {
                stripper.strip(inner);
            }
            Ok(())
        });
        module.aliases_mut().clear();
        stripped.map_err(|error| vec![error])
    },
);

struct Stripper<'c> {
    context: &'c Context,
    namer: SymbolNames,
    symbols: FxHashMap<Text, Text>,
    types: FxHashMap<Type, Type>,
    attrs: FxHashMap<Attr, Attr>,
    /// The arrays that have come of stripping, so that two which differed only by name stay apart.
    arrays: FxHashSet<Type>,
}

fn is_debug(op: Op<'_>) -> bool {
    let context = op.context();
    if op.is(ops::Decorate::DEF) {
        let only_names = [NAME, IMPORT, GRAPH_TYPE, ops::Decorate::TARGET_KEY.name()];
        return op
            .attrs()
            .iter()
            .all(|entry| only_names.contains(&entry.name.as_str(context)));
    }
    let Some(form) = Form::of(op) else {
        return false;
    };
    match form.opcode {
        op::Source | op::SourceContinued | op::SourceExtension | op::ModuleProcessed => true,
        op::ExtInst => SET
            .read(op)
            .and_then(|name| Set::imported_as(name.as_str(context)))
            .is_some_and(Set::is_debug_info),
        opcode => opcode.set().is_debug_info(),
    }
}

impl Stripper<'_> {
    fn rename_symbols(&mut self, module: Op<'_>) {
        for op in module.children() {
            let Some(name) = op.symbol_name() else {
                continue;
            };
            if is_debug(op) {
                continue;
            }
            let kind = match op.name() {
                _ if op.is(ops::Func::DEF) => Automatic::Function,
                _ if op.is(ops::Graph::DEF) => Automatic::Graph,
                name if name.ends_with("Variable") => Automatic::Variable,
                name if name.contains("SpecConstant") => Automatic::SpecConstant,
                _ => Automatic::Other,
            };
            self.symbols
                .insert(name, self.namer.automatic(self.context, kind));
        }
    }

    fn strip(&mut self, body: &mut Body) {
        let context = self.context;
        let mut blocks = Vec::new();
        let mut regions = body.roots().to_vec();
        while let Some(region) = regions.pop() {
            for block in body.region(context, region).blocks() {
                blocks.push(block.id());
                regions.extend(
                    block
                        .ops()
                        .filter(|op| body.inner(op.id()).is_none())
                        .flat_map(Op::regions)
                        .map(Region::id),
                );
            }
        }
        for block in blocks {
            let view: Block<'_> = body.block(context, block);
            let values: Vec<_> = view
                .arguments()
                .chain(view.ops().flat_map(Op::results))
                .map(|value| (value.id(), value.ty()))
                .collect();
            for op in body.op_ids(block).collect::<Vec<_>>() {
                self.strip_op(body, op);
            }
            for (value, ty) in values {
                body.set_value_type(value, self.ty(ty));
                body.set_value_name(value, None);
            }
            body.set_block_name(block, None);
        }
    }

    fn strip_op(&mut self, body: &mut Body, id: OpId) {
        let context = self.context;
        let op = body.op(self.context, id);
        if is_debug(op) {
            return body.erase(id);
        }
        let mut attributes = op.attributes();
        if (op.is(ops::EntryPoint::DEF) || op.is(ops::GraphEntryPoint::DEF))
            && op.attr(ENTRY_NAME).is_none()
        {
            let name = ops::EntryPoint::FN_KEY.read(op);
            attributes = attributes.with_entry(
                context,
                ENTRY_NAME,
                name.map(|name| Attr::string(context, without_suffix(name.as_str(context)))),
            );
        }
        if let Some(&name) = op.symbol_name().and_then(|name| self.symbols.get(&name)) {
            attributes =
                attributes.with_entry(context, SYMBOL_NAME, Some(Attr::text(context, name)));
        }
        attributes = self.attr(attributes);
        let parameters_key = ops::Func::ARG_ATTRS_KEY.name();
        if let Some(parameters) = attributes.get(context, parameters_key)
            && let Some(parameters) = parameters.as_array(context)
            && parameters
                .iter()
                .all(|&attrs| attrs == Attr::EMPTY_DICTIONARY)
        {
            attributes = attributes.with_entry(context, parameters_key, None);
        }
        body.set_attributes(id, attributes);
        if let Some(inner) = body.inner_mut(id) {
            with_stack(|| self.strip(inner));
        }
    }

    fn attr(&mut self, attr: Attr) -> Attr {
        if let Some(&known) = self.attrs.get(&attr) {
            return known;
        }
        let context = self.context;
        let stripped = with_stack(|| match attr.kind(context) {
            AttrKind::Type(ty) => Attr::of_type(context, self.ty(*ty)),
            AttrKind::SymbolRef { root, .. } => self
                .symbols
                .get(root)
                .map_or(attr, |&name| Attr::symbol(context, name)),
            AttrKind::Array(items) => Attr::array(
                context,
                items
                    .iter()
                    .map(|&item| self.attr(item))
                    .collect::<Vec<_>>(),
            ),
            AttrKind::Dictionary(entries) => Attr::dictionary(
                context,
                entries
                    .iter()
                    .filter_map(|&entry| self.entry(entry))
                    .collect::<Vec<_>>(),
            ),
            AttrKind::Dialect { def, params } => match TypedConstant::of(context, attr) {
                Some(TypedConstant { value, ty, .. }) => TypedConstant {
                    value: self.attr(value),
                    ty: self.ty(ty),
                    names: None,
                }
                .to_reference(context),
                None => Attr::dialect(context, def, self.params(params)),
            },
            _ => attr,
        });
        *self.attrs.entry(attr).or_insert(stripped)
    }

    fn entry(&mut self, NamedAttr { name, value }: NamedAttr) -> Option<NamedAttr> {
        let key = name.as_str(self.context);
        if key == NAME || key == LINE {
            return None;
        }
        let value = self.attr(value);
        if key == PARAMETER_DECORATIONS && value == Attr::EMPTY_DICTIONARY {
            return None;
        }
        Some(NamedAttr { name, value })
    }

    fn params(&mut self, params: &[Param]) -> Vec<Param> {
        let strip = |param: &Param| match param {
            Param::Type(ty) => Param::Type(self.ty(*ty)),
            Param::Attr(attr) => Param::Attr(self.attr(*attr)),
            Param::List(items) => Param::List(self.params(items).into()),
            other => other.clone(),
        };
        params.iter().map(strip).collect()
    }

    fn ty(&mut self, ty: Type) -> Type {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let context = self.context;
        let stripped = with_stack(|| match ty.kind(context) {
            TypeKind::Function { inputs, results } => {
                let [inputs, results] = [inputs, results]
                    .map(|types| types.iter().map(|&ty| self.ty(ty)).collect::<Vec<_>>());
                Type::function(context, &inputs, &results)
            }
            TypeKind::Identified(identified) if identified.def() == Struct::DEF => {
                self.identified_struct(ty, identified.params().unwrap_or(&[]))
            }
            TypeKind::Dialect { def, params } => {
                let stripped = Type::dialect(context, def, self.params(params));
                if self.types.contains_key(&ty) {
                    stripped
                } else {
                    self.keep_apart(ty, stripped)
                }
            }
            _ => ty,
        });
        *self.types.entry(ty).or_insert(stripped)
    }

    fn identified_struct(&mut self, ty: Type, params: &[Param]) -> Type {
        let context = self.context;
        let unused = loop {
            let identity = self.namer.automatic(context, Automatic::Struct);
            let candidate = Type::identified(context, Struct::DEF, identity);
            if Struct::of(context, candidate).is_none() {
                break candidate;
            }
        };
        self.types.insert(ty, unused);
        if unused.complete(context, &self.params(params)) {
            unused
        } else {
            ty
        }
    }

    /// `OpCopyLogical` needs its two types to differ, even once their names are gone.
    fn keep_apart(&mut self, original: Type, stripped: Type) -> Type {
        let context = self.context;
        match Array::of(context, stripped) {
            Some(array) if !self.arrays.insert(stripped) && original != stripped => {
                let copy = word_attr(context, self.types.len() as u32);
                Array {
                    decorations: array.decorations.with_entry(context, COPY, Some(copy)),
                    ..array
                }
                .to_type(context)
            }
            _ => stripped,
        }
    }
}
