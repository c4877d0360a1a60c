//! Core binds by group and number, and Metal by a slot in one of three tables that each entry point has.
//!
//! The slots that the user chose are taken first. The other resources get the lowest free ones, in order of binding.

use crate::step::{one, parameters, step};
use koine_core::ops::{CoreModule, Func};
use koine_core::transforms::support::{Outcome, Symbols, set_signature};
use koine_ir::transform::{OptionKind, PassOption};
use koine_ir::{Attr, Diagnostic, Module, Type};
use koine_msl::attributes::{Attribute, Resource, ResourceKind, Role};
use koine_msl::types::ResourceArray;
use rustc_hash::FxHashSet;
use std::str::FromStr;

step!(
    "msl-slots",
    "Gives each resource of each entry point a buffer, texture or sampler slot.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES | TARGET_INTERFACE | LOCAL_GLOBALS | POINTERS_IN_STRUCTS),
    adds(NONE),
    |module, options| {
        let choices: Result<Vec<_>, _> =
            options.text("set").into_iter().flat_map(|all| all.split(',')).map(str::parse).collect();
        let location = module.top().location();
        assign_slots(module, &choices.map_err(|message: String| one(Diagnostic::error(location, message)))?)
    },
    &[PassOption::new("set", OptionKind::Text, "Slots to use, as in `0.1=texture:3,push_constants=buffer:0`.")]
);

/// A slot that the user chose. It is read from `0.1=texture:3`, `push_constants=buffer:0` or `buffer_sizes=buffer:30`.
#[derive(Clone, Debug)]
pub struct SlotChoice {
    text: String,
    subject: Subject,
    table: Role,
    slot: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Binding(u32, u32),
    PushConstants,
    BufferSizes,
    DrawIndex,
}

impl Subject {
    fn of(resource: Resource) -> Self {
        match resource.group.zip(resource.binding) {
            Some((group, number)) => Self::Binding(group, number),
            None if resource.kind == ResourceKind::BufferSizes => Self::BufferSizes,
            None if resource.kind == ResourceKind::DrawIndex => Self::DrawIndex,
            None => Self::PushConstants,
        }
    }
}

impl FromStr for SlotChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (subject, place) = text.split_once('=')?;
            let subject = match (subject, subject.split_once('.')) {
                ("push_constants", _) => Subject::PushConstants,
                ("buffer_sizes", _) => Subject::BufferSizes,
                ("draw_index", _) => Subject::DrawIndex,
                (_, binding) => Subject::Binding(binding?.0.parse().ok()?, binding?.1.parse().ok()?),
            };
            let (table, slot) = place.split_once(':')?;
            let table = Role::from_value(Role::DEF.value_of(table)?).filter(|table| table.slots().is_some())?;
            Some(Self { text: text.to_owned(), subject, table, slot: slot.parse().ok()? })
        };
        parse().ok_or_else(|| {
            format!("`{text}` is no choice of slot: write `GROUP.BINDING=TABLE:SLOT`, as in `0.1=texture:3`")
        })
    }
}

/// Gives the resources of `module`, which has been converted to Metal, their slots afresh.
///
/// # Errors
/// If a choice fits no resource, two choices clash, or a table is full.
pub fn assign_slots(module: &mut Module, choices: &[SlotChoice]) -> Outcome {
    let found = CoreModule::find(module).map_err(one)?;
    let mut is_used = vec![false; choices.len()];
    let entries = found.functions().filter(|function| function.stage().is_some());
    let assigned = entries.map(|entry| Ok((entry.id(), assign(entry, choices, &mut is_used)?, entry.result_type())));
    let assigned: Vec<_> = assigned.collect::<Result<_, _>>().map_err(one)?;
    if let Some(unused) = is_used.iter().position(|&is_used| !is_used) {
        return Err(one(
            found.error(format_args!("has no resource that `{}` could give a slot to", choices[unused].text))
        ));
    }
    let mut symbols = Symbols::of(module)?;
    assigned
        .into_iter()
        .for_each(|(entry, parameters, result)| set_signature(&mut symbols, entry, &parameters, result));
    Ok(())
}

fn assign(entry: Func<'_>, choices: &[SlotChoice], is_used: &mut [bool]) -> Result<Vec<(Type, Attr)>, Diagnostic> {
    let (context, mut parameters) = (entry.context(), parameters(entry));
    let mut owners = FxHashSet::default();
    let mut resources = Vec::new();
    for (index, resource) in
        (0..parameters.len()).filter_map(|index| Some((index, Resource::of_parameter(entry, index)?)))
    {
        let table = resource.kind.table(context, parameters[index].0);
        let fits = |choice: &SlotChoice| choice.subject == Subject::of(resource) && choice.table == table;
        // Two globals at one binding are two parameters, and only the first can have the chosen slot.
        let choice = choices.iter().position(fits).filter(|&choice| owners.insert((choice, resource.element)));
        choice.into_iter().for_each(|choice| is_used[choice] = true);
        resources.push((
            choice.map(|choice| choices[choice].slot.saturating_add(resource.element.unwrap_or(0))),
            resource,
            index,
        ));
    }
    resources.sort_by_key(|&(chosen, resource, _)| (chosen.is_none(), Subject::of(resource)));

    let mut taken = FxHashSet::default();
    for (chosen, resource, index) in resources {
        let (ty, attrs) = &mut parameters[index];
        let table = resource.kind.table(context, *ty);
        let (count, limit) = (ResourceArray::slot_count(context, *ty), table.slots().unwrap_or(0));
        let is_free = |&first: &u32| {
            first.saturating_add(count) <= limit && (first..first + count).all(|slot| !taken.contains(&(table, slot)))
        };
        let first = chosen.map_or_else(|| (0..limit).find(is_free), |chosen| Some(chosen).filter(is_free)).ok_or_else(
            || {
                let (name, table) = (resource.name.as_str(context), table.name());
                entry.error(match chosen {
                    Some(slot) => {
                        format!("cannot have `{name}` at {table} {slot}, which is taken or past Metal's {limit}")
                    }
                    None => format!("has no {table} slot left for `{name}`: Metal has {limit}"),
                })
            },
        )?;
        taken.extend((first..first + count).map(|slot| (table, slot)));
        *attrs = attrs.with_entry(context, Attribute::KEY, Some(table.at(first).build(context)));
    }
    Ok(parameters)
}
