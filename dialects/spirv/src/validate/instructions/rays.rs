//! Ray tracing and ray queries.

use super::groups::is_64_bit_handle;
use super::signatures::{self, NONE, Signature, signature};
use crate::grammar::{ExecutionModel as Model, StorageClass, op::*};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site};

const QUERY: Shape = Shape::PointerTo(TypeRayQueryKHR);
const SCENE: Shape = Shape::Declared(TypeAccelerationStructureKHR);
const POINT: Shape = F32.times(3);

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let signature: Signature = match site.opcode() {
        TraceRayKHR => {
            site.demand(Demand::Model(&[
                Model::RayGenerationKHR,
                Model::ClosestHitKHR,
                Model::MissKHR,
            ]));
            site.expect_pointer(
                10,
                &[
                    StorageClass::RayPayloadKHR,
                    StorageClass::IncomingRayPayloadKHR,
                ],
            )?;
            signature![NONE, SCENE, I32, I32, I32, I32, I32, POINT, F32, POINT, F32]
        }
        ExecuteCallableKHR => {
            site.demand(Demand::Model(&[
                Model::RayGenerationKHR,
                Model::ClosestHitKHR,
                Model::MissKHR,
                Model::CallableKHR,
            ]));
            site.expect_pointer(
                1,
                &[
                    StorageClass::CallableDataKHR,
                    StorageClass::IncomingCallableDataKHR,
                ],
            )?;
            signature![NONE, U32]
        }
        ReportIntersectionKHR => {
            site.demand(Demand::Model(&[Model::IntersectionKHR]));
            signature![BOOL, F32, U32]
        }
        IgnoreIntersectionKHR | TerminateRayKHR => {
            site.demand(Demand::Model(&[Model::AnyHitKHR]));
            signature![NONE]
        }
        ConvertUToAccelerationStructureKHR => {
            site.require(
                is_64_bit_handle(site.operand(0)),
                "needs a 64-bit unsigned integer, or two of 32 bits",
            )?;
            signature![SCENE]
        }
        RayQueryInitializeKHR => signature![NONE, QUERY, SCENE, I32, I32, POINT, F32, POINT, F32],
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => signature![NONE, QUERY],
        RayQueryGenerateIntersectionKHR => signature![NONE, QUERY, F32],
        RayQueryProceedKHR
        | RayQueryGetIntersectionFrontFaceKHR
        | RayQueryGetIntersectionCandidateAABBOpaqueKHR => return check_getter(site, BOOL),
        RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR => return check_getter(site, F32),
        RayQueryGetIntersectionTypeKHR
        | RayQueryGetRayFlagsKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR
        | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | RayQueryGetIntersectionGeometryIndexKHR
        | RayQueryGetIntersectionPrimitiveIndexKHR => return check_getter(site, I32),
        RayQueryGetIntersectionBarycentricsKHR => return check_getter(site, F32.times(2)),
        RayQueryGetIntersectionObjectRayDirectionKHR
        | RayQueryGetIntersectionObjectRayOriginKHR
        | RayQueryGetWorldRayDirectionKHR
        | RayQueryGetWorldRayOriginKHR => return check_getter(site, POINT),
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => {
            check_getter(site, Shape::Declared(TypeMatrix))?;
            let matrix = site.result();
            return site.require(
                matrix.inst().word(1) == 4 && POINT.has(matrix.part(0)),
                "needs a matrix of four `vector<3xf32>` as its result",
            );
        }
        _ => return Ok(()),
    };
    signatures::check(site, signature)
}

fn check_getter(site: &Site<'_>, result: Shape) -> Result {
    site.expect_result(result)?;
    site.expect(0, QUERY)?;
    if site.has_operand(1) {
        site.expect_constant(1, I32)
    } else {
        Ok(())
    }
}
