//! Lowers a [`Unit`] to a `spirv.module`.
//!
//! A pointer gets the pointee that [`pointees`] deduces, and is cast wherever another is needed. So a poor
//! deduction costs a cast, and never the meaning.

mod built_ins;
mod constants;
mod function;
mod kernels;
mod names;
mod pointees;
mod steps;
mod symbols;
mod types;

use crate::Options;
use crate::tree::{GlobalId, GlobalKind, Kind, Unit};
use crate::types::Ty;
use indexmap::{IndexMap, IndexSet};
use koine_ir::transform::PassOptions;
use koine_ir::verify::verify;
use koine_ir::{Attr, Body, Context, Diagnostic, Location, Module, NewOp, Type};
use koine_spirv::attributes::{Requirements, Version};
use koine_spirv::grammar::{AddressingModel, BuiltIn, Capability, MemoryModel};
use koine_spirv::instruction::Instructions;
use koine_spirv::ops::SpirvModule;
use pointees::Pointees;
use rustc_hash::FxHashMap;

type Lowered<T = ()> = Result<T, Diagnostic>;

/// What the functions of a module share.
struct Shared<'a> {
    context: &'a Context,
    unit: &'a Unit,
    options: Options,
    pointees: Pointees,
    /// SPIR-V has no `freeze`, so a module with one is given no undefined value to begin with.
    has_freeze: bool,
    instructions: Instructions<'a>,
    /// That of the statement being lowered.
    location: Location,
    types: FxHashMap<Ty, Type>,
    /// The variables and constants of the module.
    declarations: Vec<NewOp<'a>>,
    variable_count: usize,
    /// The symbol of each constant among them, by its op's name and attributes.
    constants: FxHashMap<(&'static str, Attr), Attr>,
    /// By global: whether anything refers to it.
    is_used: Vec<bool>,
    /// By global: the functions that call it.
    callers: Vec<Vec<GlobalId>>,
    /// The functions that read each built-in variable.
    built_ins: IndexMap<BuiltIn, Vec<GlobalId>>,
    /// What the grammar's rows do not tell. The rest is deduced from those.
    capabilities: IndexSet<Capability>,
    version: Version,
}

pub(crate) fn lower(
    context: &Context,
    unit: &Unit,
    start: Location,
    options: Options,
) -> Lowered<Module> {
    let mut shared = Shared {
        context,
        unit,
        options,
        pointees: Pointees::deduce(context, unit),
        has_freeze: has_freeze(unit),
        instructions: Instructions::new(context),
        location: start,
        types: FxHashMap::default(),
        declarations: Vec::new(),
        variable_count: 0,
        constants: FxHashMap::default(),
        is_used: vec![false; unit.globals.len()],
        callers: vec![Vec::new(); unit.globals.len()],
        built_ins: IndexMap::new(),
        capabilities: IndexSet::from([Capability::Addresses, Capability::Kernel]),
        version: Version::V1_0,
    };
    let mut ops = shared.symbols()?;
    ops.extend(shared.entry_points()?);
    let mut inner = Body::new();
    let region = inner.add_root();
    let block = inner.add_block(region);
    for mut op in shared.declarations.drain(..).chain(ops) {
        op.append(&mut inner, block);
    }

    let model = if unit.types.size.width() == 32 {
        AddressingModel::Physical32
    } else {
        AddressingModel::Physical64
    };
    let mut op = NewOp::new(context, SpirvModule::DEF, start);
    op.attr("addressing_model", model.to_attr(context))
        .attr("memory_model", MemoryModel::OpenCL.to_attr(context));
    op.attr("vce_triple", shared.requirements().to_attr(context))
        .inner(inner);
    let mut module = Module::build(context, start, |body, block| {
        op.append(body, block);
    });

    // The verifier is what checks that definitions dominate their uses.
    let deduced = verify(&module)
        .and_then(|()| koine_spirv::UPDATE_VCE.run(&mut module, &PassOptions::default()));
    deduced.map_err(|mut errors| errors.swap_remove(0))?;
    kernels::complete_interfaces(&mut module);
    Ok(module)
}

fn has_freeze(unit: &Unit) -> bool {
    unit.globals.iter().any(|global| {
        let GlobalKind::Function(function) = &global.kind else {
            return false;
        };
        let mut instructions = function.blocks.iter().flat_map(|block| &block.instructions);
        instructions.any(|instruction| instruction.kind == Kind::Freeze)
    })
}

impl Shared<'_> {
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location, message)
    }

    fn require(&self, holds: bool, message: &str) -> Lowered {
        if holds {
            Ok(())
        } else {
            Err(self.error(message))
        }
    }

    /// Checks one of the universal limits of SPIR-V.
    fn limit(&self, count: usize, most: usize, what: &str) -> Lowered {
        if count <= most {
            Ok(())
        } else {
            Err(self.error(format!("SPIR-V allows only {most} {what}")))
        }
    }

    fn need(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    fn need_version(&mut self, version: Version) {
        self.version = std::cmp::max_by_key(self.version, version, |version| version.value());
    }

    fn requirements(&mut self) -> Requirements {
        if self.capabilities.contains(&Capability::Float16) {
            self.capabilities.shift_remove(&Capability::Float16Buffer);
        }
        Requirements {
            version: self.version,
            capabilities: self.capabilities.iter().copied().collect(),
            extensions: Vec::new(),
        }
    }
}
