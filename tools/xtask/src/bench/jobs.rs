//! The command lines that are compared. Each that names the file `out` must write it.

/// One task, as Koine does it and as each peer does. All of them verify what they read, where they can.
pub(super) struct Job {
    pub(super) name: &'static str,
    pub(super) koine: &'static str,
    pub(super) peers: &'static [&'static str],
}

pub(super) const JOBS: &[Job] = &[
    Job {
        name: "binary-to-text",
        koine: "koine translate large.spv -o out",
        peers: &[
            "mlir-translate -deserialize-spirv large.spv -o out",
            "spirv-dis --raw-id large.spv -o out",
        ],
    },
    Job {
        name: "text-to-binary",
        koine: "koine translate -no-implicit-module --to spv large.mlir -o out",
        peers: &[
            "mlir-translate -no-implicit-module -serialize-spirv large.mlir -o out",
            "spirv-as --target-env vulkan1.1 large.spvasm -o out",
        ],
    },
    Job {
        name: "validate",
        koine: "koine check large.spv",
        peers: &["spirv-val large.spv"],
    },
    Job {
        name: "text-to-text",
        koine: "koine opt large.mlir -o out",
        peers: &["mlir-opt large.mlir -o out"],
    },
    Job {
        name: "standard-text",
        koine: "koine opt program.mlir -o out",
        peers: &["mlir-opt program.mlir -o out"],
    },
    Job {
        name: "standard-passes",
        koine: "koine opt --inline --sccp --mem2reg --canonicalize --cse program.mlir -o out",
        peers: &["mlir-opt --inline --sccp --mem2reg --canonicalize --cse program.mlir -o out"],
    },
    Job {
        name: "optimize-spirv",
        koine: "koine opt -O --to spv medium.spv -o out",
        peers: &["spirv-opt -O medium.spv -o out"],
    },
    Job {
        name: "bytecode-to-bytecode",
        koine: "koine opt -emit-bytecode large.mlirbc -o out",
        peers: &["mlir-opt -emit-bytecode large.mlirbc -o out"],
    },
    Job {
        name: "binary-to-binary",
        koine: "koine translate --to spv large.spv -o out",
        peers: &["rspirv large.spv out"],
    },
    Job {
        name: "binary-to-metal",
        koine: "koine translate --to metal large.spv -o out",
        peers: &["spirv-cross --msl large.spv --output out"],
    },
    Job {
        name: "folder-to-metal",
        koine: "koine translate --to metal shaders -o metal",
        // `find` starts a process for each file.
        peers: &["find shaders -name *.spv -exec spirv-cross --msl {} --output one.metal ;"],
    },
    Job {
        name: "small-file",
        koine: "koine translate -no-implicit-module -test-spirv-roundtrip small.mlir -o out",
        peers: &["mlir-translate -no-implicit-module -test-spirv-roundtrip small.mlir -o out"],
    },
];
