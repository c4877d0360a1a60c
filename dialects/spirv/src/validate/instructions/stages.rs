//! The instructions that belong to one stage of a pipeline.

use super::signatures::{self, NONE, SAME, signature};
use crate::grammar::{
    Decoration, ExecutionMode as Mode, ExecutionModel as Model, FPFastMathMode, StorageClass, op,
};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site};

pub(in crate::validate) const INTERLOCKS: &[Mode] = &[
    Mode::PixelInterlockOrderedEXT,
    Mode::PixelInterlockUnorderedEXT,
    Mode::SampleInterlockOrderedEXT,
    Mode::SampleInterlockUnorderedEXT,
    Mode::ShadingRateInterlockOrderedEXT,
    Mode::ShadingRateInterlockUnorderedEXT,
];

const FRAGMENT: Demand = Demand::Model(&[Model::Fragment]);
const GEOMETRY: Demand = Demand::Model(&[Model::Geometry]);

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::Kill | op::TerminateInvocation | op::DemoteToHelperInvocation => site.demand(FRAGMENT),
        op::IsHelperInvocationEXT => {
            site.demand(FRAGMENT);
            site.expect_result(BOOL)?;
        }
        op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT => {
            site.demand(FRAGMENT);
            site.demand(Demand::Mode(INTERLOCKS));
        }
        op::DPdx
        | op::DPdy
        | op::Fwidth
        | op::DPdxFine
        | op::DPdyFine
        | op::FwidthFine
        | op::DPdxCoarse
        | op::DPdyCoarse
        | op::FwidthCoarse => {
            site.demand(Demand::Derivatives);
            signatures::check(site, signature![FLOATS, SAME])?;
            if !site.facts.has_extension("SPV_AMD_gpu_shader_half_float") {
                site.expect_result(const { F32.or_vector() })?;
            }
        }
        op::EmitVertex | op::EndPrimitive => site.demand(GEOMETRY),
        op::EmitStreamVertex | op::EndStreamPrimitive => {
            site.demand(GEOMETRY);
            site.expect_constant(0, INT)?;
        }
        op::EmitMeshTasksEXT => {
            site.demand(Demand::Model(&[Model::TaskEXT]));
            signatures::check(site, signature![NONE, U32, U32, U32])?;
            if site.has_operand(3) {
                site.expect_pointer(3, &[StorageClass::TaskPayloadWorkgroupEXT])?;
            }
        }
        op::SetMeshOutputsEXT => {
            site.demand(Demand::Model(&[Model::MeshEXT]));
            signatures::check(site, signature![NONE, U32, U32])?;
        }
        op::BranchConditional if site.word(1) == site.word(2) => {
            site.require(
                site.facts.minor_version < 6,
                "needs two different targets from v1.6 on",
            )?;
            site.demand_for(
                Demand::Without(Mode::MaximallyReconvergesKHR),
                "a branch with the same target twice",
            );
        }
        _ => {}
    }
    Ok(())
}

/// Notes that an entry point which says how fast its floats may be cannot reach the older ways to say so.
#[inline]
pub(super) fn check_float_controls(site: &mut Site<'_>) {
    let demand = Demand::Without(Mode::FPFastMathDefault);
    for note in site.facts.decorations(site.inst.id) {
        match note.decoration() {
            Decoration::NoContraction => site.demand_for(demand, "`NoContraction`"),
            Decoration::FPFastMathMode
                if note
                    .words
                    .get(1)
                    .is_some_and(|&flags| FPFastMathMode(flags).contains(FPFastMathMode::Fast)) =>
            {
                site.demand_for(demand, "`Fast`");
            }
            _ => {}
        }
    }
}
