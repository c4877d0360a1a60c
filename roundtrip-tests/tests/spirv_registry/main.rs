//! Every op of the spirv dialect, and every opcode of the grammar, goes through text and binary.

mod instances;

use instances::{Generator, Instance, module_of};
use koine_ir::definition::{OpDef, Registry};
use koine_ir::print::{Options, module_to_string};
use koine_ir::verify::verify;
use koine_ir::{Context, Module};
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::Instructions;
use koine_spirv::{DIALECT, ReadOptions, WriteOptions, difference};
use roundtrip_tests::forms::check_every_form;
use roundtrip_tests::{koine, text, tool};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The typed ops and the types, which no grammar row describes.
const STRUCTURE: &str = include_str!("../../files/spirv/inputs/structure.mlir");

fn context() -> Context {
    Context::new(Registry::new().register(&DIALECT).unwrap())
}

fn parse(text: &str) -> Module {
    let module =
        koine_parser::parse(&context(), "input", text, koine_parser::Options::new()).unwrap();
    verify(&module).unwrap();
    module
}

fn write(module: &Module) -> Vec<u8> {
    koine_spirv::write(module, WriteOptions::new())
        .unwrap()
        .to_bytes()
}

fn read(binary: &[u8]) -> Option<Module> {
    koine_spirv::read(&context(), "input", binary, ReadOptions::new())
        .ok()
        .filter(|module| verify(module).is_ok())
}

fn op_names(module: &Module) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    module.top().walk(&mut |op| {
        names.insert(op.name().to_owned());
    });
    names
}

/// Whether this is `spirv.OpName`, which comes back as `spirv.Name` where that can hold it.
fn is_second_form(def: &OpDef) -> bool {
    let base = def.name().rsplit('.').next().unwrap();
    base.strip_prefix("Op").is_some_and(|rest| {
        context()
            .registry()
            .op(&def.name().replace(base, rest))
            .is_some()
    })
}

/// The text of one module with an instance of every op that `STRUCTURE` has none of.
static GENERATED: LazyLock<String> = LazyLock::new(|| {
    let context = context();
    let by_hand = op_names(&parse(STRUCTURE));
    let mut generator = Generator::new(&context);
    let mut instance_of = |def: &'static OpDef| {
        let must_read_back = is_second_form(def);
        generator.use_regular_type(must_read_back);
        let is_valid = |instance: &Instance| {
            let module = module_of(&context, std::slice::from_ref(instance));
            // MLIR lets a memory access have a flag that needs a scope without one, which no binary can hold.
            let binary = verify(&module)
                .ok()
                .and_then(|()| koine_spirv::write(&module, WriteOptions::new()).ok());
            binary.is_some_and(|binary| !must_read_back || read(&binary.to_bytes()).is_some())
        };
        (0..4000)
            .filter_map(|attempt| generator.guess(def, attempt < 8))
            .find(is_valid)
            .ok_or(def.name())
    };
    let defs = DIALECT
        .op_defs()
        .into_iter()
        .filter(|def| !by_hand.contains(def.name()));
    let (found, missing): (Vec<_>, Vec<_>) = defs.map(&mut instance_of).partition(Result::is_ok);
    assert_eq!(
        missing
            .into_iter()
            .filter_map(Result::err)
            .collect::<Vec<_>>(),
        [""; 0],
        "these ops have no case"
    );
    module_to_string(
        &module_of(&context, &found.into_iter().flatten().collect::<Vec<_>>()),
        Options::new(),
    )
});

fn opcodes(module: &Module) -> Vec<Opcode> {
    let instructions = Instructions::new(module.context());
    let mut found = Vec::new();
    module.top().walk(&mut |op| {
        found.extend(
            instructions
                .decode(op)
                .map(|instruction| instruction.opcode),
        )
    });
    found
}

#[test]
fn definitions_have_no_mistakes() {
    assert_eq!(DIALECT.check(), Ok(()));
}

#[test]
fn every_op_goes_from_text_to_binary_to_text() {
    let mut returned = BTreeSet::new();
    for source in [&**GENERATED, STRUCTURE] {
        let binary = write(&parse(source));
        let module = koine_spirv::read(&context(), "input", &binary, ReadOptions::new()).unwrap();
        verify(&module).unwrap();
        assert_eq!(
            difference(
                &binary,
                &write(&parse(&module_to_string(&module, Options::new())))
            ),
            None
        );
        returned.extend(op_names(&module));
    }
    let lost: Vec<_> = DIALECT
        .op_defs()
        .into_iter()
        .filter(|def| !returned.contains(def.name()) && !is_second_form(def))
        .collect();
    assert!(lost.is_empty(), "these ops did not come back: {lost:?}");
}

