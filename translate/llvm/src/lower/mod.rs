//! Lowers a [`Unit`] to a `spirv.module`.
//!
//! A pointer gets the pointee that [`pointees`] deduces, and is cast wherever another is needed. So a poor
//! deduction costs a cast, and never the meaning.

mod built_ins;
mod constants;
mod declarations;
mod function;
mod kernels;
mod modes;
mod module;
mod names;
mod needs;
mod pointees;
mod refusal;
mod signatures;
mod steps;
mod symbols;
mod types;
mod uses;
mod variables;

use super::Options;
use super::tree::Unit;
use koine_ir::transform::PassOptions;
use koine_ir::verify::verify;
use koine_ir::{Body, Context, Diagnostic, Location, Module, NewOp};
use koine_spirv::grammar::{AddressingModel, MemoryModel};
use koine_spirv::ops::SpirvModule;
use module::ModuleBuilder;
use pointees::Pointees;

pub(crate) fn lower(
    context: &Context,
    unit: &Unit,
    start: Location,
    options: Options,
) -> Result<Module, Diagnostic> {
    let pointees = Pointees::deduce(context, unit);
    let mut builder = ModuleBuilder::new(context, unit, &pointees, start, options);
    let functions = symbols::lower_all(&mut builder).map_err(|why| why.at(builder.location))?;
    let entry_points =
        kernels::entry_points(&mut builder).map_err(|why| why.at(builder.location))?;

    let mut inner = Body::new();
    let region = inner.add_root();
    let block = inner.add_block(region);
    for section in [builder.declarations.into_ops(), functions, entry_points] {
        for mut op in section {
            op.append(&mut inner, block);
        }
    }
    let model = match unit.types.size.width() {
        32 => AddressingModel::Physical32,
        _ => AddressingModel::Physical64,
    };
    let mut op = NewOp::new(context, SpirvModule::DEF, start);
    SpirvModule::ADDRESSING_MODEL_KEY.set_on(&mut op, model);
    SpirvModule::MEMORY_MODEL_KEY.set_on(&mut op, MemoryModel::OpenCL);
    let requirements = builder.needs.into_requirements().to_attr(context);
    SpirvModule::VCE_TRIPLE_KEY.set_on(&mut op, Some(requirements));
    op.inner(inner);
    let mut module = Module::build(context, start, |body, block| {
        op.append(body, block);
    });

    // The verifier is what checks that definitions dominate their uses.
    verify(&module).map_err(first_error)?;
    koine_spirv::UPDATE_VCE
        .run(&mut module, &PassOptions::default())
        .map_err(first_error)?;
    Ok(module)
}

fn first_error(mut errors: Vec<Diagnostic>) -> Diagnostic {
    errors.swap_remove(0)
}
