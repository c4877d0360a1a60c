//! The declarations of types.

use crate::grammar::{
    ANY, Capability, Capability as C, Decoration, Dim, FPEncoding, Needs, Scope, StorageClass,
    TensorClampMode, op,
};
use crate::validate::facts::{Contents, Scalar};
use crate::validate::findings::Result;
use crate::validate::shape::{BOOL, FLOAT, I32, INT, NUMBER, SCALAR};
use crate::validate::site::Site;
use rustc_hash::FxHashSet;

const ODD_WIDTHS: Capability = C::ArbitraryPrecisionIntegersINTEL;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::TypeInt => check_integer(site),
        op::TypeFloat => check_float(site),
        op::TypeVector => check_vector(site),
        op::TypeStruct => check_struct(site),
        op::TypeArray | op::TypeRuntimeArray => check_array(site),
        op::TypePointer => {
            if site.facts.ty(site.word(1)).opcode() == op::TypeFunction {
                site.needs_capability(&[C::FunctionPointersINTEL], "a pointer to a function");
            }
            Ok(())
        }
        op::TypeMatrix => {
            site.expect_type(
                "its column",
                site.facts.ty(site.word(0)),
                const { FLOAT.vector() },
            )?;
            site.require((2..=4).contains(&site.word(1)), "needs 2, 3 or 4 columns")
        }
        op::TypeVectorIdEXT => {
            site.expect_type("its component", site.facts.ty(site.word(0)), SCALAR)?;
            site.expect_constant(1, INT)
        }
        op::TypeTensorLayoutNV | op::TypeTensorViewNV => check_tensor_addressing(site),
        op::TypeTensorARM => check_tensor(site),
        op::TypeImage => check_image(site),
        op::TypeSampledImage => check_sampled_image(site),
        op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV => {
            check_cooperative_matrix(site)
        }
        op::TypeBufferEXT => {
            let is_buffer = matches!(
                StorageClass(site.word(0)),
                StorageClass::StorageBuffer | StorageClass::Uniform
            );
            site.require(
                is_buffer,
                "needs the storage class `StorageBuffer` or `Uniform`",
            )
        }
        op::SamplerImageAddressingModeNV => {
            site.require(matches!(site.word(0), 32 | 64), "needs a width of 32 or 64")
        }
        _ => Ok(()),
    }
}

