//! The execution modes that each stage needs, and those that it may have.

use crate::binary::Inst;
use crate::grammar::{ExecutionMode as Mode, ExecutionModel as Model, FPFastMathMode, op};
use crate::validate::facts::{EntryPoint, Facts};
use crate::validate::findings::{Result, require};
use crate::validate::instructions::INTERLOCKS;
use crate::validate::shape::FLOAT;
use crate::validate::site::any_of;
use rustc_hash::FxHashSet;

const TESSELLATION: &[Model] = &[Model::TessellationControl, Model::TessellationEvaluation];
const MESH: &[Model] = &[Model::MeshEXT, Model::MeshNV];

/// Modes that exclude each other.
struct Choice {
    modes: &'static [Mode],
    is_required: bool,
}

const fn one_of(modes: &'static [Mode]) -> Choice {
    Choice {
        modes,
        is_required: true,
    }
}

const fn at_most_one_of(modes: &'static [Mode]) -> Choice {
    Choice {
        modes,
        is_required: false,
    }
}

fn choices(model: Model) -> &'static [Choice] {
    const FRAGMENT: &[Choice] = &[
        one_of(&[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
        at_most_one_of(&[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
        at_most_one_of(INTERLOCKS),
        at_most_one_of(&[
            Mode::StencilRefUnchangedFrontAMD,
            Mode::StencilRefGreaterFrontAMD,
            Mode::StencilRefLessFrontAMD,
        ]),
        at_most_one_of(&[
            Mode::StencilRefUnchangedBackAMD,
            Mode::StencilRefGreaterBackAMD,
            Mode::StencilRefLessBackAMD,
        ]),
    ];
    const TESSELLATOR: &[Choice] = &[
        at_most_one_of(&[
            Mode::SpacingEqual,
            Mode::SpacingFractionalEven,
            Mode::SpacingFractionalOdd,
        ]),
        at_most_one_of(&[Mode::Triangles, Mode::Quads, Mode::Isolines]),
        at_most_one_of(&[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    ];
    const GEOMETRY: &[Choice] = &[
        one_of(&[
            Mode::InputPoints,
            Mode::InputLines,
            Mode::InputLinesAdjacency,
            Mode::Triangles,
            Mode::InputTrianglesAdjacency,
        ]),
        one_of(&[
            Mode::OutputPoints,
            Mode::OutputLineStrip,
            Mode::OutputTriangleStrip,
        ]),
    ];
    const MESH: &[Choice] = &[
        one_of(&[
            Mode::OutputPoints,
            Mode::OutputLinesEXT,
            Mode::OutputTrianglesEXT,
        ]),
        one_of(&[Mode::OutputPrimitivesEXT]),
        one_of(&[Mode::OutputVertices]),
    ];
    match model {
        Model::Fragment => FRAGMENT,
        Model::TessellationControl | Model::TessellationEvaluation => TESSELLATOR,
        Model::Geometry => GEOMETRY,
        Model::MeshEXT => MESH,
        _ => &[],
    }
}

/// The stages that may have `mode`, if not all may.
fn stages(mode: Mode) -> Option<&'static [Model]> {
    Some(match mode {
        Mode::Invocations
        | Mode::InputPoints
        | Mode::InputLines
        | Mode::InputLinesAdjacency
        | Mode::InputTrianglesAdjacency
        | Mode::OutputLineStrip
        | Mode::OutputTriangleStrip => &[Model::Geometry],
        Mode::OutputPoints => &[Model::Geometry, Model::MeshEXT, Model::MeshNV],
        Mode::SpacingEqual
        | Mode::SpacingFractionalEven
        | Mode::SpacingFractionalOdd
        | Mode::VertexOrderCw
        | Mode::VertexOrderCcw
        | Mode::PointMode
        | Mode::Quads
        | Mode::Isolines => TESSELLATION,
        Mode::Triangles => &[
            Model::Geometry,
            Model::TessellationControl,
            Model::TessellationEvaluation,
        ],
        Mode::OutputVertices => &[
            Model::Geometry,
            Model::TessellationControl,
            Model::TessellationEvaluation,
            Model::MeshEXT,
            Model::MeshNV,
        ],
        Mode::OutputLinesEXT | Mode::OutputTrianglesEXT | Mode::OutputPrimitivesEXT => MESH,
        Mode::PixelCenterInteger
        | Mode::OriginUpperLeft
        | Mode::OriginLowerLeft
        | Mode::EarlyFragmentTests
        | Mode::DepthReplacing
        | Mode::DepthGreater
        | Mode::DepthLess
        | Mode::DepthUnchanged
        | Mode::NonCoherentColorAttachmentReadEXT
        | Mode::NonCoherentDepthAttachmentReadEXT
        | Mode::NonCoherentStencilAttachmentReadEXT
        | Mode::EarlyAndLateFragmentTestsAMD
        | Mode::StencilRefUnchangedFrontAMD
        | Mode::StencilRefGreaterFrontAMD
        | Mode::StencilRefLessFrontAMD
        | Mode::StencilRefUnchangedBackAMD
        | Mode::StencilRefGreaterBackAMD
        | Mode::StencilRefLessBackAMD
        | Mode::RequireFullQuadsKHR => &[Model::Fragment],
        _ if INTERLOCKS.contains(&mode) => &[Model::Fragment],
        Mode::LocalSizeHint | Mode::VecTypeHint | Mode::ContractionOff | Mode::LocalSizeHintId => {
            &[Model::Kernel]
        }
        Mode::LocalSize | Mode::LocalSizeId => &[
            Model::Kernel,
            Model::GLCompute,
            Model::TaskNV,
            Model::MeshNV,
            Model::TaskEXT,
            Model::MeshEXT,
        ],
        _ => return None,
    })
}

pub(super) fn check(facts: &Facts<'_>, entry: &EntryPoint<'_>) -> Result {
    let model = entry.model;
    for choice in choices(model) {
        let count = entry.count(choice.modes);
        let modes = std::fmt::from_fn(|f| f.write_str(&any_of(choice.modes)));
        require(
            entry.inst,
            count <= 1,
            format_args!(
                "a `{model:?}` entry point can have only one of the execution modes {modes}"
            ),
        )?;
        require(
            entry.inst,
            count == 1 || !choice.is_required,
            format_args!("a `{model:?}` entry point needs the execution mode {modes}"),
        )?;
    }
    let mut seen = FxHashSet::default();
    for &inst in &entry.modes {
        let mode = Mode(inst.word(1));
        if let Some(stages) = stages(mode) {
            require(
                inst,
                stages.contains(&model),
                format_args!(
                    "`{mode:?}` is only for {}, and `{}` is `{model:?}`",
                    any_of(stages),
                    entry.name
                ),
            )?;
        }
        let target = if is_per_type(mode) { inst.word(2) } else { 0 };
        require(
            inst,
            seen.insert((mode, target)),
            format_args!("the entry point already has `{mode:?}`"),
        )?;
        if mode == Mode::FPFastMathDefault {
            check_fast_math_default(facts, entry, inst)?;
        } else if matches!(
            mode,
            Mode::LocalSizeId | Mode::LocalSizeHintId | Mode::SubgroupsPerWorkgroupId
        ) {
            let are_constants = inst
                .operands
                .iter()
                .skip(2)
                .all(|&id| facts.is_constant(id));
            require(
                inst,
                are_constants,
                format_args!("`{mode:?}` needs constants"),
            )?;
        }
    }
    check_workgroup_size(facts, entry)
}

/// Whether an entry point may have the mode once for each width or type of float.
fn is_per_type(mode: Mode) -> bool {
    let name = Mode::DEF.name_of(mode.0).unwrap_or_default();
    [
        "Denorm",
        "SignedZero",
        "RoundingMode",
        "FloatingPointMode",
        "FPFastMathDefault",
    ]
    .iter()
    .any(|start| name.starts_with(start))
}

fn check_fast_math_default(facts: &Facts<'_>, entry: &EntryPoint<'_>, inst: Inst<'_>) -> Result {
    require(
        inst,
        FLOAT.has(facts.ty(inst.word(2))),
        "`FPFastMathDefault` needs a float type",
    )?;
    let flags = facts
        .integer(inst.word(3))
        .map(|flags| FPFastMathMode(flags as u32));
    require(
        inst,
        flags.is_some(),
        "`FPFastMathDefault` needs a constant, and no spec constant, as its flags",
    )?;
    let flags = flags.unwrap_or(FPFastMathMode::None);
    require(
        inst,
        !flags.contains(FPFastMathMode::Fast),
        "`FPFastMathDefault` cannot have `Fast`",
    )?;
    super::decorations::check_fast_math(inst, flags)?;
    for older in [Mode::ContractionOff, Mode::SignedZeroInfNanPreserve] {
        require(
            inst,
            entry.mode(older).is_none(),
            format_args!("`FPFastMathDefault` cannot go with `{older:?}`"),
        )?;
    }
    Ok(())
}

fn check_workgroup_size(facts: &Facts<'_>, entry: &EntryPoint<'_>) -> Result {
    let mut sizes = Vec::new();
    if let Some(mode) = entry.mode(Mode::LocalSize) {
        sizes.push((
            mode,
            [2, 3, 4].map(|position| Some(u64::from(mode.word(position)))),
        ));
    }
    if let Some(mode) = entry.mode(Mode::LocalSizeId) {
        sizes.push((
            mode,
            [2, 3, 4].map(|position| facts.integer(mode.word(position))),
        ));
    }
    // The built-in takes the place of the modes.
    if let Some(constant) = facts.workgroup_size {
        let is_fixed = constant.opcode == op::ConstantComposite;
        sizes = vec![(
            constant,
            [0, 1, 2].map(|position| facts.integer(constant.word(position)).filter(|_| is_fixed)),
        )];
    }
    for (inst, size) in sizes {
        let [Some(x), Some(y), Some(z)] = size else {
            continue;
        };
        let count = x.saturating_mul(y).saturating_mul(z);
        require(inst, count != 0, "a workgroup cannot have a size of 0")?;
        if entry.mode(Mode::DerivativeGroupQuadsNV).is_some() {
            require(
                inst,
                x % 2 == 0 && y % 2 == 0,
                "derivatives in quads need a workgroup whose width and height are even",
            )?;
        }
        if entry.mode(Mode::DerivativeGroupLinearNV).is_some() {
            require(
                inst,
                count % 4 == 0,
                "linear derivatives need a workgroup whose size is a multiple of 4",
            )?;
        }
    }
    Ok(())
}
