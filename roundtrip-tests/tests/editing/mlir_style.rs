//! The MLIR print style, against `mlir-opt` itself.

use roundtrip_tests::{koine, text, tool};

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn the_builtin_language_prints_as_mlir_prints_it() {
    let long = |item: fn(usize) -> String| (0..101).map(item).collect::<Vec<_>>().join(", ");
    let numbers = long(|index| index.to_string());
    let flags = long(|index| (index % 3 == 0).to_string());
    let large = format!(
        "\"any.large\"() {{a = dense<[{numbers}]> : tensor<101xi16>, b = dense<[{flags}]> : tensor<101xi1>, c = tuple<{}>}} : () -> ()\n",
        long(|_| "i1".into())
    );
    // MLIR leaves aliases inside an unregistered attribute as they are, and Koine spells them out.
    let builtin = std::fs::read_to_string("files/text/builtin.mlir")
        .unwrap()
        .replace("<#tile> : !any.of<!pixel>", " : i1");
    // It also prints a tiny `f128` in digits that it cannot read back.
    let input = large + &builtin.replace(", 0x1 : f128", "");
    for flag in [
        "--mlir-print-op-generic",
        "--mlir-print-local-scope",
        "--mlir-print-debuginfo",
    ] {
        let theirs = tool(&["mlir-opt", "--allow-unregistered-dialect", flag], &input);
        let ours = koine(
            &[
                "opt",
                "--allow-unregistered-dialect",
                "--print-style=mlir",
                flag,
            ],
            &input,
        );
        assert_eq!(text(ours), text(theirs), "with {flag}");
    }
}
