//! What the standard toolchain has: one function for each cargo feature.

use crate::{Toolchain, formats};

/// In this order, a later format's signature outranks an earlier one's.
const FEATURES: &[fn(Toolchain) -> Toolchain] = &[
    serialized_forms,
    irdl,
    #[cfg(feature = "standard")]
    standard_dialects,
    #[cfg(feature = "spirv")]
    spirv,
    #[cfg(feature = "shaders")]
    shaders,
    #[cfg(feature = "kernels")]
    kernels,
    #[cfg(feature = "tint")]
    |toolchain| toolchain.format(&formats::TINT),
    #[cfg(any(feature = "llvm", feature = "standard"))]
    |toolchain| toolchain.format(&formats::LLVM),
    pictures,
];

impl Toolchain {
    /// The [empty](Self::empty) toolchain, and the passes and formats that serve any dialect.
    pub fn generic() -> Self {
        let toolchain = generic_passes(Self::empty());
        pictures(irdl(serialized_forms(toolchain)))
    }

    /// The [generic](Self::generic) toolchain, and all that the cargo features bring.
    pub fn standard() -> Self {
        let mut toolchain = generic_passes(Self::empty());
        for add in FEATURES {
            toolchain = add(toolchain);
        }
        toolchain
    }
}

fn generic_passes(toolchain: Toolchain) -> Toolchain {
    toolchain
        .passes(koine_ir::transform::PASSES)
        .passes(koine_passes::PASSES)
        .pass(&crate::OPTIMIZE)
}

fn serialized_forms(toolchain: Toolchain) -> Toolchain {
    toolchain.format(&formats::BYTECODE).format(&formats::JSON)
}

fn irdl(toolchain: Toolchain) -> Toolchain {
    toolchain.tested_dialect(&koine_irdl::DIALECT)
}

fn pictures(toolchain: Toolchain) -> Toolchain {
    toolchain.format(&formats::OP_GRAPH).format(&formats::CFG)
}

#[cfg(feature = "standard")]
fn standard_dialects(mut toolchain: Toolchain) -> Toolchain {
    use crate::Conversion;
    use koine_standard::{affine, linalg, scf};

    // They are one chain, so that what is lowered to any of these dialects may use those after it.
    static FROM_LINALG: Conversion =
        Conversion::new("linalg", "affine", &[&linalg::CONVERT_LINALG_TO_LOOPS])
            .only_for(&linalg::DIALECT);
    static FROM_AFFINE: Conversion =
        Conversion::new("affine", "scf", &[&affine::LOWER_AFFINE]).only_for(&affine::DIALECT);
    static FROM_SCF: Conversion =
        Conversion::new("scf", "cf", &[&scf::CONVERT_SCF_TO_CF]).only_for(&scf::DIALECT);

    for dialect in koine_standard::DIALECTS {
        toolchain = toolchain.tested_dialect(dialect);
    }
    toolchain
        .passes(koine_standard::PASSES)
        .conversion(&FROM_LINALG)
        .conversion(&FROM_AFFINE)
        .conversion(&FROM_SCF)
}

#[cfg(feature = "spirv")]
fn spirv(toolchain: Toolchain) -> Toolchain {
    toolchain
        .tested_dialect(&koine_spirv::DIALECT)
        .format(&formats::SPIRV)
        .format(&formats::SPIRV_ASSEMBLY)
        .pass(&koine_spirv::UPDATE_VCE)
        .debug_stripper(&koine_spirv::STRIP_DEBUG)
}

#[cfg(feature = "shaders")]
fn shaders(toolchain: Toolchain) -> Toolchain {
    use crate::Conversion;
    use koine_core_msl::CONVERT_CORE_TO_MSL;
    use koine_core_spirv::{CONVERT_CORE_TO_SPIRV, CONVERT_SPIRV_TO_CORE};

    static TO_SPIRV: Conversion = Conversion::new("core", "spirv", &[&CONVERT_CORE_TO_SPIRV]);
    static TO_CORE: Conversion = Conversion::new("spirv", "core", &[&CONVERT_SPIRV_TO_CORE]);
    static TO_MSL: Conversion = Conversion::new("core", "msl", &[&CONVERT_CORE_TO_MSL]);

    toolchain
        .tested_dialect(&koine_core::DIALECT)
        .tested_dialect(&koine_msl::DIALECT)
        .format(&formats::METAL)
        .passes(koine_core::transforms::PASSES)
        .pass(&CONVERT_CORE_TO_SPIRV)
        .pass(&CONVERT_SPIRV_TO_CORE)
        .pass(&CONVERT_CORE_TO_MSL)
        .passes(koine_core_msl::STEPS)
        .conversion(&TO_SPIRV)
        .conversion(&TO_CORE)
        .conversion(&TO_MSL)
        .debug_stripper(&koine_core_msl::STRIP_DEBUG)
}

#[cfg(feature = "kernels")]
fn kernels(toolchain: Toolchain) -> Toolchain {
    use koine_standard_core::CONVERT_GPU_TO_CORE;

    static TO_CORE: crate::Conversion =
        crate::Conversion::new("gpu", "core", &[&CONVERT_GPU_TO_CORE])
            .only_for(&koine_standard::gpu::DIALECT);

    toolchain.pass(&CONVERT_GPU_TO_CORE).conversion(&TO_CORE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_standard_dialects_have_no_mistakes() {
        for dialect in crate::Toolchain::standard().registry().unwrap().dialects() {
            dialect.check().unwrap();
        }
    }
}
