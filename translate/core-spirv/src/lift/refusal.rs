//! The words for what cannot be lifted.

/// Features, by a part of the names of their instructions, types, storage classes and stages.
const FEATURES: &[(&str, &str)] = &[
    ("rayquery", "ray queries"),
    ("accelerationstructure", "ray tracing"),
    ("traceray", "ray tracing"),
    ("raygeneration", "ray tracing"),
    ("raypayload", "ray tracing"),
    ("intersection", "ray tracing"),
    ("hit", "ray tracing"),
    ("miss", "ray tracing"),
    ("callable", "ray tracing"),
    ("mesh", "mesh shading"),
    ("task", "mesh shading"),
    ("tessellation", "tessellation"),
    ("geometry", "geometry shading"),
    ("kernel", "OpenCL kernels"),
    ("coop", "cooperative matrices and vectors"),
    ("sparse", "sparse images"),
    ("untyped", "untyped pointers"),
    ("ptr", VARIABLE_POINTERS),
    ("tensor", "tensors"),
];

pub(super) const VARIABLE_POINTERS: &str = "variable pointers";

/// The rest of a sentence about an op that needs `feature`.
pub(super) fn lacks(feature: impl std::fmt::Display) -> String {
    format!("needs {feature}, which the core dialect lacks")
}

/// The same, for the `kind` of thing that SPIR-V calls `name`. It also names the feature, if that is known.
pub(super) fn lacks_named(kind: &str, name: impl std::fmt::Debug) -> String {
    let name = format!("{name:?}").replace('"', "");
    let letters = name.to_ascii_lowercase().replace('_', "");
    match FEATURES.iter().find(|(part, _)| letters.contains(part)) {
        Some((_, feature)) => lacks(format_args!("{feature} (the {kind} `{name}`)")),
        None => lacks(format_args!("the {kind} `{name}`")),
    }
}

/// The rest of a sentence about an op that breaks a rule of SPIR-V which the dialect does not check.
pub(super) fn invalid(mistake: impl std::fmt::Display) -> String {
    format!("is not valid SPIR-V: {mistake}")
}
