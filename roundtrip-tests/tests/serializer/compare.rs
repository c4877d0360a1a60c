//! Structural equality finds each kind of difference, and says where it is.

use crate::parse;
use koine_ir::Location;
use koine_ir::compare::{Options, first_difference};

fn difference(left: &str, right: &str, options: Options) -> Option<String> {
    first_difference(&parse(left), &parse(right), options).map(|difference| difference.to_string())
}

#[test]
fn each_part_of_an_op_counts() {
    let original = r#"
        %a, %b = "x.make"() <{p = 1}> {k = [1, "s"], m} : () -> (i32, i32)
        "x.use"(%a, %late) ({
        ^entry(%c: f32):
          "x.branch"()[^one] : () -> ()
        ^one:
          "x.end"() : () -> ()
        ^two:
          "x.end"() : () -> ()
        }) : (i32, i1) -> ()
        %late, %later = "x.late"() : () -> (i1, i1)
        // more
        {-# external_resources: {tool: {flag: true}} #-}"#;
    let changes = [
        ("x.make", "x.made"),
        ("p = 1", "p = 2"),
        ("<{p = 1}>", ""),
        ("\"s\"", "\"t\""),
        (", m", ""),
        ("{k", "{a, k"),
        ("(%a, %late)", "(%b, %late)"),
        ("(%a, %late)", "(%a, %later)"),
        ("%c: f32", "%c: f64"),
        ("%c: f32", "%c: f32, %d: f32"),
        ("[^one]", "[^two]"),
        ("^two:", ""),
        ("// more", "\"x.more\"() : () -> ()"),
        ("true", "false"),
        ("flag", "other"),
    ];
    assert_eq!(
        difference(
            original,
            original,
            Options::new().names(true).locations(true)
        ),
        None
    );
    let found = changes.map(|(from, to)| {
        difference(original, &original.replace(from, to), Options::new()).unwrap()
    });
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn attributes_that_differ_in_one_detail_are_told_apart() {
    let attributes = r#"unit; 1; 1 : i32; 1 : si32; 0.0; -0.0; 0x7FF8000000000000 : f64; 0x7FF8000000000001 : f64
        "a"; "a" : i32; "\FF"; "\FE"; @a; @a::@b; @a::@c; []; [[]]; {a}; {b}; array<i8: 1>; array<i8: 2>
        dense<1> : tensor<2xi8>; dense<[1, 2]> : tensor<2xi8>; dense<"a"> : tensor<1x!x.s>; dense<"b"> : tensor<1x!x.s>
        dense_resource<a> : tensor<1xi8>; dense_resource<b> : tensor<1xi8>; affine_map<(d0) -> (d0)>; affine_map<(d0) -> (0)>
        (i1) -> (); () -> i1; tuple<i1>; complex<i1>; vector<2xi1>; vector<[2]xi1>; tensor<*xi1>; tensor<i1>; tensor<i1, unit>
        memref<1xi1, strided<[2]>>; memref<1xi1, 2>; memref<1xi1>; !x.a; !y.a; !x.b; #x.a; #x.b; #x.a : i1
        loc(unknown); loc("a"); loc("b"); loc("a"("f":1:1)); loc("a"("b")); loc("f":1:1); loc("g":1:1); loc("f":1:1 to :2)
        loc(callsite("a" at "f":1:1)); loc(callsite("f":1:1 at "a")); loc(fused["a", "b"]); loc(fused<unit>["a", "b"])
        #sample.access<Read>; #sample.access<Write>; #sample.note<1, Read, []>; #sample.note<1, Read, [["a"]]>
        #sample.note<1, Read, [["b"]]>; #sample.note<2, Read, []>; #sample.note<1, Read, [], about = unit>
        !sample.record<"a": i1>; !sample.record<"b": i1>; !sample.record<"a": !sample.record<"a">>
        [distinct[0]<>, distinct[0]<>]; [distinct[0]<>, distinct[1]<>]"#;
    let texts: Vec<_> = attributes.split([';', '\n']).collect();
    let modules = || {
        texts
            .iter()
            .map(|attr| parse(&format!("\"x.op\"() {{a = {attr}}} : () -> ()")))
            .zip(&texts)
    };
    let rights: Vec<_> = modules().collect();
    for (left, left_text) in modules() {
        for (right, right_text) in &rights {
            let is_same = first_difference(&left, right, Options::new()).is_none();
            assert_eq!(
                is_same,
                left_text == *right_text,
                "{left_text} and {right_text}"
            );
        }
    }
}

#[test]
fn the_numbers_of_distinct_attributes_do_not_count() {
    let with = |a, b| {
        format!(
            "\"x.op\"() {{a = distinct[{a}]<1>, b = distinct[{b}]<1>, c = distinct[{a}]<1>}} : () -> ()"
        )
    };
    assert_eq!(difference(&with(0, 1), &with(7, 0), Options::new()), None);
}

#[test]
fn names_and_locations_count_only_on_request() {
    let left = "%a = \"x.op\"() : () -> i1";
    let right = "\n%b = \"x.op\"() : () -> i1";
    assert_eq!(difference(left, right, Options::new()), None);
    assert_eq!(
        difference(left, right, Options::new().names(true)).unwrap(),
        "in `x.op`, the name of result 0 is `a` on the left and `b` on the right"
    );
    let found =
        first_difference(&parse(left), &parse(right), Options::new().locations(true)).unwrap();
    assert!(
        found
            .description()
            .starts_with("in `x.op`, the location is `loc(\"input\":1:"),
        "{found}"
    );
    assert!(matches!(
        (found.left(), found.right()),
        (
            Location::Point { line: 1, .. },
            Location::Point { line: 2, .. }
        )
    ));
}
