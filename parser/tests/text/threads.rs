//! A long text, whose functions are read on several threads, reads as a short one does.

use crate::{reprint, reprint_with};
use koine_ir::print::Options;

/// 40 functions, with a comment at the end that is `padding` bytes long.
fn module(body: &str, padding: usize) -> String {
    let function = |index| {
        format!("func.func @f{index}(%x: !pixel) {{ // }}\n  {body}\n  return loc(#end)\n}}\n")
    };
    let functions: String = (0..40).map(function).collect();
    format!(
        "!pixel = vector<4xf32>\n{functions}!late = i1\n#end = loc(\"end\")\n//{}",
        " ".repeat(padding)
    )
}

#[test]
fn the_ir_and_its_locations_are_the_same() {
    for body in [
        r#""test.op"(%x) ({ "test.say"() {text = "\"}"} : () -> () }) : (!pixel) -> ()"#,
        r#""test.op"() {a = #test<// {
        }>} : () -> ()"#,
    ] {
        let read =
            |padding| reprint_with(&module(body, padding), Options::new().locations(true)).unwrap();
        assert_eq!(read(1 << 20), read(0));
    }
}

#[test]
fn the_errors_are_the_same() {
    for body in [
        r#""test.op"(%y) : (i1) -> ()"#,
        r#""test.op"() : () -> !late"#,
        "\"test.op\"() ({",
    ] {
        assert_eq!(
            reprint(&module(body, 1 << 20)).unwrap_err(),
            reprint(&module(body, 0)).unwrap_err()
        );
    }
}

#[test]
fn one_mistake_anywhere_gives_the_same_errors() {
    let text = module(
        r#"%y = "test.op"(%x) ({ "test.end"() : () -> () }) : (!pixel) -> i1"#,
        0,
    );
    let mistakes = [
        ("\"test.op\"(%x)", "test.po %x"),
        ("\n}", "\n"),
        ("\n}", "\n}}"),
        ("\n}", "\n} loc(1)"),
        ("(%x: !pixel) {", "(%x !pixel) {"),
        ("(%x: !pixel) {", "(%x: !pixel)"),
        ("(!pixel) ->", "(!pixle) ->"),
        (
            "-> i1",
            "-> !demo.node<\"a\", i1> %z = \"t.z\"() : () -> !demo.node<\"a\", i8>",
        ),
        ("%y =", "y ="),
    ];
    for (old, new) in mistakes {
        let (before, after) = text.split_at(text.find("func.func @f20").unwrap());
        let mistaken = format!("{before}{}", after.replacen(old, new, 1));
        let errors = reprint(&mistaken).unwrap_err();
        assert_eq!(
            reprint(&(mistaken + &" ".repeat(1 << 16))).unwrap_err(),
            errors,
            "{new}"
        );
    }
}

#[test]
fn unregistered_text_that_is_met_before_its_alias_is_read_again_after_it() {
    let op = r#""test.op"() {a = #test.of<#five>} : () -> ()"#;
    let printed = reprint(&format!("{op}\n#five = 5 : i32\n{op}")).unwrap();
    assert!(printed.contains("#test.of<5 : i32>"), "{printed}");
}

#[test]
fn a_location_at_the_end_may_use_the_attributes_above_it() {
    let aliases = "#file = #test.file<\"a.c\">\n#scope = #test.scope<#file>\n";
    let text = module(r#""test.op"() : () -> () loc(#place)"#, 0);
    let place = "#place = loc(fused<#scope>[\"a.c\":1:2])";
    for padding in [0, 1 << 16] {
        let text = format!("{text}\n{aliases}{place}{}", " ".repeat(padding));
        let options = Options::new().locations(true).local_scope(true);
        let printed = reprint_with(&text, options).unwrap();
        let expected = r#"loc(fused<#test.scope<#test.file<"a.c">>>["a.c":1:2])"#;
        assert_eq!(printed.matches(expected).count(), 40);
    }
}
