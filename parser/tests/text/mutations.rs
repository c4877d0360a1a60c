//! Damaged text never causes a panic, and whatever is still read comes back the same.

use crate::{registry, reprint};
use koine_ir::Context;
use koine_parser::editing::{Index, expected_after, highlights};

const SEED: &str = r#"#map = affine_map<(i)[n] -> (i * 2 - n, -i mod 3)> // é
!list = !demo.node<"list", tuple<!demo.node<"list">, !other.of<#map>>>
func.func @f(%x: memref<?xf32, #map, 1> {a.b = [1.5 : f16, -2, "s\n"]}) -> !list attributes {c = @a::@"b"} {
  %r:2 = "t.op"(%x)[^next] <{p = dense<[[1, 2]]> : tensor<1x2xi8>}> ({
  ^bb0(%y: vector<[4]xi1> loc("a":1:2 to :3)):
    "t.in"(%y) {s = sparse<[0], [(1, 2)]> : tensor<2xcomplex<i8>>, t = array<i8: 0x7F>} : (vector<[4]xi1>) -> ()
  }) {d = distinct[0]<affine_set<(i) : (i >= 1)>>} : (memref<?xf32, #map, 1>) -> (!list, () -> ())
^next:
  return %r#0 : !list loc(#end)
}
#end = loc(fused<1>["n"(unknown), callsite("a" at "b")])
{-# dialect_resources: { builtin: { key: "0x0100000001" } } #-}
"#;

const PIECES: &[&str] = &[
    "", "", "\n", " ", "-", "\"", "\\", "é", "//", ",", ":", "=", "(", ")", "[", "]", "{", "}", "<", ">", "#", "!",
    "%x", "0", "x",
];

#[test]
fn damaged_text_is_refused_or_round_trips() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let (registry, mut accepted) = (registry(), 0);
    let rounds = std::env::var("KOINE_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut text = SEED.to_owned();
        let start = text.floor_char_boundary(below(text.len()));
        text.replace_range(start..text.floor_char_boundary(start + below(3) * below(3)), PIECES[below(PIECES.len())]);
        _ = (Index::new(&registry, &text), expected_after(&registry, &text[..start]), highlights(&text));
        let Ok(printed) = reprint(&text) else { continue };
        accepted += 1;
        assert_eq!(reprint(&printed).as_ref(), Ok(&printed), "{text}");
        let formatted = koine_parser::format(&Context::new(&registry), "test.mlir", &text).unwrap();
        assert_eq!(reprint(&formatted), Ok(printed), "{text}");
    }
    assert!(accepted > rounds / 20);
}
