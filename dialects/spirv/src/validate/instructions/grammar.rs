//! What the grammar says that an instruction and its enumerants need.

use crate::binary::{Piece, for_each_piece, string_bytes};
use crate::grammar::{
    ANY, BuiltIn, Capability, Enumeration, Kind, Needs, OPCODE_COUNT, enumerant_text, op,
};
use crate::validate::site::Site;

/// By opcode: up to how many operand words an instruction needs no more than one that has been checked.
pub(in crate::validate) struct Seen([u16; OPCODE_COUNT]);

impl Seen {
    pub(in crate::validate) fn new() -> Self {
        Self([0; OPCODE_COUNT])
    }
}

/// Extensions that build on a later version than 1.0.
const LATE_EXTENSIONS: [(&str, u8); 9] = [
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_QCOM_cooperative_matrix_conversion", 3),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

#[inline]
pub(super) fn check(site: &mut Site<'_>, seen: &mut Seen) {
    let settled = &mut seen.0[site.opcode().index()];
    if site.inst.operands.len() >= usize::from(*settled) {
        *settled = check_unseen(site);
    }
}

/// Returns how many operand words an instruction of this opcode must have to need anything else.
#[inline(never)]
fn check_unseen(site: &mut Site<'_>) -> u16 {
    let opcode = site.opcode();
    let row = opcode.row();
    // Where a capability allows an instruction, it is the capability that needs a version or an extension.
    let is_by_capability = !row.needs.capabilities.is_empty() && opcode != op::TerminateInvocation;
    let is_amd_group = super::is_named(opcode, "Group") && opcode.name().ends_with("NonUniformAMD");
    if is_amd_group || is_group_reduction(site) {
        // That extension allows these without the capability `Groups`.
        if !site.facts.has_extension("SPV_AMD_shader_ballot") {
            site.needs(row.needs, format_args!("`{opcode}`"));
        }
    } else if is_by_capability {
        site.needs(
            Needs {
                until: row.needs.until,
                ..ANY.with(row.needs.capabilities)
            },
            format_args!("`{opcode}`"),
        );
    } else {
        site.needs(row.needs, format_args!("`{opcode}`"));
    }
    if matches!(opcode, op::Extension | op::ExtInstImport) {
        check_named(site);
        return 0;
    }
    let Some(first_enum) = row
        .operands
        .iter()
        .position(|operand| matches!(operand.kind, Kind::Enum(_)))
    else {
        return u16::MAX;
    };
    let inst = site.inst;
    let outcome = for_each_piece(inst, row.operands, inst.operands, &mut |piece| {
        if let Piece::Enum(rows, value) = piece {
            check_enumerant(site, rows, value);
        }
        Ok(())
    });
    site.findings.add(outcome.map_err(Into::into));
    first_enum as u16 + 1
}

fn is_group_reduction(site: &Site<'_>) -> bool {
    (op::GroupAll.number()..=op::GroupSMax.number()).contains(&site.opcode().number())
        && site.opcode().import().is_none()
}

fn check_named(site: &mut Site<'_>) {
    let name = string_bytes(site.inst.operands);
    if site.opcode() == op::ExtInstImport && name.starts_with(b"NonSemantic.") {
        let needs = Needs {
            since: Some(6),
            extensions: &["SPV_KHR_non_semantic_info"],
            ..ANY
        };
        site.needs(needs, "a non-semantic instruction");
    }
    for (extension, minor) in LATE_EXTENSIONS {
        if site.opcode() == op::Extension && *name == *extension.as_bytes() {
            site.needs(
                Needs {
                    since: Some(minor),
                    ..ANY
                },
                format_args!("`{extension}`"),
            );
        }
    }
}

fn check_enumerant(site: &mut Site<'_>, rows: &'static Enumeration, value: u32) {
    let def = rows.def();
    // A block may have these members without the stage using them.
    if def == BuiltIn::DEF
        && matches!(
            BuiltIn(value),
            BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
        )
    {
        return;
    }
    let is_amd_operation = def == crate::grammar::GroupOperation::DEF && value <= 2;
    if is_amd_operation && site.facts.has_extension("SPV_AMD_shader_ballot") {
        return;
    }
    for row in rows.rows_of(value) {
        // A capability implies those that its row lists.
        let needs = if def == Capability::DEF {
            row.needs.with(&[])
        } else {
            row.needs
        };
        let name = std::fmt::from_fn(|f| write!(f, "`{}`", enumerant_text(def, row.value)));
        site.needs(needs, name);
    }
}
