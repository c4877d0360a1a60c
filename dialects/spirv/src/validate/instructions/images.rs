//! Sampling, reading, writing and querying images.

use super::image_operands::{self, Image, Usage};
use crate::grammar::{Capability as C, Dim, ExecutionModel, op};
use crate::validate::facts::Ty;
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site, any_of};

const FRAGMENT: Demand = Demand::Model(&[ExecutionModel::Fragment]);
const MIPMAPPED: &[Dim] = &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube];

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::ImageSampleImplicitLod
        | op::ImageSampleExplicitLod
        | op::ImageSampleDrefImplicitLod
        | op::ImageSampleDrefExplicitLod
        | op::ImageSampleProjImplicitLod
        | op::ImageSampleProjExplicitLod
        | op::ImageSampleProjDrefImplicitLod
        | op::ImageSampleProjDrefExplicitLod
        | op::ImageSparseSampleImplicitLod
        | op::ImageSparseSampleExplicitLod
        | op::ImageSparseSampleDrefImplicitLod
        | op::ImageSparseSampleDrefExplicitLod => check_sample(site),
        op::ImageSparseSampleProjImplicitLod
        | op::ImageSparseSampleProjExplicitLod
        | op::ImageSparseSampleProjDrefImplicitLod
        | op::ImageSparseSampleProjDrefExplicitLod => {
            Err(site.violation("is reserved, and no module may use it"))
        }
        op::ImageFetch | op::ImageSparseFetch => check_fetch(site),
        op::ImageGather
        | op::ImageDrefGather
        | op::ImageSparseGather
        | op::ImageSparseDrefGather => check_gather(site),
        op::ImageRead | op::ImageSparseRead => check_read(site),
        op::ImageWrite => check_write(site),
        op::ImageTexelPointer => check_texel_pointer(site),
        op::SampledImage => check_pairing(site),
        op::ImageQuerySizeLod | op::ImageQuerySize => check_size_query(site),
        op::ImageQueryLod => check_level_query(site),
        op::ImageQueryLevels
        | op::ImageQuerySamples
        | op::ImageQueryFormat
        | op::ImageQueryOrder => check_query(site),
        op::ImageSparseTexelsResident => {
            site.expect_result(BOOL)?;
            site.expect(0, INT)
        }
        op::ColorAttachmentReadEXT => {
            let image = plain_image(site)?;
            expect_dim(site, image, &[Dim::TileImageDataEXT])?;
            expect_texel(site, image, site.result(), NUMBERS)?;
            check_attachment_sample(site, 1)
        }
        op::DepthAttachmentReadEXT | op::StencilAttachmentReadEXT => {
            site.expect_result(if site.opcode() == op::DepthAttachmentReadEXT {
                F32
            } else {
                I32
            })?;
            check_attachment_sample(site, 0)
        }
        _ => Ok(()),
    }
}

fn plain_image<'s>(site: &Site<'s>) -> Result<Image<'s>> {
    site.expect(0, Shape::Declared(op::TypeImage))?;
    Ok(Image::of(site.operand(0)))
}

fn sampled_image<'s>(site: &Site<'s>) -> Result<Image<'s>> {
    site.expect(0, Shape::Declared(op::TypeSampledImage))?;
    Ok(Image::of(site.operand(0).part(0)))
}

fn expect_dim(site: &Site<'_>, image: Image<'_>, allowed: &[Dim]) -> Result {
    if allowed.contains(&image.dim) {
        return Ok(());
    }
    Err(site.violation(format_args!(
        "needs an image that is {}, not `{:?}`",
        any_of(allowed),
        image.dim
    )))
}

fn refuse_dim(site: &Site<'_>, image: Image<'_>, refused: &[Dim]) -> Result {
    site.require(
        !refused.contains(&image.dim),
        format_args!("cannot take an image that is `{:?}`", image.dim),
    )
}

/// The type of the texel that the instruction gives, which a sparse one pairs with a code.
fn result_texel<'s>(site: &Site<'s>) -> Result<Ty<'s>> {
    let result = site.result();
    if !super::is_named(site.opcode(), "ImageSparse") {
        return Ok(result);
    }
    let is_pair = result.opcode() == op::TypeStruct
        && result.inst().operands.len() == 2
        && INT.has(result.part(0));
    site.require(
        is_pair,
        "needs a struct of an integer and a texel as its result",
    )?;
    Ok(result.part(1))
}

fn expect_texel(site: &Site<'_>, image: Image<'_>, texel: Ty<'_>, shape: Shape) -> Result {
    site.expect_type("its texel", texel, shape)?;
    if image.texel.opcode() == op::TypeVoid {
        return Ok(());
    }
    site.expect_same(
        "each component of its texel",
        texel.component(),
        image.texel,
    )
}