#[test]
fn every_op_goes_through_every_other_form() {
    for source in [&**GENERATED, STRUCTURE] {
        assert_eq!(check_every_form(&parse(source)), Ok(()));
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-dis: see scripts/install-tools.sh"
)]
fn spirv_dis_sees_every_opcode() {
    // The reader takes these, and the writer has a plainer way to say the same, or needs a huge module.
    const ONLY_READ: [Opcode; 6] = [
        op::DecorationGroup,
        op::GroupDecorate,
        op::GroupMemberDecorate,
        op::TypeStructContinuedINTEL,
        op::ConstantCompositeContinuedINTEL,
        op::SpecConstantCompositeContinuedINTEL,
    ];
    let modules = [parse(&GENERATED), parse(STRUCTURE)];
    let listing: String = modules
        .iter()
        .map(|module| text(tool(&["spirv-dis", "--raw-id", "-"], write(module))))
        .collect();
    let words: BTreeSet<&str> = listing.split_whitespace().collect();
    let written: Vec<Opcode> = modules.iter().flat_map(opcodes).collect();
    // spirv-dis gives the instructions of a non-semantic set that it has no grammar for by number.
    let is_listed = |opcode: &Opcode| {
        words.contains(&*opcode.to_string())
            || opcode
                .import()
                .is_some_and(|set| set.starts_with("NonSemantic.Debug"))
    };
    let unseen: Vec<_> = Opcode::all()
        .filter(|opcode| {
            !is_listed(opcode) || opcode.import().is_some() && !written.contains(opcode)
        })
        .collect();
    assert_eq!(
        unseen.into_iter().collect::<std::collections::HashSet<_>>(),
        ONLY_READ.into()
    );
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn groups_and_continued_instructions_are_read() {
    let source = r#"
        OpCapability Shader
        OpCapability LongCompositesINTEL
        OpMemoryModel Logical GLSL450
        %file = OpString "a.glsl"
        OpSource GLSL 450 %file "first "
        OpSourceContinued "second"
        OpDecorate %group Flat
        %group = OpDecorationGroup
        OpGroupDecorate %group %variable
        OpGroupMemberDecorate %group %pair 1
        %int = OpTypeInt 32 0
        %pair = OpTypeStruct %int
        OpTypeStructContinuedINTEL %int
        %one = OpConstant %int 1
        %both = OpConstantComposite %pair %one
        OpConstantCompositeContinuedINTEL %one
        %spec = OpSpecConstantComposite %pair %one
        OpSpecConstantCompositeContinuedINTEL %one
        %pointer = OpTypePointer Private %pair
        %variable = OpVariable %pointer Private %both"#;
    let read = text(koine(
        &["translate", "--mlir-print-local-scope"],
        tool(&["spirv-as", "-", "-o", "-"], source),
    ));
    for wanted in [
        "source = \"first second\"",
        "{flat, initial_value = [1 : i32, 1 : i32]}",
        "(i32, i32 [Flat])",
        "(1, 1)",
    ] {
        assert!(read.contains(wanted), "`{wanted}` is not in\n{read}");
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_constant_declared_twice_is_one_value_and_an_import_keeps_its_name() {
    let source = r#"
        OpCapability Shader
        OpCapability Linkage
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpName %glsl "maths"
        %float = OpTypeFloat 32
        %signature = OpTypeFunction %float
        %one = OpConstant %float 1
        %again = OpConstant %float 1
        %function = OpFunction %float None %signature
        %entry = OpLabel
        %greater = OpExtInst %float %glsl FMax %one %again
        OpReturnValue %greater
        OpFunctionEnd"#;
    let first = text(koine(
        &["translate"],
        tool(&["spirv-as", "-", "-o", "-"], source),
    ));
    assert!(
        first.contains("spirv.GL.FMax %cst_f32, %cst_f32 :"),
        "{first}"
    );
    let listing = text(tool(
        &["spirv-dis", "-"],
        koine(&["translate", "--to=spv"], first),
    ));
    assert!(listing.contains("\"maths\""), "{listing}");
}
