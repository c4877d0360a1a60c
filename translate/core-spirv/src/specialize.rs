//! Sets the spec constants of a spirv module or the overrides of a core module, which are the same to a host.

use crate::lift::shape_of;
use koine_core::interpreter::Datum;
use koine_core::ops::{CoreModule, Func, Override, WorkgroupExtent};
use koine_core::types::{Scalar, Shape};
use koine_core::{Number, overrides};
use koine_ir::analysis::SymbolTable;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Diagnostic, IntBits, Module, Op, Text, Type, closest_name};
use koine_spirv::attributes::NAME;
use koine_spirv::ops::{SpecConstant, SpirvModule};
use koine_spirv::specialize::{self, Extent};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::str::FromStr;

/// A value for the constants that share one id. Its text is `ID=VALUE` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    name_or_id: String,
    value: Json,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((name_or_id, value)) = text.rsplit_once('=') else {
            return Err(format!(
                "needs an id or a name, and a value, as in `0=64` or `width=8`, not `{text}`"
            ));
        };
        // JSON has no word for `nan` or `inf`, and takes them as strings.
        let value = value.parse().unwrap_or_else(|_| Json::from(value));
        Ok(Self {
            name_or_id: name_or_id.to_owned(),
            value,
        })
    }
}

/// What a host would choose when it makes a pipeline, chosen now.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Specialization {
    /// The values of constants. Where two are for one id, the later counts.
    pub settings: Vec<Setting>,
    /// The size of each workgroup. Where a constant gives an extent, this sets that constant.
    pub workgroup_size: Option<[u32; 3]>,
}

/// A constant that a host can set.
#[derive(Clone, Copy)]
struct Settable<'a> {
    op: Op<'a>,
    name: Text,
    id: u32,
    ty: Type,
}

/// What must change in a module.
#[derive(Default)]
struct Changes {
    core: overrides::Values,
    spirv: FxHashMap<Text, Attr>,
    warnings: Vec<Diagnostic>,
}

impl Specialization {
    /// Fixes the constants of the spirv or core module in `module`, and folds what depends on them.
    pub fn apply(&self, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
        let changes = self.plan(module)?;
        module.warn(changes.warnings);
        if CoreModule::find(module).is_ok() {
            if let Some(size) = self.workgroup_size {
                overrides::set_workgroup_size(module, size)?;
            }
            overrides::set(module, &changes.core)?;
        } else {
            if let Some(size) = self.workgroup_size {
                specialize::set_workgroup_size(module, size)?;
            }
            specialize::set_constants(module, &changes.spirv)?;
        }
        Ok(())
    }

    fn plan(&self, module: &Module) -> Result<Changes, Diagnostic> {
        let owner = find_owner(module)?;
        let constants: Vec<_> = owner.children().filter_map(Settable::of).collect();
        let mut changes = Changes::default();
        let mut values = BTreeMap::new();
        for setting in &self.settings {
            let id = find_id(owner, &constants, &setting.name_or_id)?;
            values.insert(id, setting.value.clone());
        }
        if let Some(size) = self.workgroup_size {
            add_workgroup_size(owner, size, &mut values, &mut changes.warnings)?;
        }
        for constant in constants {
            let Some(value) = values.get(&constant.id) else {
                continue;
            };
            let number = constant.number(value)?;
            let bits = IntBits::from_words([number.bits()], number.scalar().width());
            changes.core.insert(constant.name, number);
            changes.spirv.insert(
                constant.name,
                Attr::number(owner.context(), constant.ty, bits),
            );
        }
        Ok(changes)
    }
}

impl<'a> Settable<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        let name = op.symbol_name()?;
        if let Some(source) = Override::of(op) {
            return Some(Self {
                op,
                name,
                id: source.constant_id()?,
                ty: source.value_type(),
            });
        }
        let source = SpecConstant::of(op)?;
        Some(Self {
            op,
            name,
            id: source.spec_id()?,
            ty: source.default_value().ty(op.context())?,
        })
    }

    /// The name that its author gave it.
    fn given_name(self) -> &'a str {
        let context = self.op.context();
        let explicit = self.op.attr(NAME).and_then(|name| name.as_str(context));
        explicit.unwrap_or(without_suffix(self.name.as_str(context)))
    }

    fn number(self, value: &Json) -> Result<Number, Diagnostic> {
        let context = self.op.context();
        let Some(Shape { scalar, .. }) = shape_of(context, self.ty) else {
            return Err(self.op.error("has a type that no value can be given for"));
        };
        // Vulkan's hosts give a boolean as a number.
        if let (Scalar::Bool, Some(truth @ (0 | 1))) = (scalar, value.as_u64()) {
            return Ok((truth == 1).into());
        }
        match Datum::from_json(context, scalar.ty(context), value) {
            Ok(Datum::Number(number)) => Ok(number),
            Ok(_) => Err(self.op.error("cannot be set to a composite")),
            Err(mistake) => Err(self.op.error(format_args!("cannot be set: {mistake}"))),
        }
    }
}

