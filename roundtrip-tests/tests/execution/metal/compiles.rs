//! What cannot run on the CPU must at least compile.

use super::{assert_compiles, metal};
use koine_core::builtins::{Builtin, TextureOp};
use koine_core::types::{AccessMode, Sampler, Scalar, Texture, TextureDimension, TextureKind};
use koine_ir::definition::Registry;
use koine_ir::{Context, Type};
use roundtrip_tests::{files, koine, text};
use std::collections::BTreeSet;

fn examples() -> impl Iterator<Item = String> {
    let paths = ["files/metal", "files/core-to-spirv"]
        .into_iter()
        .flat_map(|folder| files(folder, &["mlir"]));
    let all = paths.map(|path| std::fs::read_to_string(path).unwrap());
    all.filter(|module| module.contains("// RUN: koine translate %s --to=metal\n"))
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn every_example_compiles() {
    for module in examples() {
        assert_compiles(&metal(&module));
    }
}

#[test]
fn converted_text_holds_all_that_the_printer_needs() {
    for module in examples() {
        let converted = text(koine(&["opt", "--convert-core-to-msl"], &module));
        assert_eq!(metal(&converted), metal(&module));
    }
}

#[test]
fn the_ir_verifies_after_every_step() {
    let steps: Vec<_> = koine_core_msl::STEPS
        .iter()
        .map(|step| format!("--{}", step.name()))
        .collect();
    let arguments: Vec<_> = ["opt"]
        .into_iter()
        .chain(steps.iter().map(String::as_str))
        .collect();
    for module in examples() {
        koine(&arguments, module);
    }
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn no_word_of_the_model_is_free_as_a_name() {
    let header: String = files("metal/include", &["h"])
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let words = header
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let functions = BTreeSet::from_iter(words).into_iter().enumerate().map(|(index, word)| {
        format!(
            "core.func @\"{word}\"(%x: f32) {{ core.return }}
             core.func @\"caller {index}\"(%x: f32) {{ core.call @\"{word}\"(%x) : (f32) -> () core.return }}\n"
        )
    });
    assert_compiles(&metal(&format!(
        "core.module {{\n{}}}",
        functions.collect::<String>()
    )));
}

fn textures(context: &Context) -> Vec<Texture> {
    let kinds = (0..).map_while(TextureKind::from_value);
    let all = kinds.flat_map(|kind| {
        (0..)
            .map_while(TextureDimension::from_value)
            .map(move |dimension| (kind, dimension))
    });
    let texture = |(kind, dimension)| match Texture::new(kind, dimension, Scalar::F32) {
        texture if kind == TextureKind::Storage => Texture {
            access: AccessMode::ReadWrite,
            ..texture
        },
        texture => texture,
    };
    let is_valid = |texture: &Texture| {
        texture
            .ty(context)
            .as_dialect(context)
            .is_some_and(|(def, params)| def.check(context, params).is_ok())
    };
    all.map(texture).filter(is_valid).collect()
}

/// Lists of operands, among which are those of every overload for `texture`.
fn candidates(context: &Context, texture: Texture) -> Vec<Vec<Type>> {
    let [real, whole] = [Scalar::F32, Scalar::I32].map(|scalar| {
        scalar
            .lanes(texture.dimension.coordinate_lanes())
            .ty(context)
    });
    let sampler = Sampler::Plain.ty(context);
    let texel = Scalar::F32.lanes(4).ty(context);
    let parts: [&[&[Type]]; 6] = [
        &[&[], &[Type::UI32]],
        &[&[texture.ty(context)]],
        &[&[], &[whole], &[sampler, real]],
        &[&[], &[Type::SI32]],
        &[
            &[],
            &[Type::SI32],
            &[texel],
            &[Type::F32],
            &[Type::F32; 2],
            &[real; 2],
            &[Type::F32, real, real],
        ],
        &[&[], &[whole]],
    ];
    parts.iter().fold(vec![Vec::new()], |starts, choices| {
        starts
            .iter()
            .flat_map(|start| choices.iter().map(|choice| [&start[..], choice].concat()))
            .collect()
    })
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn every_texture_function_compiles_for_every_texture() {
    let context = Context::new(Registry::new().register(&koine_core::DIALECT).unwrap());
    let mut module = "core.module {\n".to_owned();
    let mut seen = BTreeSet::new();
    for (index, operands) in textures(&context)
        .into_iter()
        .flat_map(|texture| candidates(&context, texture))
        .enumerate()
    {
        for builtin in TextureOp::ALL.iter().map(|&op| Builtin::from(op)) {
            let Some(results) = builtin.result_types(&context, operands.iter().copied()) else {
                continue;
            };
            let types: Vec<_> = operands.iter().map(|ty| ty.display(&context)).collect();
            let parameters: Vec<_> = types
                .iter()
                .enumerate()
                .map(|(at, ty)| format!("%p{at}: {ty}"))
                .collect();
            let names: Vec<_> = (0..types.len())
                .map(|at| {
                    if operands[at] == Type::UI32 {
                        "%channel".into()
                    } else {
                        format!("%p{at}")
                    }
                })
                .collect();
            let call = format!(
                "core.{} {} : ({})",
                builtin.name(),
                names.join(", "),
                types.join(", ")
            );
            let body = match results.first().map(|ty| ty.display(&context)) {
                Some(ty) => format!("%0 = {call} -> {ty}\n%kept = core.let %0 : {ty}"),
                None => format!("{call} -> ()"),
            };
            let head = format!(
                "core.func @{}_{index}({})",
                builtin.name(),
                parameters.join(", ")
            );
            module +=
                &format!("{head} {{\n%channel = core.constant 2 : ui32\n{body}\ncore.return\n}}\n");
            seen.insert(builtin.name());
        }
    }
    // `texel_pointer` needs an atomic op, and has an example of its own.
    assert_eq!(seen.len(), TextureOp::ALL.len() - 1);
    assert_compiles(&metal(&(module + "}")));
}
