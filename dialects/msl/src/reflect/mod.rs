//! What a host needs to know to use the source: names, slots, workgroup sizes and function constants.
//!
//! Stages, kinds and types have core's names, so that only the slots and the requirements are particular to Metal.

mod interface;

use crate::attributes::{
    Attribute, DEFAULT, Modes, ORIGINAL_ID, Resource, ResourceKind, Role, original_name,
};
use crate::types::ResourceArray;
use interface::{Signature, Variable};
use koine_core::attributes::Stage;
use koine_core::ops::{CoreModule, Func, Override, PointerAt, WorkgroupExtent};
use koine_core::types::{Texture, TextureDimension};
use koine_core::{Number, References};
use koine_ir::{Attr, Context, Diagnostic, Module, Op, Text};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
struct Reflection<'a> {
    entry_points: Vec<EntryPoint<'a>>,
    function_constants: Vec<FunctionConstant<'a>>,
    fixed_overrides: serde_json::Map<String, Value>,
    fast_math: bool,
}

#[derive(Serialize)]
struct EntryPoint<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    stage: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    workgroup_size: Option<Vec<Value>>,
    resources: Vec<Slot<'a>>,
    inputs: Vec<Variable<'a>>,
    outputs: Vec<Variable<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clip_space_y: Option<Direction>,
    requires: Vec<Requirement>,
}

/// Where on the screen a greater y of the shader's position lies.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    Down,
}

/// What the host must do for an entry point to mean what it should.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Requirement {
    /// Compile with `preserveInvariance`, without which `[[invariant]]` is ignored.
    PreserveInvariance,
    /// Turn on vertex amplification, with one output for each view.
    VertexAmplification,
    /// Pair it only with a stage that has exactly the same type at each location.
    EqualStageTypes,
    /// Turn rasterization off, since it gives no position.
    NoRasterization,
    /// Make resident what it reaches through addresses and argument buffers, since Metal does not see that bound.
    ResidentResources,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    dimension: Option<&'static str>,
}

#[derive(Serialize)]
struct FunctionConstant<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    id: Option<u32>,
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
    let modes = Modes::of(*module);
    let with_addresses = References::of(module)?.functions_reaching(|op| op.is(PointerAt::DEF));
    let mut fixed_overrides = serde_json::Map::new();
    for entry in module.fixed_overrides() {
        fixed_overrides.insert(
            entry.name.as_str(context).into(),
            number(context, entry.value),
        );
    }
    let describe = |function| entry_point(function, modes, &with_addresses);
    let reflection = Reflection {
        entry_points: module.functions().filter_map(describe).collect(),
        fast_math: modes.contains(Modes::FAST_MATH),
        function_constants: module.overrides().map(function_constant).collect(),
        fixed_overrides,
    };
    Ok(serde_json::to_string_pretty(&reflection).expect("every key is a string") + "\n")
}

fn names(symbol: Op<'_>) -> Names<'_> {
    let context = symbol.context();
    let name = symbol.symbol_name().map_or("", |name| name.as_str(context));
    Names {
        name,
        original_name: original_name(symbol),
    }
}

fn entry_point<'a>(
    entry: Func<'a>,
    modes: Modes,
    with_addresses: &FxHashSet<Text>,
) -> Option<EntryPoint<'a>> {
    let stage = entry.stage()?;
    let signature = Signature::of(entry);
    let clip_space_y = match stage {
        Stage::Vertex if modes.contains(Modes::FLIPPED_Y) => Some(Direction::Down),
        Stage::Vertex => Some(Direction::Up),
        Stage::Fragment | Stage::Compute => None,
    };
    let extent = |extent| match extent {
        WorkgroupExtent::Fixed(size) => json!(size),
        WorkgroupExtent::Override(name) => {
            json!({ "function_constant": name.as_str(entry.context()) })
        }
    };
    let resources: Vec<_> = (0..entry.parameter_types().len())
        .filter_map(|index| slot(entry, index))
        .collect();
    let mut requires = requirements(stage, &signature);
    if with_addresses.contains(&entry.sym_name())
        || resources.iter().any(|resource| resource.argument_buffer)
    {
        requires.push(Requirement::ResidentResources);
    }
    Some(EntryPoint {
        stage: Stage::DEF.name_of(stage.value())?,
        names: names(*entry),
        workgroup_size: entry
            .workgroup_size()
            .map(|extents| extents.into_iter().map(extent).collect()),
        resources,
        inputs: signature.inputs(),
        outputs: signature.outputs(),
        clip_space_y,
        requires,
    })
}

fn requirements(stage: Stage, signature: &Signature<'_>) -> Vec<Requirement> {
    let mut required = Vec::new();
    if signature.has(Role::Invariant) {
        required.push(Requirement::PreserveInvariance);
    }
    if signature.has(Role::AmplificationId) {
        required.push(Requirement::VertexAmplification);
    }
    if signature.has(Role::Location) {
        required.push(Requirement::EqualStageTypes);
    }
    if stage == Stage::Vertex && !signature.has(Role::Position) {
        required.push(Requirement::NoRasterization);
    }
    required
}

fn slot(entry: Func<'_>, index: usize) -> Option<Slot<'_>> {
    let resource = Resource::of_parameter(entry, index)?;
    let attribute = Attribute::of_parameter(entry, index)?;
    let ty = entry.parameter_types()[index];
    let element = ResourceArray::element_or_self(entry.context(), ty);
    let texture = Texture::of(entry.context(), element);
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
        dimension: texture
            .and_then(|texture| TextureDimension::DEF.name_of(texture.dimension.value())),
    })
}

fn function_constant(constant: Override<'_>) -> FunctionConstant<'_> {
    let context = constant.context();
    FunctionConstant {
        names: names(*constant),
        id: ORIGINAL_ID.get(*constant).or(constant.constant_id()),
        index: constant.constant_id(),
        ty: constant.value_type().display(context),
        default: DEFAULT.get(*constant).map(|value| number(context, value)),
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
