//! Bytecode goes both ways between Koine and `mlir-opt`.

use crate::{sample, stored};
use koine_ir::definition::*;
use koine_ir::{Attr, Type};
use roundtrip_tests::forms::Form;
use roundtrip_tests::{koine, koine_error, text, tool};

const ANY_DIALECT: &str = "--allow-unregistered-dialect";

fn mlir_opt(flags: &[&str], input: impl AsRef<[u8]>) -> Vec<u8> {
    tool(&[&["mlir-opt", ANY_DIALECT], flags].concat(), input)
}

/// The IR and its locations, as MLIR sees them.
fn view(input: impl AsRef<[u8]>) -> String {
    text(mlir_opt(
        &[
            "--mlir-print-op-generic",
            "--mlir-print-local-scope",
            "--mlir-print-debuginfo",
        ],
        input,
    ))
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn mlir_reads_our_bytecode_as_it_reads_our_text() {
    for name in ["builtin", "upstream"] {
        let ours = |form: Form| form.write(&crate::parse(&stored::text(name)));
        assert_eq!(
            view(ours(Form::Bytecode)),
            view(ours(Form::GenericText)),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn every_version_that_mlir_writes_is_read() {
    for version in 0..=6 {
        let theirs = mlir_opt(
            &[
                "--emit-bytecode",
                &format!("--emit-bytecode-version={version}"),
            ],
            stored::text("builtin"),
        );
        assert_eq!(
            view(koine(&["opt", ANY_DIALECT, "--emit-bytecode"], &theirs)),
            view(&theirs),
            "version {version}"
        );
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn properties_of_an_unknown_op_are_refused_with_advice_that_works() {
    let upstream = r#""shape.const_size"() <{value = 1 : index}> : () -> !shape.size"#;
    let error = koine_error(
        &["opt", ANY_DIALECT],
        mlir_opt(&["--emit-bytecode"], upstream),
    );
    assert!(
        error.contains("without the `shape` dialect")
            && error.contains("--emit-bytecode-version=4"),
        "{error}"
    );
    let older = mlir_opt(&["--emit-bytecode", "--emit-bytecode-version=4"], upstream);
    assert_eq!(
        view(koine(&["opt", ANY_DIALECT, "--emit-bytecode"], &older)),
        view(&older)
    );
}

/// Two of MLIR's ops with segment sizes, defined as a user would. They take the place of the standard ones.
static MEMREF: Dialect = Dialect::new("memref", "Part of MLIR's dialect.").ops(&[&ALLOC, &SUBVIEW]);
const LIST: TypeConstraint = TypeConstraint::ANY;
static ALLOC: OpDef = OpDef::new("memref.alloc", "Allocates.")
    .operands(&[
        ValueDef::new("sizes", LIST).variadic(),
        ValueDef::new("symbols", LIST).variadic(),
    ])
    .results(&[ValueDef::new("memref", TypeConstraint::ANY)])
    .properties(&[PropertyDef::new("alignment", AttrConstraint::I64).optional()]);
static SUBVIEW: OpDef = OpDef::new("memref.subview", "Views a part.")
    .operands(&[
        ValueDef::new("source", TypeConstraint::ANY),
        ValueDef::new("offsets", LIST).variadic(),
        ValueDef::new("sizes", LIST).variadic(),
        ValueDef::new("strides", LIST).variadic(),
    ])
    .results(&[ValueDef::new("view", TypeConstraint::ANY)])
    .properties(&[
        PropertyDef::new("static_strides", AttrConstraint::ANY),
        PropertyDef::new("static_offsets", AttrConstraint::ANY),
        PropertyDef::new("static_sizes", AttrConstraint::ANY),
    ]);

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn segment_sizes_are_read_from_the_properties_of_versions_5_and_6() {
    let source = "func.func @f(%n: index) {
        %a = memref.alloc(%n) {alignment = 8} : memref<?xf32>
        %b = memref.alloc() : memref<4xf32>
        %c = memref.subview %a[%n] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
        %d = memref.subview %a[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
        return
    }";
    let mut registry = sample::registry();
    registry.register(&MEMREF).unwrap();
    for version in ["--emit-bytecode-version=5", "--emit-bytecode-version=6"] {
        let theirs = mlir_opt(&["--emit-bytecode", version], source);
        let module = Form::Bytecode.read(&registry, &theirs).unwrap();
        let alloc = module
            .top()
            .children()
            .flat_map(|function| function.children())
            .next()
            .unwrap();
        assert_eq!(
            alloc.attr("alignment"),
            Some(Attr::integer(module.context(), Type::I64, 8))
        );
        assert_eq!(
            view(Form::Bytecode.write(&module)),
            view(&theirs),
            "{version}"
        );
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn our_file_is_at_most_a_tenth_larger() {
    let function = |index| {
        format!(
            "func.func @f{index}(%arg0: i32) -> i32 {{\n%0 = call @f0(%arg0) : (i32) -> i32\nreturn %0 : i32\n}}\n"
        )
    };
    let theirs = mlir_opt(
        &["--emit-bytecode"],
        (0..300).map(function).collect::<String>(),
    );
    let ours = koine(&["opt", "--emit-bytecode"], &theirs);
    assert!(
        ours.len() * 10 <= theirs.len() * 11,
        "{} bytes against {}",
        ours.len(),
        theirs.len()
    );
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn a_property_that_has_a_default_only_here_is_read() {
    let source = r#"spirv.module Logical GLSL450 {
        spirv.func @f() "None" {
            spirv.mlir.loop control(Unroll) {
            }
            spirv.mlir.selection {
            }
            spirv.Return
        }
    }"#;
    let theirs = mlir_opt(&["--emit-bytecode"], source);
    assert_eq!(
        view(koine(&["opt", "--emit-bytecode"], &theirs)),
        view(&theirs)
    );
}