fn check_integer(site: &mut Site<'_>) -> Result {
    let width = site.word(0);
    site.require(
        width != 0 && site.word(1) <= 1,
        "needs a width above 0, and a signedness of 0 or 1",
    )?;
    let capabilities: &[Capability] = match width {
        4 => &[C::Int4TypeINTEL, ODD_WIDTHS],
        8 => &[
            C::Int8,
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
        16 if site.facts.has_extension("SPV_AMD_gpu_shader_int16") => &[],
        16 => &[
            C::Int16,
            C::StorageBuffer16BitAccess,
            C::StoragePushConstant16,
            C::StorageInputOutput16,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
        32 => &[],
        64 => &[C::Int64],
        _ => &[ODD_WIDTHS],
    };
    if !site.facts.has(ODD_WIDTHS) {
        let article = if width == 8 { "an" } else { "a" };
        site.needs_capability(capabilities, format_args!("{article} {width}-bit integer"));
    }
    site.require(
        site.word(1) == 0 || !site.facts.has(C::Kernel),
        "cannot be signed in a kernel; use a signless integer",
    )
}

fn check_float(site: &mut Site<'_>) -> Result {
    let wanted: &[u32] = match site
        .inst
        .operands
        .get(1)
        .map(|&encoding| FPEncoding(encoding))
    {
        None => &[16, 32, 64],
        Some(FPEncoding::BFloat16KHR) => &[16],
        Some(_) => &[8],
    };
    site.require(
        wanted.contains(&site.word(0)),
        format_args!("cannot have {} bits in this encoding", site.word(0)),
    )?;
    let has_amd_halves = site.facts.has_extension("SPV_AMD_gpu_shader_half_float")
        || site
            .facts
            .has_extension("SPV_AMD_gpu_shader_half_float_fetch");
    match site.inst.operands {
        [16] if !has_amd_halves => site.needs_capability(
            &[
                C::Float16,
                C::Float16Buffer,
                C::StorageBuffer16BitAccess,
                C::StoragePushConstant16,
                C::StorageInputOutput16,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ],
            "`f16`",
        ),
        [64] => site.needs_capability(&[C::Float64], "`f64`"),
        &[_, encoding] if FPEncoding(encoding) == FPEncoding::BFloat16KHR => {
            site.needs_capability(&[C::BFloat16TypeKHR], "`bf16`")
        }
        _ => {}
    }
    Ok(())
}

fn check_vector(site: &mut Site<'_>) -> Result {
    let component = site.facts.ty(site.word(0));
    if component.storage_class().is_some() {
        site.needs_capability(&[C::MaskedGatherScatterINTEL], "a vector of pointers");
    } else {
        site.expect_type("its component", component, SCALAR)?;
    }
    match site.word(1) {
        2..=4 => {}
        8 | 16 => site.needs_capability(
            &[C::Vector16, C::LongVectorEXT, C::VectorAnyINTEL],
            "a vector of this length",
        ),
        _ => site.needs_capability(
            &[C::LongVectorEXT, C::VectorAnyINTEL],
            "a vector of this length",
        ),
    }
    Ok(())
}

fn check_array(site: &Site<'_>) -> Result {
    let element = site.facts.ty(site.word(0));
    site.require(
        element.exists() || element.storage_class().is_some(),
        "needs a type as its element",
    )?;
    site.require(
        element.opcode() != op::TypeVoid,
        "cannot have `void` as its element",
    )?;
    site.require(
        element.opcode() != op::TypeFunction,
        "cannot have a function as its element",
    )?;
    if site.facts.has(C::Shader) && element.opcode() == op::TypeStruct && element.is_block() {
        let has_stride = site
            .facts
            .is_decorated(site.inst.id, Decoration::ArrayStride);
        site.require(
            !has_stride,
            "is an array of blocks, so it cannot have an `ArrayStride`",
        )?;
    }
    if site.opcode() == op::TypeArray {
        site.expect(1, INT)?;
        site.require(site.integer(1) != Some(0), "needs a length of at least 1")?;
    }
    Ok(())
}

fn check_tensor_addressing(site: &Site<'_>) -> Result {
    site.expect_constant(0, I32)?;
    let dimensions = site.integer(0);
    site.require(
        dimensions.is_none_or(|count| (1..=5).contains(&count)),
        "needs from 1 to 5 dimensions",
    )?;
    if site.opcode() == op::TypeTensorLayoutNV {
        site.expect_constant(1, I32)?;
        return site.require(
            site.integer(1)
                .is_none_or(|mode| TensorClampMode::DEF.holds(mode as u32)),
            "needs a `TensorClampMode`",
        );
    }
    site.expect_constant(1, BOOL)?;
    let order: Option<Vec<u64>> = site
        .words_from(2)
        .iter()
        .map(|&id| site.facts.integer(id))
        .collect();
    let (Some(dimensions), Some(mut order)) = (dimensions, order) else {
        return Ok(());
    };
    order.sort_unstable();
    site.require(
        order.into_iter().eq(0..dimensions),
        "needs each of its dimensions once in its permutation",
    )
}

fn check_tensor(site: &Site<'_>) -> Result {
    site.expect_type("its element", site.facts.ty(site.word(0)), SCALAR)?;
    if site.has_operand(1) {
        site.expect_constant(1, INT)?;
        site.require(site.integer(1) != Some(0), "cannot have a rank of 0")?;
    }
    if site.has_operand(2) {
        let shape = site.operand(2);
        let has_length = site
            .integer(1)
            .zip(shape.size(1))
            .is_none_or(|(rank, length)| rank == length);
        site.require(
            shape.opcode() == op::TypeArray && INT.has(shape.part(0)) && has_length,
            "needs a shape with an integer for each dimension",
        )?;
    }
    Ok(())
}

fn check_struct(site: &Site<'_>) -> Result {
    for &member in site.inst.operands {
        site.require(
            site.facts.ty(member).opcode() != op::TypeVoid,
            "cannot have `void` as a member",
        )?;
        site.require(
            site.facts.ty(member).opcode() != op::TypeFunction,
            "cannot have a function as a member",
        )?;
    }
    let mut built_ins = FxHashSet::default();
    for note in site.facts.decorations(site.inst.id) {
        if let (Decoration::BuiltIn, Some(member)) = (note.decoration(), note.member) {
            built_ins.insert(member);
        }
    }
    site.require(
        built_ins.is_empty() || built_ins.len() == site.inst.operands.len(),
        "has a built-in member, so all its members must be built-ins",
    )?;
    if !site.facts.ty(site.inst.id).is_block() {
        return Ok(());
    }
    for &member in site.inst.operands {
        let member = site.facts.ty(member);
        if member.contents().contains(Contents::BLOCK) {
            return Err(
                site.violation("is a block, so it cannot hold another `Block` or `BufferBlock`")
            );
        }
    }
    Ok(())
}

fn check_image(site: &mut Site<'_>) -> Result {
    let &[
        texel,
        dim,
        depth,
        is_arrayed,
        is_multisampled,
        sampled,
        format,
        ..,
    ] = site.inst.operands
    else {
        return Ok(());
    };
    site.require(
        depth <= 2 && sampled <= 2 && is_arrayed <= 1 && is_multisampled <= 1,
        "needs 0, 1 or 2 for `depth` and `sampled`, and 0 or 1 for `arrayed` and `ms`",
    )?;
    let texel = site.facts.ty(texel);
    if texel.opcode() != op::TypeVoid {
        site.expect_type("its sampled type", texel, NUMBER)?;
    }
    if texel
        .numeric()
        .is_some_and(|texel| texel.is_integer() && texel.width == 64)
    {
        site.needs_capability(&[C::Int64ImageEXT], "an image of 64-bit integers");
    }
    match Dim(dim) {
        Dim::SubpassData | Dim::TileImageDataEXT => {
            site.require(
                sampled == 2 && format == 0,
                format_args!(
                    "needs `NoSampler` and the format `Unknown` for `{:?}`",
                    Dim(dim)
                ),
            )?;
            site.require(
                is_arrayed == 0 || Dim(dim) == Dim::SubpassData,
                "cannot be an array of tile images",
            )
        }
        _ => {
            if is_multisampled == 1 && sampled == 2 {
                site.needs_capability(
                    &[C::StorageImageMultisample],
                    "a multisampled storage image",
                );
            }
            Ok(())
        }
    }
}

fn check_sampled_image(site: &mut Site<'_>) -> Result {
    let image = site.facts.definition(site.word(0));
    site.require(
        image.opcode == op::TypeImage && image.word(5) != 2,
        "needs an image that is not `NoSampler`",
    )?;
    if Dim(image.word(1)) == Dim::Buffer {
        site.needs(
            Needs {
                until: Some(5),
                ..ANY
            },
            "a sampled image of a buffer",
        );
    }
    Ok(())
}

fn check_cooperative_matrix(site: &mut Site<'_>) -> Result {
    let component = site.facts.ty(site.word(0));
    site.expect_type("its component", component, NUMBER)?;
    for position in 1..site.inst.operands.len() {
        site.expect_constant(position, INT)?;
    }
    match component.numeric().map(|numeric| numeric.scalar) {
        Some(Scalar::Encoded(FPEncoding::BFloat16KHR)) => site.needs_capability(
            &[C::BFloat16CooperativeMatrixKHR],
            "a cooperative matrix of `bf16`",
        ),
        Some(Scalar::Encoded(_)) => site.needs_capability(
            &[C::Float8CooperativeMatrixEXT],
            "a cooperative matrix of 8-bit floats",
        ),
        _ => {}
    }
    if site.opcode() == op::TypeCooperativeMatrixKHR {
        let scope = site.integer(1).map(|scope| Scope(scope as u32));
        site.require(
            matches!(scope, None | Some(Scope::Workgroup | Scope::Subgroup)),
            "needs the scope `Workgroup` or `Subgroup`",
        )?;
    }
    Ok(())
}