/// The one module whose constants can be set.
fn find_owner(module: &Module) -> Result<Op<'_>, Diagnostic> {
    let spirv = SpirvModule::all_in(module.top());
    match (CoreModule::find(module), spirv.as_slice()) {
        (Ok(core), []) => Ok(*core),
        (Err(_), &[spirv]) => Ok(*spirv),
        _ => Err(module
            .top()
            .error("needs just one `spirv.module` or `core.module` to have constants set")),
    }
}

/// An id or a symbol comes before a name that several constants may have been given.
fn find_id(
    module: Op<'_>,
    constants: &[Settable<'_>],
    name_or_id: &str,
) -> Result<u32, Diagnostic> {
    let id = name_or_id.parse::<u32>().ok();
    for constant in constants {
        if id == Some(constant.id) || constant.name.as_str(module.context()) == name_or_id {
            return Ok(constant.id);
        }
    }
    if let Some(constant) = constants
        .iter()
        .find(|constant| constant.given_name() == name_or_id)
    {
        return Ok(constant.id);
    }

    let error = module.error(format_args!(
        "has no constant `{name_or_id}` that can be set"
    ));
    if constants.is_empty() {
        return Err(error);
    }
    let names = constants.iter().map(|constant| constant.given_name());
    if id.is_none()
        && let Some(near) = closest_name(name_or_id, names)
    {
        return Err(error.with_help(format!("did you mean `{near}`?")));
    }
    let mut listed = Vec::new();
    for constant in constants {
        listed.push(format!("{} (`{}`)", constant.id, constant.given_name()));
    }
    Err(error.with_help(format!("it has {}", listed.join(", "))))
}

/// Adds a value for each id that gives an extent, so that the constants which share that id follow it.
fn add_workgroup_size(
    module: Op<'_>,
    wanted: [u32; 3],
    values: &mut BTreeMap<u32, Json>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let sizes = workgroup_sizes(module);
    module.require(
        !sizes.is_empty(),
        "has no entry point with a workgroup size",
    )?;
    let mut is_compiled_in = false;
    for size in sizes {
        for (extent, wanted) in size.into_iter().zip(wanted) {
            match extent {
                Extent::Settable(id) => {
                    let value = values.entry(id).or_insert(wanted.into());
                    let conflict = format_args!(
                        "needs the constant {id} to be {wanted} for that workgroup size, not {value}"
                    );
                    module.require(*value == wanted, conflict)?;
                }
                Extent::Fixed(old) => is_compiled_in |= old != wanted,
                Extent::Computed => is_compiled_in = true,
            }
        }
    }
    if is_compiled_in {
        let message = "no constant gives this workgroup size, so whatever was worked out from the old size stays as it is";
        warnings.push(Diagnostic::warning(module.location(), message));
    }
    Ok(())
}

fn workgroup_sizes(module: Op<'_>) -> Vec<[Extent; 3]> {
    if let Some(spirv) = SpirvModule::of(module) {
        return specialize::workgroup_sizes(spirv);
    }
    let symbols = SymbolTable::of(module);
    let mut sizes = Vec::new();
    for function in module.children().filter_map(Func::of) {
        let Some(given) = function.workgroup_size() else {
            continue;
        };
        let mut size = [Extent::Fixed(1); 3];
        for (extent, &given) in size.iter_mut().zip(&given) {
            *extent = core_extent(&symbols, given);
        }
        sizes.push(size);
    }
    sizes
}

fn core_extent(symbols: &SymbolTable<'_>, extent: WorkgroupExtent) -> Extent {
    match extent {
        WorkgroupExtent::Fixed(size) => Extent::Fixed(size),
        WorkgroupExtent::Override(name) => match symbols.get(name).and_then(Settable::of) {
            Some(constant) => Extent::Settable(constant.id),
            None => Extent::Computed,
        },
    }
}