/// Requires at least `least` components of the coordinate.
fn expect_coordinate(site: &Site<'_>, shape: Shape, least: u32) -> Result {
    site.expect(1, shape)?;
    let given = site.operand(1).lanes().unwrap_or(least);
    site.require(
        given >= least,
        format_args!(
            "needs a `coordinate` of at least {least} components for this image, not {given}"
        ),
    )
}

fn check_sample(site: &mut Site<'_>) -> Result {
    let name = site.opcode().name();
    let compares = name.contains("Dref");
    let is_projective = name.contains("Proj");
    let is_explicit = name.ends_with("ExplicitLod");
    let image = sampled_image(site)?;
    let texel = result_texel(site)?;
    site.require(!image.is_multisampled, "cannot sample a multisampled image")?;
    expect_texel(
        site,
        image,
        texel,
        if compares { NUMBER } else { NUMBER.times(4) },
    )?;
    if is_projective {
        expect_dim(
            site,
            image,
            &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Rect],
        )?;
        site.require(!image.is_arrayed, "cannot project onto an array of images")?;
    }
    let takes_integers = is_explicit && !compares && site.facts.has(C::Kernel);
    let least = image.plane() + u32::from(image.is_arrayed) + u32::from(is_projective);
    let mut coordinate = if takes_integers { NUMBERS } else { FLOATS };
    if !site.facts.has(C::Float16ImageAMD) {
        coordinate = coordinate.bits(&[32]);
    }
    expect_coordinate(site, coordinate, least)?;
    if compares {
        site.expect(2, F32)?;
    }
    if !is_explicit {
        site.demand(Demand::Derivatives);
    }
    let usage = if is_explicit {
        Usage::ExplicitLod
    } else {
        Usage::ImplicitLod
    };
    image_operands::check(site, image, usage, texel, 2 + usize::from(compares))
}

fn check_fetch(site: &mut Site<'_>) -> Result {
    let texel = result_texel(site)?;
    let image = plain_image(site)?;
    expect_texel(site, image, texel, const { NUMBER.times(4) })?;
    refuse_dim(site, image, &[Dim::Cube])?;
    site.require(image.sampled == 1, "needs an image that is `NeedSampler`")?;
    expect_coordinate(
        site,
        const { I32.or_vector() },
        image.plane() + u32::from(image.is_arrayed),
    )?;
    image_operands::check(site, image, Usage::Fetch, texel, 2)
}

fn check_gather(site: &mut Site<'_>) -> Result {
    let texel = result_texel(site)?;
    let image = sampled_image(site)?;
    site.require(
        !image.is_multisampled,
        "cannot gather from a multisampled image",
    )?;
    expect_texel(site, image, texel, const { NUMBER.times(4) })?;
    expect_dim(site, image, &[Dim::Dim2D, Dim::Cube, Dim::Rect])?;
    expect_coordinate(
        site,
        const { F32.or_vector() },
        image.plane() + u32::from(image.is_arrayed),
    )?;
    site.expect(
        2,
        if site.opcode().name().contains("Dref") {
            F32
        } else {
            I32
        },
    )?;
    image_operands::check(site, image, Usage::Gather, texel, 3)
}

fn check_storage_access(site: &mut Site<'_>, image: Image<'_>) -> Result {
    site.require(
        image.sampled != 1,
        "needs an image that is not `NeedSampler`",
    )?;
    if image.sampled == 2 {
        let capability: &[C] = match image.dim {
            Dim::Dim1D => &[C::Image1D],
            Dim::Rect => &[C::ImageRect],
            Dim::Buffer => &[C::ImageBuffer],
            Dim::Cube if image.is_arrayed => &[C::ImageCubeArray],
            _ => &[],
        };
        site.needs_capability(capability, "access to such a storage image");
        if image.is_multisampled && image.is_arrayed {
            site.needs_capability(
                &[C::ImageMSArray],
                "access to an array of multisampled storage images",
            );
        }
    }
    // The layer and the face of a cube are one number here.
    let least = if image.dim == Dim::Cube {
        3
    } else {
        image.plane() + u32::from(image.is_arrayed)
    };
    expect_coordinate(site, const { NUMBERS.bits(&[32]) }, least)
}

fn check_read(site: &mut Site<'_>) -> Result {
    let texel = result_texel(site)?;
    let image = plain_image(site)?;
    expect_texel(site, image, texel, NUMBERS)?;
    refuse_dim(site, image, &[Dim::TileImageDataEXT])?;
    if image.dim == Dim::SubpassData {
        site.require(
            site.opcode() == op::ImageRead,
            "cannot take an image that is `SubpassData`",
        )?;
        site.demand_for(FRAGMENT, "a read of `SubpassData`");
        site.require(
            is_origin(site, site.word(1)),
            "needs the constant coordinate (0, 0) for `SubpassData`",
        )?;
    } else if !image.has_format && site.facts.is_vulkan() {
        site.needs_capability(
            &[C::StorageImageReadWithoutFormat],
            "a read of an image of the format `Unknown`",
        );
    }
    check_storage_access(site, image)?;
    image_operands::check(site, image, Usage::Read, texel, 2)
}

