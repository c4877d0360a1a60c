//! What a host needs to know to use the source: names, slots, workgroup sizes and function constants.

use crate::attributes::{Attribute, DEFAULT, ORIGINAL_NAME, Resource, ResourceKind};
use crate::types::ResourceArray;
use koine_core::Number;
use koine_core::attributes::Stage;
use koine_core::ops::{CoreModule, Func, Override, WorkgroupExtent};
use koine_ir::{Attr, Context, Diagnostic, Module, Op};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
struct Reflection<'a> {
    entry_points: Vec<EntryPoint<'a>>,
    function_constants: Vec<FunctionConstant<'a>>,
    fixed_overrides: serde_json::Map<String, Value>,
}

#[derive(Serialize)]
struct EntryPoint<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    stage: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    workgroup_size: Option<Vec<Value>>,
    resources: Vec<Slot<'a>>,
}

#[derive(Serialize)]
struct Names<'a> {
    name: &'a str,
    original_name: &'a str,
}

#[derive(Serialize)]
struct Slot<'a> {
    name: &'a str,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    binding: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<u32>,
    table: &'static str,
    slot: u32,
    count: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    argument_buffer: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    size_index: Option<u32>,
}

#[derive(Serialize)]
struct FunctionConstant<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    index: Option<u32>,
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
}

/// A JSON description of the entry points and function constants of `module`, which is Metal.
pub fn reflect(module: &Module) -> Result<String, Diagnostic> {
    let module = CoreModule::find(module)?;
    let context = module.context();
    let reflection = Reflection {
        entry_points: module.functions().filter_map(entry_point).collect(),
        function_constants: module.overrides().map(function_constant).collect(),
        fixed_overrides: module
            .fixed_overrides()
            .iter()
            .map(|entry| (entry.name.as_str(context).into(), number(context, entry.value)))
            .collect(),
    };
    Ok(serde_json::to_string_pretty(&reflection).expect("every key is a string") + "\n")
}

fn names(symbol: Op<'_>) -> Names<'_> {
    let context = symbol.context();
    let name = symbol.symbol_name().map_or("", |name| name.as_str(context));
    Names { name, original_name: symbol.attr(ORIGINAL_NAME).and_then(|name| name.as_str(context)).unwrap_or(name) }
}

fn entry_point(entry: Func<'_>) -> Option<EntryPoint<'_>> {
    let extent = |extent| match extent {
        WorkgroupExtent::Fixed(size) => json!(size),
        WorkgroupExtent::Override(name) => json!({ "function_constant": name.as_str(entry.context()) }),
    };
    Some(EntryPoint {
        stage: Stage::DEF.name_of(entry.stage()?.value())?,
        names: names(*entry),
        workgroup_size: entry.workgroup_size().map(|extents| extents.into_iter().map(extent).collect()),
        resources: (0..entry.parameter_types().len()).filter_map(|index| slot(entry, index)).collect(),
    })
}

fn slot(entry: Func<'_>, index: usize) -> Option<Slot<'_>> {
    let (resource, attribute) = (Resource::of_parameter(entry, index)?, Attribute::of_parameter(entry, index)?);
    let ty = entry.parameter_types()[index];
    Some(Slot {
        name: resource.name.as_str(entry.context()),
        kind: ResourceKind::DEF.name_of(resource.kind.value())?,
        group: resource.group,
        binding: resource.binding,
        element: resource.element,
        table: attribute.role.name(),
        slot: attribute.number?,
        count: ResourceArray::slot_count(entry.context(), ty),
        argument_buffer: ResourceArray::is_argument_buffer(entry.context(), ty),
        size_index: resource.size_index,
    })
}

fn function_constant(constant: Override<'_>) -> FunctionConstant<'_> {
    let context = constant.context();
    FunctionConstant {
        names: names(*constant),
        index: constant.constant_id(),
        ty: constant.value_type().display(context),
        default: constant.attr(DEFAULT).map(|value| number(context, value)),
    }
}

fn number(context: &Context, value: Attr) -> Value {
    match Number::of(context, value) {
        Some(number) if number.scalar().is_bool() => json!(number.as_bool()),
        Some(number) if number.scalar().is_float() => json!(number.as_float()),
        Some(number) => json!(number.as_int()),
        None => Value::Null,
    }
}
