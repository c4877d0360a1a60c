//! Core binds by group and number, and Metal by a slot in one of three tables that each entry point has.
//!
//! The slots that the user chose are taken first. The other resources get the lowest free ones, in order of binding.

use crate::step::{parameters, step};
use koine_core::ops::{CoreModule, Func};
use koine_core::transforms::support::{Symbols, set_signature};
use koine_ir::transform::{OptionKind, PassOption};
use koine_ir::{Attr, Diagnostic, Module, Type};
use koine_msl::attributes::{Attribute, Resource, ResourceKind, Role};
use koine_msl::types::ResourceArray;
use rustc_hash::{FxHashMap, FxHashSet};
use std::str::FromStr;

step!(
    "msl-slots",
    "Gives each resource of each entry point a buffer, texture or sampler slot.",
    accepts(
        INT8 | VECTOR_ELEMENT_POINTERS
            | IO_VARIABLES
            | TARGET_INTERFACE
            | LOCAL_GLOBALS
            | POINTERS_IN_STRUCTS
    ),
    adds(NONE),
    |module, options| {
        let choices: Result<Vec<_>, _> = options
            .text("set")
            .into_iter()
            .flat_map(|all| all.split(','))
            .map(str::parse)
            .collect();
        let location = module.top().location();
        assign_slots(
            module,
            &choices.map_err(|message: String| Vec::from(Diagnostic::error(location, message)))?,
        )
    },
    &[PassOption::new(
        "set",
        OptionKind::Text,
        "Slots to use, as in `0.1=texture:3,push_constants=buffer:0`."
    )]
);

/// A slot that the user chose. It is read from `0.1=texture:3`, `push_constants=buffer:0` or `buffer_sizes=buffer:30`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotChoice {
    text: String,
    subject: Subject,
    table: Role,
    slot: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
                (_, binding) => {
                    Subject::Binding(binding?.0.parse().ok()?, binding?.1.parse().ok()?)
                }
            };
            let (table, slot) = place.split_once(':')?;
            let table = Role::from_value(Role::DEF.value_of(table)?)
                .filter(|table| table.slots().is_some())?;
            Some(Self {
                text: text.to_owned(),
                subject,
                table,
                slot: slot.parse().ok()?,
            })
        };
        parse().ok_or_else(|| {
            format!("`{text}` is no choice of slot: write `GROUP.BINDING=TABLE:SLOT`, as in `0.1=texture:3`")
        })
    }
}

/// Gives the resources of `module`, which has been converted to Metal, their slots afresh.
///
/// A choice for a binding that the module lacks is ignored, so that one list serves many shaders.
///
/// # Errors
/// If a binding has choices but none in a table that it needs, two choices clash, or a table is full.
pub fn assign_slots(module: &mut Module, choices: &[SlotChoice]) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let mut signatures = Vec::new();
    let mut all_requests = Vec::new();
    for entry in found
        .functions()
        .filter(|function| function.stage().is_some())
    {
        let requests = requests(entry, choices)?;
        signatures.push((entry.id(), assign(entry, &requests)?, entry.result_type()));
        all_requests.extend(requests);
    }
    for choice in choices {
        let mut of_subject = all_requests
            .iter()
            .filter(|request| Subject::of(request.resource) == choice.subject);
        if let Some(first) = of_subject.clone().next()
            && of_subject.all(|request| request.chosen.is_none())
        {
            let error = found.error(format_args!(
                "has no resource that `{}` could give a slot to",
                choice.text
            ));
            let name = first.resource.name.as_str(found.context());
            return Err(Vec::from(error.with_help(format!(
                "`{name}` needs a `{}` slot",
                first.table.name()
            ))));
        }
    }
    let mut symbols = Symbols::of(module)?;
    for (entry, parameters, result) in signatures {
        set_signature(&mut symbols, entry, &parameters, result);
    }
    Ok(())
}

/// A parameter that needs slots.
struct Request {
    position: usize,
    resource: Resource,
    table: Role,
    count: u32,
    chosen: Option<u32>,
}

/// Those with a chosen slot come first, and then the others in order of binding.
///
/// A binding that is several parameters in one table takes its choices for that table in order.
fn requests(entry: Func<'_>, choices: &[SlotChoice]) -> Result<Vec<Request>, Diagnostic> {
    let context = entry.context();
    let mut requests = Vec::new();
    let mut earlier_kinds = FxHashMap::<_, Vec<ResourceKind>>::default();
    for (position, &ty) in entry.parameter_types().iter().enumerate() {
        let Some(resource) = Resource::of_parameter(entry, position) else {
            continue;
        };
        let subject = Subject::of(resource);
        let table = resource.kind.table(context, ty);
        let element = resource.element.unwrap_or(0);
        let fitting: Vec<_> = choices
            .iter()
            .filter(|choice| choice.subject == subject && choice.table == table)
            .collect();
        let earlier = earlier_kinds.entry((subject, table, element)).or_default();
        let chosen = fitting
            .get(earlier.len())
            .map(|choice| choice.slot.saturating_add(element));
        // The sampler of a combined resource is another thing, but a view would be left unbound.
        let is_view = resource.kind != ResourceKind::Sampler && !earlier.is_empty()
            || earlier.contains(&resource.kind);
        if let Some(last) = fitting.last().filter(|_| chosen.is_none() && is_view) {
            let name = resource.name.as_str(context);
            let error = entry.error(format_args!(
                "needs another slot for `{name}`, which Metal cannot cast from `{}`",
                last.text
            ));
            return Err(error.with_help(
                "choose one more slot for this binding, and bind the resource at both",
            ));
        }
        earlier.push(resource.kind);
        requests.push(Request {
            position,
            resource,
            table,
            count: ResourceArray::slot_count(context, ty),
            chosen,
        });
    }
    requests.sort_by_key(|request| (request.chosen.is_none(), Subject::of(request.resource)));
    Ok(requests)
}

/// The parameters of `entry`, with their slots.
fn assign(entry: Func<'_>, requests: &[Request]) -> Result<Vec<(Type, Attr)>, Diagnostic> {
    let context = entry.context();
    let mut parameters = parameters(entry);
    let mut taken = FxHashSet::default();
    for &Request {
        position,
        resource,
        table,
        count,
        chosen,
    } in requests
    {
        let limit = table.slots().unwrap_or(0);
        let is_free = |first: u32| {
            first.saturating_add(count) <= limit
                && (first..first + count).all(|slot| !taken.contains(&(table, slot)))
        };
        let name = resource.name.as_str(context);
        let table_name = table.name();
        let first = match chosen {
            Some(slot) if is_free(slot) => slot,
            Some(slot) => {
                let rule = format!(
                    "cannot have `{name}` at {table_name} {slot}, which is taken or past Metal's {limit}"
                );
                return Err(entry.error(rule));
            }
            None => (0..limit).find(|&slot| is_free(slot)).ok_or_else(|| {
                entry.error(format_args!(
                    "has no {table_name} slot left for `{name}`: Metal has {limit}"
                ))
            })?,
        };
        taken.extend((first..first + count).map(|slot| (table, slot)));
        let (_, attrs) = &mut parameters[position];
        *attrs = attrs.with_entry(
            context,
            Attribute::KEY,
            Some(table.at(first).build(context)),
        );
    }
    Ok(parameters)
}
