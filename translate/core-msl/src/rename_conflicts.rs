//! Core's names are any text and may repeat. Each thing that Metal declares gets an identifier of its own, which
//! is the user's name wherever that is free. No local hides another name, so scopes need no thought.

use crate::step::step;
use koine_core::ops::{
    AddressOf, Call, CoreModule, Func, Let, Override, OverrideValue, Var, WorkgroupExtent,
};
use koine_core::transforms::support::{Symbols, retype};
use koine_core::types::{Array, BindingArray, CoreType, Length, NewStruct, Struct};
use koine_ir::declare::Property;
use koine_ir::syntax::{given_value_name, without_suffix};
use koine_ir::transform::{Rewriter, for_each_body};
use koine_ir::{Attr, Context, Diagnostic, Module, Op, OpId, Text, Type};
use koine_msl::attributes::ORIGINAL_NAME;
use koine_msl::names::is_free;
use koine_msl::ops::{Table, TableValue};
use koine_msl::types::{Interface, ResourceArray, used_in};
use rustc_hash::{FxHashMap, FxHashSet};

step!(
    "rename-conflicts",
    "Gives every symbol, struct, member and local an identifier that nothing else in Metal has.",
    accepts(
        INT8 | VECTOR_ELEMENT_POINTERS
            | IO_VARIABLES
            | TARGET_INTERFACE
            | LOCAL_GLOBALS
            | POINTERS_IN_STRUCTS
    ),
    adds(NONE),
    |module, _| run(module, &[])
);

/// The names of one scope.
struct Namer<'a> {
    context: &'a Context,
    outer: &'a FxHashSet<Text>,
    taken: FxHashSet<Text>,
    /// The last number that was tried on each stem.
    numbers: FxHashMap<String, u32>,
}

impl<'a> Namer<'a> {
    fn new(context: &'a Context, outer: &'a FxHashSet<Text>) -> Self {
        Self {
            context,
            outer,
            taken: FxHashSet::default(),
            numbers: FxHashMap::default(),
        }
    }

    /// A name that the text form would take for one of its own making is avoided, as it would be lost there.
    fn claim(&mut self, name: Text) -> bool {
        let text = name.as_str(self.context);
        is_free(text)
            && given_value_name(text) == Some(text)
            && !self.outer.contains(&name)
            && self.taken.insert(name)
    }

    fn fresh(&mut self, wanted: Option<Text>) -> Text {
        let stem = stem(wanted.map_or("", |name| without_suffix(name.as_str(self.context))));
        let mut number = self.numbers.get(&stem).copied().unwrap_or(0);
        loop {
            let name = Text::new(
                self.context,
                if number == 0 {
                    stem.clone()
                } else {
                    format!("{stem}_{number}")
                },
            );
            number += 1;
            if self.claim(name) {
                self.numbers.insert(stem, number);
                return name;
            }
        }
    }

    /// A name for each of `wanted`. Those that can stay as they are come first, so no new name displaces one.
    fn all(&mut self, wanted: &[Option<Text>]) -> Vec<Text> {
        let kept: Vec<_> = wanted
            .iter()
            .map(|name| name.filter(|&name| self.claim(name)))
            .collect();
        kept.into_iter()
            .zip(wanted)
            .map(|(kept, &wanted)| kept.unwrap_or_else(|| self.fresh(wanted)))
            .collect()
    }
}

/// The letters and digits of `name`, with one underscore for whatever stands between them.
/// glslang ends the name of a function in its signature, as in `shade(vf3;`, which is left out.
fn stem(name: &str) -> String {
    let name = name.split_once('(').map_or(name, |(own, _)| own);
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let starts_well = words
        .first()
        .is_some_and(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()));
    (!starts_well)
        .then_some("v")
        .into_iter()
        .chain(words)
        .collect::<Vec<_>>()
        .join("_")
}

fn declared_name(context: &Context, ty: Type) -> Option<Text> {
    Struct::of(context, ty)
        .map(Struct::name)
        .or_else(|| Interface::of(context, ty).map(|found| found.name))
}

/// Whether the host looks `symbol` up by its name.
pub(crate) fn is_public(symbol: Op<'_>) -> bool {
    symbol.is(Override::DEF) || Func::of(symbol).is_some_and(|function| function.stage().is_some())
}

/// `chosen` gives some symbols the names that they are to ask for, in place of their own.
pub(crate) fn run(module: &mut Module, chosen: &[(OpId, Text)]) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let context = found.context();
    let nothing = FxHashSet::default();
    let mut symbols: Vec<_> = found.children().collect();
    symbols.sort_by_key(|&symbol| !is_public(symbol));
    let used: Vec<_> = used_in(found).into_iter().map(|(ty, _)| ty).collect();
    let declared: Vec<_> = used
        .iter()
        .filter_map(|&ty| Some((ty, declared_name(context, ty)?)))
        .collect();
    let mut wanted = Vec::new();
    for symbol in &symbols {
        let choice = chosen.iter().find(|&&(op, _)| op == symbol.id());
        wanted.push(choice.map(|&(_, name)| name).or(symbol.symbol_name()));
    }
    wanted.extend(declared.iter().map(|&(_, name)| Some(name)));
    let mut namer = Namer::new(context, &nothing);
    let names = namer.all(&wanted);
    let globals = namer.taken;
    let (symbol_names, type_names) = names.split_at(symbols.len());

    let changes = symbols
        .iter()
        .zip(symbol_names)
        .filter_map(|(symbol, &new)| Some((symbol.id(), symbol.symbol_name()?, new)));
    let changes: Vec<_> = changes.filter(|(_, old, new)| old != new).collect();
    let renamed: FxHashMap<_, _> = changes.iter().map(|&(_, old, new)| (old, new)).collect();
    let mut types = Types {
        names: declared
            .iter()
            .map(|&(ty, _)| ty)
            .zip(type_names.iter().copied())
            .collect(),
        hidden: type_names.iter().copied().collect(),
        symbols: &renamed,
        changed: FxHashMap::default(),
    };
    for ty in used {
        types.add(context, ty);
    }

    let mut symbols = Symbols::of(module)?;
    for (symbol, old, new) in changes {
        symbols.set_attr(symbol, "sym_name", Attr::text(symbols.context, new));
        if is_public(symbols.op(symbol)) && symbols.op(symbol).attr(ORIGINAL_NAME).is_none() {
            symbols.set_attr(symbol, ORIGINAL_NAME, Attr::text(symbols.context, old));
        }
    }
    if !types.changed.is_empty() {
        retype(module, |_, ty| types.changed.get(&ty).copied())?;
    }
    for_each_body(module, |body| {
        rename_inside(body, &renamed, &types.changed, &globals);
        Ok(())
    })
}

