//! The images of `SPV_QCOM_image_processing`, which are decorated for their one use.

use crate::binary::Inst;
use crate::grammar::{Capability, Decoration, Opcode, op};
use crate::validate::findings::Result;
use crate::validate::site::Site;

const TEXTURE: Decoration = Decoration::BlockMatchTextureQCOM;
const SAMPLER: Decoration = Decoration::BlockMatchSamplerQCOM;
const WEIGHTS: Decoration = Decoration::WeightTextureQCOM;

fn is_processing(opcode: Opcode) -> bool {
    super::is_named(opcode, "Image") && opcode.name().ends_with("QCOM")
}

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::ImageSampleWeightedQCOM => expect_decorated(site, 2, 0, WEIGHTS),
        op::ImageBlockMatchSSDQCOM
        | op::ImageBlockMatchSADQCOM
        | op::ImageBlockMatchGatherSSDQCOM
        | op::ImageBlockMatchGatherSADQCOM => {
            expect_decorated(site, 0, 0, TEXTURE)?;
            expect_decorated(site, 2, 0, TEXTURE)
        }
        op::ImageBlockMatchWindowSSDQCOM | op::ImageBlockMatchWindowSADQCOM => {
            for position in [0, 2] {
                expect_decorated(site, position, 0, TEXTURE)?;
                expect_decorated(site, position, 1, SAMPLER)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The variable that a handle was loaded from. `part` picks the image, 0, or the sampler of a pair.
fn variable(site: &Site<'_>, handle: Inst<'_>, part: usize) -> Option<u32> {
    let load = if handle.opcode == op::SampledImage {
        site.facts.definition(handle.word(part))
    } else {
        handle
    };
    (load.opcode == op::Load).then(|| load.word(0))
}

fn expect_decorated(
    site: &Site<'_>,
    position: usize,
    part: usize,
    decoration: Decoration,
) -> Result {
    let Some(variable) = variable(site, site.facts.definition(site.word(position)), part) else {
        return Ok(());
    };
    let name = site.name(position);
    site.require(
        site.facts.is_decorated(variable, decoration),
        format_args!("needs the variable of `{name}` to have `{decoration:?}`"),
    )
}

/// Checks that the instruction may take `handle`, which is loaded or paired.
#[inline]
pub(super) fn check_use(site: &Site<'_>, handle: Inst<'_>) -> Result {
    let opcode = site.opcode();
    let is_image_access = (op::ImageSampleImplicitLod.number()..=op::ImageQuerySamples.number())
        .contains(&opcode.number());
    let capabilities = [
        Capability::TextureBlockMatchQCOM,
        Capability::TextureBlockMatch2QCOM,
        Capability::TextureSampleWeightedQCOM,
    ];
    if !is_image_access
        || opcode.import().is_some()
        || is_processing(opcode)
        || !site.facts.has_any(&capabilities)
    {
        return Ok(());
    }
    for part in [0, 1] {
        let Some(variable) = variable(site, handle, part) else {
            continue;
        };
        for decoration in [TEXTURE, SAMPLER, WEIGHTS] {
            site.require(
                !site.facts.is_decorated(variable, decoration),
                format_args!("cannot take what has `{decoration:?}`"),
            )?;
        }
    }
    Ok(())
}
