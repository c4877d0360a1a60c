//! Core binds by group and number, and Metal by a slot in one of three tables that each entry point has.
//!
//! The slots that the user chose are taken first. The other resources get the lowest free ones, in order of binding.

use koine_core::FunctionParameter;
use koine_core::attributes::Binding;
use koine_core::ops::{CoreModule, Func};
use koine_core::transforms::support::Symbols;
use koine_ir::transform::{OptionKind, OptionValue, Pass, PassOptions};
use koine_ir::{Diagnostic, Module};
use koine_msl::attributes::{Resource, ResourceKind, Role};
use koine_msl::types::ResourceArray;
use rustc_hash::{FxHashMap, FxHashSet};
use std::str::FromStr;

pub(crate) static PASS: Pass = Pass::new(
    "msl-slots",
    "Gives each resource of each entry point a buffer, texture or sampler slot.",
    run,
)
.options(SlotOptions::OPTIONS)
.hidden();

koine_ir::pass_options! {
    /// The options of `--msl-slots`.
    SlotOptions {
        /// Slots to use, as in `0.1=texture:3,push_constants=buffer:0`.
        set as "set": Vec<SlotChoice>,
    }
}

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    assign_slots(module, &SlotOptions::from(options).set)
}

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

impl SlotChoice {
    fn read(text: &str) -> Option<Self> {
        let (subject, target) = text.split_once('=')?;
        let subject = match subject {
            "push_constants" => Subject::PushConstants,
            "buffer_sizes" => Subject::BufferSizes,
            "draw_index" => Subject::DrawIndex,
            _ => {
                let binding = Binding::from_dotted(subject)?;
                Subject::Binding(binding.group, binding.number)
            }
        };
        let (table, slot) = target.split_once(':')?;
        let table = match table {
            "buffer" => Role::Buffer,
            "texture" => Role::Texture,
            "sampler" => Role::Sampler,
            _ => return None,
        };
        Some(Self {
            text: text.to_owned(),
            subject,
            table,
            slot: slot.parse().ok()?,
        })
    }
}

impl FromStr for SlotChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text).ok_or_else(|| {
format!("`{text}` is no choice of slot: write `GROUP.BINDING=TABLE:SLOT`, as in `0.1=texture:3`")
})
    }
}

impl OptionValue for SlotChoice {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &str) -> Result<Self, String> {
        Self::read(text).ok_or_else(|| "choices such as `0.1=texture:3`".into())
    }

    fn to_text(&self) -> Option<String> {
        Some(self.text.clone())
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
    for entry in found.entry_points() {
        let requests = requests(entry, choices)?;
        signatures.push((entry.id(), assign(entry, &requests)?));
        all_requests.extend(requests);
    }
    for choice in choices {
        check_is_used(found, choice, &all_requests)?;
    }
    let mut symbols = Symbols::of(module)?;
    for (entry, parameters) in signatures {
        let result = symbols.function(entry).result_type();
        symbols.set_signature(entry, &parameters, result);
    }
    Ok(())
}

/// A binding that the module has must take at least one of the choices for it.
fn check_is_used(
    module: CoreModule<'_>,
    choice: &SlotChoice,
    requests: &[Request],
) -> Result<(), Diagnostic> {
    let mut of_subject = requests
        .iter()
        .filter(|request| Subject::of(request.resource) == choice.subject);
    let Some(first) = of_subject.next() else {
        return Ok(());
    };
    if first.chosen.is_some() || of_subject.any(|request| request.chosen.is_some()) {
        return Ok(());
    }
    let error = module.error(format_args!(
        "has no resource that `{}` could give a slot to",
        choice.text
    ));
    let name = first.resource.name.as_str(module.context());
    let table = first.table.name();
    Err(error.with_help(format!("`{name}` needs a `{table}` slot")))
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
        let is_view = (resource.kind != ResourceKind::Sampler && !earlier.is_empty())
            || earlier.contains(&resource.kind);
        if is_view
            && chosen.is_none()
            && let Some(last) = fitting.last()
        {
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
fn assign(entry: Func<'_>, requests: &[Request]) -> Result<Vec<FunctionParameter>, Diagnostic> {
    let context = entry.context();
    let mut parameters = entry.parameters();
    let mut taken = FxHashSet::default();
    for request in requests {
        let Request { table, count, .. } = *request;
        let limit = table.slots().unwrap_or(0);
        let is_free = |first: u32| {
            first.saturating_add(count) <= limit
                && (first..first + count).all(|slot| !taken.contains(&(table, slot)))
        };
        let name = request.resource.name.as_str(context);
        let table_name = table.name();
        let first = match request.chosen {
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
        let parameter = &mut parameters[request.position];
        *parameter = table.at(first).attach(context, *parameter);
    }
    Ok(parameters)
}
