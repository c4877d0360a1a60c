//! The optional operands of an image instruction, such as `Lod` and `Offset`.

use super::scopes::check_memory_scope;
use crate::grammar::{Capability as C, Dim, ImageOperands as Flag, op};
use crate::validate::facts::{Scalar, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
pub(super) struct Image<'s> {
    pub(super) texel: Ty<'s>,
    pub(super) dim: Dim,
    pub(super) is_arrayed: bool,
    pub(super) is_multisampled: bool,
    /// 1 if it needs a sampler, 2 if it is a storage image, and 0 if that is not known.
    pub(super) sampled: u32,
    pub(super) has_format: bool,
}

impl<'s> Image<'s> {
    pub(super) fn of(ty: Ty<'s>) -> Self {
        let inst = ty.inst();
        Self {
            texel: ty.part(0),
            dim: Dim(inst.word(1)),
            is_arrayed: inst.word(3) == 1,
            is_multisampled: inst.word(4) == 1,
            sampled: inst.word(5),
            has_format: inst.word(6) != 0,
        }
    }

    /// How many coordinates pick a point of one layer.
    pub(super) fn plane(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }
}

/// What an instruction does with its image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

/// The flags are at `position`, and their parameters follow.
pub(super) fn check(
    site: &mut Site<'_>,
    image: Image<'_>,
    usage: Usage,
    texel: Ty<'_>,
    position: usize,
) -> Result {
    let flags = Flag(site.word(position));
    site.require(
        flags.contains(Flag::Sample) == image.is_multisampled,
        "needs the operand `Sample` for a multisampled image, and for no other",
    )?;
    if flags == Flag::None {
        return Ok(());
    }
    let offsets = Flag::Offset | Flag::ConstOffset | Flag::ConstOffsets | Flag::Offsets;
    site.require(
        (flags.0 & offsets.0).count_ones() <= 1,
        "can have only one kind of offset",
    )?;
    site.require(
        !flags.contains(Flag::Lod | Flag::Grad),
        "cannot have both `Lod` and `Grad`",
    )?;
    let mut parameters = site.words_from(position + 1);
    for flag in Flag::DEF.parts(flags.0).map(Flag) {
        site.require(
            is_allowed(site, flag, flags, usage),
            format_args!("cannot have the operand `{flag:?}` here"),
        )?;
        let count = Flag::ROWS.parameters(flag.0).count();
        let Some((own, rest)) = parameters.split_at_checked(count) else {
            break;
        };
        parameters = rest;
        for &id in own {
            check_parameter(site, image, usage, flag, id)?;
        }
    }
    if flags.contains(Flag::MakeTexelAvailable) || flags.contains(Flag::MakeTexelVisible) {
        site.require(
            flags.contains(Flag::NonPrivateTexel),
            "needs `NonPrivateTexel` to make a texel available or visible",
        )?;
    }
    let is_signed = texel
        .numeric()
        .is_some_and(|texel| texel.scalar == Scalar::Signed);
    site.require(
        !(is_signed && flags.contains(Flag::ZeroExtend)),
        "cannot have `ZeroExtend` with a signed texel",
    )
}

fn is_allowed(site: &Site<'_>, flag: Flag, flags: Flag, usage: Usage) -> bool {
    let is_amd_gather = usage == Usage::Gather && site.facts.has(C::ImageGatherBiasLodAMD);
    let is_amd_access =
        matches!(usage, Usage::Read | Usage::Write) && site.facts.has(C::ImageReadWriteLodAMD);
    match flag {
        Flag::Bias => usage == Usage::ImplicitLod || is_amd_gather,
        Flag::Lod => {
            matches!(usage, Usage::ExplicitLod | Usage::Fetch) || is_amd_gather || is_amd_access
        }
        Flag::Grad => usage == Usage::ExplicitLod,
        Flag::Offset => usage == Usage::Gather || !site.facts.is_vulkan(),
        Flag::ConstOffsets => usage == Usage::Gather,
        Flag::Sample => matches!(usage, Usage::Fetch | Usage::Read | Usage::Write),
        Flag::MinLod => usage == Usage::ImplicitLod || flags.contains(Flag::Grad),
        Flag::MakeTexelAvailable => usage == Usage::Write,
        Flag::MakeTexelVisible => usage == Usage::Read,
        _ => true,
    }
}

fn check_parameter(
    site: &mut Site<'_>,
    image: Image<'_>,
    usage: Usage,
    flag: Flag,
    id: u32,
) -> Result {
    let ty = site.facts.type_of(id);
    let expect = |shape| {
        if Shape::has(shape, ty) {
            Ok(())
        } else {
            site.expect_type(&format!("`{flag:?}`"), ty, shape)
        }
    };
    match flag {
        Flag::Bias | Flag::Lod | Flag::MinLod => {
            let has_levels = matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
                && !image.is_multisampled;
            site.require(
                has_levels,
                format_args!("cannot have `{flag:?}` for an image without levels"),
            )?;
            expect(
                if matches!(usage, Usage::Fetch | Usage::Read | Usage::Write) {
                    I32
                } else {
                    F32
                },
            )
        }
        Flag::Grad => expect(F32.times(image.plane())),
        Flag::Sample => expect(I32),
        Flag::Offset | Flag::ConstOffset | Flag::ConstOffsets => {
            site.require(
                image.dim != Dim::Cube,
                format_args!("cannot have `{flag:?}` for a cube"),
            )?;
            if flag == Flag::ConstOffsets {
                let is_four =
                    ty.opcode() == op::TypeArray && ty.size(1).is_none_or(|length| length == 4);
                site.require(
                    is_four && I32.times(2).has(ty.part(0)),
                    "needs `ConstOffsets` to be an array of four pairs of 32-bit integers",
                )?;
            } else {
                expect(I32.times(image.plane()))?;
            }
            site.require(
                flag == Flag::Offset || site.facts.is_constant(id),
                format_args!("needs `{flag:?}` to be a constant"),
            )
        }
        Flag::MakeTexelAvailable | Flag::MakeTexelVisible => check_memory_scope(site, id),
        _ => Ok(()),
    }
}