/// The types with their new names. Each is added after its parts.
struct Types<'a> {
    names: FxHashMap<Type, Text>,
    /// A member of one of these names would hide the type.
    hidden: FxHashSet<Text>,
    symbols: &'a FxHashMap<Text, Text>,
    changed: FxHashMap<Type, Type>,
}

impl Types<'_> {
    fn add(&mut self, context: &Context, ty: Type) {
        if let Some(new) = self.rebuild(context, ty).filter(|&new| new != ty) {
            self.changed.insert(ty, new);
        }
    }

    fn rebuild(&self, context: &Context, ty: Type) -> Option<Type> {
        let part = |ty| self.changed.get(&ty).copied().unwrap_or(ty);
        let member_names = |wanted: Vec<_>| Namer::new(context, &self.hidden).all(&wanted);
        let length = |length| match length {
            Length::Override(name) => self
                .symbols
                .get(&name)
                .map_or(length, |&new| Length::Override(new)),
            _ => length,
        };
        if let Some(mut interface) = Interface::of(context, ty) {
            let names = member_names(
                interface
                    .members
                    .iter()
                    .map(|member| Some(member.name))
                    .collect(),
            );
            for (member, name) in interface.members.iter_mut().zip(names) {
                member.name = name;
            }
            return Some(
                Interface {
                    name: self.names[&ty],
                    ..interface
                }
                .build(context),
            );
        }
        Some(match CoreType::of(context, ty) {
            Some(CoreType::Pointer(pointer)) => pointer.to(part(pointer.pointee)).ty(context),
            Some(CoreType::Array(array)) => Array {
                element: part(array.element),
                length: length(array.length),
                ..array
            }
            .ty(context),
            Some(CoreType::BindingArray(array)) => BindingArray {
                element: part(array.element),
                length: length(array.length),
            }
            .ty(context),
            Some(CoreType::Struct(structure)) => {
                let mut new = NewStruct::new(context, self.names[&ty]);
                let names = member_names(
                    structure
                        .members()
                        .map(|member| Some(member.name))
                        .collect(),
                );
                for (member, name) in structure.members().zip(names) {
                    new.member_at(name, part(member.ty), member.offset, member.io);
                }
                new.size(structure.layout().size)
                    .align(structure.layout().align)
                    .block(structure.is_block())
                    .ty()
            }
            Some(_) => return None,
            None => ResourceArray::of(context, ty).map(|array| {
                ResourceArray {
                    element: part(array.element),
                    ..array
                }
                .build(context)
            })?,
        })
    }
}

/// Names the locals of a body, and points its references at the renamed symbols and types.
fn rename_inside(
    body: &mut Rewriter<'_>,
    renamed: &FxHashMap<Text, Text>,
    types: &FxHashMap<Type, Type>,
    globals: &FxHashSet<Text>,
) {
    let context = body.context();
    let mut locals = Vec::from_iter(
        body.entry()
            .into_iter()
            .flat_map(|block| body.block(block).arguments().ids()),
    );
    for op in body.ops() {
        let view = body.op(op);
        let references = [
            (Call::DEF, "callee"),
            (AddressOf::DEF, "global"),
            (OverrideValue::DEF, "source"),
            (TableValue::DEF, "source"),
        ];
        if view.is(Let::DEF) || view.is(Var::DEF) {
            locals.push(view.result(0).id());
        } else if let Some((_, property)) = references.into_iter().find(|(def, _)| view.is(def)) {
            if let Some(&new) = view
                .attr(property)
                .and_then(|old| renamed.get(&old.as_symbol(context)?))
            {
                body.set_attr(op, property, Attr::symbol(context, new));
            }
        } else if let Some(table) = Table::of(view) {
            let ty = types
                .get(&table.value_type())
                .map(|&ty| Attr::of_type(context, ty));
            if let Some(ty) = ty {
                body.set_attr(op, "value_type", ty);
            }
        } else if let Some(extents) = Func::of(view).and_then(Func::workgroup_size) {
            let rename = |extent| match extent {
                WorkgroupExtent::Override(name) => renamed
                    .get(&name)
                    .map_or(extent, |&new| WorkgroupExtent::Override(new)),
                WorkgroupExtent::Fixed(_) => extent,
            };
            body.set_attr(
                op,
                "workgroup_size",
                <Vec<WorkgroupExtent>>::write(context, extents.into_iter().map(rename).collect()),
            );
        }
    }
    let wanted: Vec<_> = locals
        .iter()
        .map(|&local| body.value(local).name())
        .collect();
    for (local, name) in locals
        .into_iter()
        .zip(Namer::new(context, globals).all(&wanted))
    {
        body.body_mut().set_value_name(local, Some(name));
    }
}
