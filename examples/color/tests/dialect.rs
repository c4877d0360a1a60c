//! The dialect, through the commands that it gets.

use koine_color::driver;

const GRADE: &str = include_str!("../shaders/grade.mlir");
const PALETTE: &str = include_str!("../shaders/palette.mlir");

fn koine(arguments: &[&str], input: impl AsRef<[u8]>) -> Vec<u8> {
    let run = driver().capture(arguments, input.as_ref());
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

fn opt(pass: &str, input: &str) -> String {
    String::from_utf8(koine(&["opt", pass], input)).unwrap()
}

#[test]
fn definitions_are_right_and_examples_survive_every_form() {
    driver().assert_roundtrips(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders"));
}

#[test]
fn conversions_fold() {
    let folded = opt("--canonicalize", PALETTE);
    assert!(
        folded.contains("%light = color.constant <r 1.000000e+00 g 0.21404"),
        "{folded}"
    );
    assert!(
        folded.contains("return %channels") && !folded.contains("color.convert"),
        "{folded}"
    );
}

#[test]
fn scales_merge() {
    let merged = opt("--canonicalize", PALETTE);
    assert!(
        merged.contains("%dimmed = color.scale %light by 2.0") && !merged.contains("%exposed"),
        "{merged}"
    );
}

#[test]
fn mistakes_are_refused() {
    let error = |op: &str| {
        let text = format!(
            "func.func @f(%light: !color.rgb<linear>, %encoded: !color.rgb<srgb>) {{ {op} return }}"
        );
        driver().capture(["opt"], text.as_bytes()).stderr
    };
    assert!(
        error("color.scale %light by -1.0")
            .contains("`color.scale` needs a factor that is not negative")
    );
    assert!(error("color.luminance %encoded").contains("!color.rgb<linear>"));
    assert!(
        error("color.map %light : !color.rgb<linear> { ^bb0: %0 = color.luminance %light  color.yield %0 }")
            .contains("needs the arguments of its block to be `(f32)`")
    );
}

#[test]
fn the_shader_becomes_spirv() {
    let binary = koine(&["translate", "--to=spv"], GRADE);
    let text = String::from_utf8(koine(&["translate"], binary)).unwrap();
    assert_eq!(
        (
            text.matches("spirv.GL.Pow").count(),
            text.matches("spirv.FDiv").count()
        ),
        (2, 3),
        "{text}"
    );
}