fn is_origin(site: &Site<'_>, id: u32) -> bool {
    let constant = site.facts.definition(id);
    match constant.opcode {
        op::ConstantComposite | op::ConstantCompositeReplicateEXT => constant
            .operands
            .iter()
            .all(|&part| site.facts.integer(part) == Some(0)),
        opcode => opcode == op::ConstantNull,
    }
}

fn check_write(site: &mut Site<'_>) -> Result {
    let image = plain_image(site)?;
    refuse_dim(site, image, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
    expect_texel(site, image, site.operand(2), NUMBERS)?;
    if !image.has_format && site.facts.is_vulkan() {
        site.needs_capability(
            &[C::StorageImageWriteWithoutFormat],
            "a write to an image of the format `Unknown`",
        );
    }
    check_storage_access(site, image)?;
    image_operands::check(site, image, Usage::Write, site.operand(2), 3)
}

fn check_texel_pointer(site: &Site<'_>) -> Result {
    site.require(
        site.result().storage_class() == Some(crate::grammar::StorageClass::Image),
        "needs a pointer into `Image` as its result",
    )?;
    site.expect(0, Shape::PointerTo(op::TypeImage))?;
    let image = Image::of(site.operand(0).pointee());
    let pointee = site.result().pointee();
    if pointee.exists() {
        site.expect_same(
            "the pointee of its result",
            pointee.component(),
            image.texel,
        )?;
    }
    refuse_dim(site, image, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
    let count = if image.dim == Dim::Cube {
        3
    } else {
        image.plane() + u32::from(image.is_arrayed)
    };
    site.expect(1, I32.times(count))?;
    site.expect(2, INT)?;
    site.require(
        image.is_multisampled || site.integer(2) == Some(0),
        "needs the constant 0 as `sample`, for an image that has one sample",
    )
}

fn check_pairing(site: &Site<'_>) -> Result {
    site.expect_result(Shape::Declared(op::TypeSampledImage))?;
    site.expect(0, Shape::Declared(op::TypeImage))?;
    site.expect(1, Shape::Declared(op::TypeSampler))?;
    let given = site.operand(0).inst();
    let wanted = site.result().part(0).inst();
    // Whether it is a depth image, at 2, is only a hint.
    let is_alike = [0, 1, 3, 4, 5, 6, 7]
        .iter()
        .all(|&position| given.word(position) == wanted.word(position));
    site.require(is_alike, "needs `image` to be of its result's image type")
}

fn check_size_query(site: &Site<'_>) -> Result {
    let image = plain_image(site)?;
    if site.opcode() == op::ImageQuerySizeLod {
        expect_dim(site, image, MIPMAPPED)?;
        site.require(
            !image.is_multisampled,
            "cannot take a multisampled image; use `OpImageQuerySize`",
        )?;
        site.expect(1, I32)?;
    } else {
        refuse_dim(site, image, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
        let has_levels =
            MIPMAPPED.contains(&image.dim) && !image.is_multisampled && image.sampled == 1;
        site.require(
            !has_levels,
            "cannot take an image that has levels; use `OpImageQuerySizeLod`",
        )?;
    }
    let sides = if image.dim == Dim::Cube {
        2
    } else {
        image.plane()
    };
    site.expect_result(INT.times(sides + u32::from(image.is_arrayed)))
}

fn check_level_query(site: &mut Site<'_>) -> Result {
    site.demand(Demand::Derivatives);
    site.expect_result(const { FLOAT.times(2) })?;
    let image = sampled_image(site)?;
    expect_dim(site, image, MIPMAPPED)?;
    expect_coordinate(site, F32.or_vector(), image.plane())
}

fn check_query(site: &Site<'_>) -> Result {
    site.expect_result(INT)?;
    let image = plain_image(site)?;
    match site.opcode() {
        op::ImageQueryLevels => expect_dim(site, image, MIPMAPPED),
        op::ImageQuerySamples => site.require(
            image.dim == Dim::Dim2D && image.is_multisampled,
            "needs a multisampled 2D image",
        ),
        _ => refuse_dim(site, image, &[Dim::TileImageDataEXT]),
    }
}

fn check_attachment_sample(site: &mut Site<'_>, position: usize) -> Result {
    site.demand(FRAGMENT);
    if site.has_operand(position) {
        site.expect(position, I32)
    } else {
        Ok(())
    }
}
