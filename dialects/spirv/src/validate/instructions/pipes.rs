//! The pipes of OpenCL.

use super::signatures::{self, NONE, Signature, signature};
use crate::grammar::{AccessQualifier, op::*};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

const PIPE: Shape = Shape::Declared(TypePipe);
const RESERVATION: Shape = Shape::Declared(TypeReserveId);
const STORAGE: Shape = Shape::Declared(TypePipeStorage);

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let signature: Signature = match site.opcode() {
        ReadPipe | WritePipe => signature![I32, PIPE, Shape::Pointer, I32, I32],
        ReservedReadPipe | ReservedWritePipe => {
            signature![I32, PIPE, RESERVATION, I32, Shape::Pointer, I32, I32]
        }
        ReserveReadPipePackets | ReserveWritePipePackets => {
            signature![RESERVATION, PIPE, I32, I32, I32]
        }
        CommitReadPipe | CommitWritePipe => signature![NONE, PIPE, RESERVATION, I32, I32],
        GetNumPipePackets | GetMaxPipePackets => signature![I32, PIPE, I32, I32],
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => {
            signature![RESERVATION, I32, PIPE, I32, I32, I32]
        }
        GroupCommitReadPipe | GroupCommitWritePipe => {
            signature![NONE, I32, PIPE, RESERVATION, I32, I32]
        }
        IsValidReserveId => return signatures::check(site, signature![BOOL, RESERVATION]),
        ConstantPipeStorage => return site.expect_result(STORAGE),
        CreatePipeFromPipeStorage => return signatures::check(site, signature![PIPE, STORAGE]),
        _ => return Ok(()),
    };
    signatures::check(site, signature)?;
    let name = site.opcode().name();
    let pipe = site.operand(usize::from(name.starts_with("Group")));
    let access = AccessQualifier(pipe.inst().word(0));
    let is_allowed = match access {
        AccessQualifier::ReadOnly => !name.contains("Write"),
        AccessQualifier::WriteOnly => !name.contains("Read"),
        _ => false,
    };
    site.require(
        is_allowed,
        format_args!("cannot take a pipe that is `{access:?}`"),
    )
}
