//! Ray tracing and ray queries.

use super::groups::is_64_bit_handle;
use super::is_named;
use super::signatures::{self, signature};
use crate::grammar::{ExecutionModel as Model, StorageClass, op::*};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site};

const QUERY: Shape = Shape::PointerTo(TypeRayQueryKHR);
const SCENE: Shape = Shape::Declared(TypeAccelerationStructureKHR);
const POINT: Shape = F32.times(3);

const TRACERS: Demand = Demand::Model(&[
    Model::RayGenerationKHR,
    Model::ClosestHitKHR,
    Model::MissKHR,
]);

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        TraceRayKHR => site.demand(TRACERS),
        ExecuteCallableKHR => {
            site.demand(Demand::Model(&[
                Model::RayGenerationKHR,
                Model::ClosestHitKHR,
                Model::MissKHR,
                Model::CallableKHR,
            ]));
            site.expect(0, U32)?;
            site.expect_pointer(
                1,
                &[
                    StorageClass::CallableDataKHR,
                    StorageClass::IncomingCallableDataKHR,
                ],
            )?;
        }
        ReportIntersectionKHR => {
            site.demand(Demand::Model(&[Model::IntersectionKHR]));
            signatures::check(site, signature![BOOL, F32, U32])?;
        }
        IgnoreIntersectionKHR | TerminateRayKHR => site.demand(Demand::Model(&[Model::AnyHitKHR])),
        ConvertUToAccelerationStructureKHR => {
            site.expect_result(SCENE)?;
            return site.require(
                is_64_bit_handle(site.operand(0)),
                "needs a 64-bit unsigned integer, or two of 32 bits",
            );
        }
        opcode if opcode.number() < TraceRayKHR.number() => return Ok(()),
        opcode if is_named(opcode, "HitObject") => site.demand(TRACERS),
        opcode if is_named(opcode, "ReorderThread") => {
            site.demand(Demand::Model(&[Model::RayGenerationKHR]))
        }
        opcode if is_named(opcode, "RayQuery") => {}
        _ => return Ok(()),
    }
    for position in 0..site.inst.operands.len() {
        check_operand(site, position)?;
    }
    check_result(site)
}

/// These instructions have a few kinds of operand, which the grammar's names tell apart.
fn check_operand(site: &Site<'_>, position: usize) -> Result {
    let shape = match site.name(position) {
        "ray_query" => QUERY,
        "accel" | "acceleration_structure" => SCENE,
        "origin" | "direction" | "ray_origin" | "ray_direction" => POINT,
        "t_min" | "t_max" | "ray_t_min" | "ray_t_max" | "ray_tmin" | "ray_tmax" | "hit_t"
        | "time" | "current_time" => F32,
        "ray_flags" | "cull_mask" | "cullmask" | "sbt_offset" | "sbt_stride"
        | "sbt_record_index" | "sbt_record_offset" | "sbt_record_stride" | "miss_index"
        | "instance_id" | "primitive_id" | "geometry_index" | "hit_kind" | "hint" | "bits" => I32,
        "hit_object" if site.operand(position).pointee().opcode() == TypeHitObjectNV => {
            return Ok(());
        }
        "hit_object" => Shape::PointerTo(TypeHitObjectEXT),
        "intersection" => return site.expect_constant(position, I32),
        "payload" => {
            site.expect_pointer(
                position,
                &[
                    StorageClass::RayPayloadKHR,
                    StorageClass::IncomingRayPayloadKHR,
                ],
            )?;
            return Ok(());
        }
        "hit_object_attribute" | "hit_object_attributes" => {
            site.expect_pointer(
                position,
                &[
                    StorageClass::HitObjectAttributeNV,
                    StorageClass::HitObjectAttributeEXT,
                ],
            )?;
            return Ok(());
        }
        _ => return Ok(()),
    };
    site.expect(position, shape)
}

/// What a query or a hit object tells has a type that follows from the end of the instruction's name.
fn check_result(site: &Site<'_>) -> Result {
    let name = site
        .opcode()
        .name()
        .trim_end_matches("KHR")
        .trim_end_matches("NV")
        .trim_end_matches("EXT");
    let ends_in = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    if !site.opcode().has_result() {
        Ok(())
    } else if ends_in(&["Proceed", "FrontFace", "Opaque", "IsEmpty", "Hit", "IsMiss"]) {
        site.expect_result(BOOL)
    } else if ends_in(&[
        "TMin",
        "TMax",
        "IntersectionT",
        "CurrentTime",
        "SphereRadius",
        "HitValue",
    ]) {
        site.expect_result(F32)
    } else if ends_in(&["Type", "Flags", "Index", "Id", "Offset", "HitKind"]) {
        site.expect_result(I32)
    } else if ends_in(&["Direction", "Origin", "SpherePosition"]) {
        site.expect_result(POINT)
    } else if ends_in(&["Barycentrics"]) {
        site.expect_result(F32.times(2))
    } else if ends_in(&["ToWorld", "ToObject"]) {
        let matrix = site.result();
        let fits = matrix.opcode() == TypeMatrix
            && matrix.inst().word(1) == 4
            && POINT.has(matrix.part(0));
        site.require(fits, "needs a matrix of four `vector<3xf32>` as its result")
    } else {
        Ok(())
    }
}
