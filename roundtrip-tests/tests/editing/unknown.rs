//! The formatter and the language server on ops whose syntax they do not know.

use crate::client::Editor;
use roundtrip_tests::{koine, koine_error, text};
use serde_json::{Value, json};

const WORKSHOP: &str = include_str!("../../files/unknown/inputs/workshop.mlir");

fn open(text: &str) -> Editor {
    Editor::start(&[], "file:///edited.mlir", text)
}

fn format(input: &str) -> String {
    text(koine(&["fmt"], input))
}

fn each(list: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(describe).collect()
}

/// Each diagnostic of `text`, with its severity, line and words.
fn problems(text: &str) -> Vec<String> {
    let editor = open(text);
    each(&json!(editor.diagnostics), |problem| {
        let severity = if problem["severity"] == 1 {
            "error"
        } else {
            "warning"
        };
        let message = problem["message"].as_str().unwrap().replace('\n', "; ");
        format!("{severity} {}: {message}", editor.show(&problem["range"]))
    })
}

#[test]
fn indentation_comes_back_and_other_spaces_stay() {
    let formatted = format(WORKSHOP);
    insta::assert_snapshot!(formatted);
    let shifted: String = WORKSHOP
        .lines()
        .map(|line| format!("\t {}\n", line.trim_start()))
        .collect();
    assert_eq!(format(&shifted), formatted);
    assert_eq!(format(&formatted), formatted);
    assert_eq!(
        format(&WORKSHOP.replace('\n', "\r\n")),
        formatted.replace('\n', "\r\n")
    );
}

#[test]
fn an_unknown_op_is_no_error_and_hover_says_why() {
    assert_eq!(problems(WORKSHOP), [] as [&str; 0]);
    let mut editor = open(WORKSHOP);
    for place in ["clay.th|row", "!clay.p|ot", "#clay.k|iln"] {
        let hover = editor.ask("hover", place);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .unwrap()
                .contains("Its dialect is unknown")
        );
    }
}

#[test]
fn definitions_are_found_across_unknown_ops() {
    let mut editor = open(WORKSHOP);
    for (place, wanted) in [
        ("clay.wet   %lu|mp", "7:%lump"),
        ("clay.trim %p|ot", "10:%pot"),
        ("tools(%kn|ife", "17:%knife"),
        ("clay.when %kn|ife", "17:%knife"),
        ("clay.hone %kn|ife", "17:%knife"),
        ("{kiln = #ki|ln}", "1:#kiln"),
        ("{%cou|nt}", "30:%count"),
        ("@glaze( %p|ot", "34:%pot"),
        ("[^ne|xt", "37:^next"),
        ("return %fi|red", "31:%fired"),
        ("clay.done %le|ft", "46:%left"),
        ("clay.less %le|ft", "46:%left"),
        ("= %sta|rt)", "53:%start"),
    ] {
        let definition = editor.ask("definition", place);
        assert_eq!(editor.show(&definition["range"]), wanted, "{place}");
    }
}

const CALLS: &str = "\
pipe.func @main(%in: i32) {
  pipe.call @helper() : () -> ()
  %out = pipe.loop(%step = %in) {
    pipe.store %step, @total
  }
  pipe.return %out
}
pipe.func @helper() {
  pipe.call @helper() : () -> ()
  pipe.call @elsewhere() : () -> ()
}
pipe.global @total : i32
pipe.module @outer {
  pipe.func private @helper()
}
pipe.launch @outer::@helper
";

#[test]
fn symbols_are_told_from_their_uses() {
    let mut editor = open(CALLS);
    let symbols = editor.ask("documentSymbol", "|");
    let names = |list| each(list, |symbol| symbol["name"].as_str().unwrap().to_owned());
    assert_eq!(
        names(&symbols)[..4],
        ["@main", "@helper", "@total", "@outer"]
    );
    assert_eq!(names(&symbols[3]["children"]), ["@helper"]);
    for (place, wanted) in [
        ("call @hel|per", "8:@helper"),
        (", @to|tal", "12:@total"),
        ("::@hel|per", "14:@helper"),
    ] {
        let definition = editor.ask("definition", place);
        assert_eq!(editor.show(&definition["range"]), wanted, "{place}");
    }
    let folds = each(&editor.ask("foldingRange", "|"), |fold| {
        format!("{}-{}", fold["startLine"], fold["endLine"])
    });
    assert_eq!(folds, ["0-5", "2-3", "7-9", "12-13"]);
}

#[test]
fn rename_reaches_every_use_or_is_refused() {
    let mut editor = open(CALLS);
    for (place, name) in [("%st|ep", "turn"), ("%i|n", "input"), ("@to|tal", "sum")] {
        let edit = editor.respond("rename", place, json!({ "newName": name }));
        editor.apply(&edit["result"]);
    }
    let renamed = CALLS
        .replace("%step", "%turn")
        .replace("%in", "%input")
        .replace("@total", "@sum");
    assert_eq!(editor.text, renamed);

    let mut editor =
        open("pipe.module @a {\n  pipe.func @f() {\n    pipe.end\n  }\n}\npipe.link 1, [@f]\n");
    let refusal = editor.respond("rename", "@|f", json!({ "newName": "g" }));
    assert_eq!(
        refusal["error"]["message"],
        "an error or an unknown op hides what the `@f` on line 6 refers to"
    );
}

#[test]
fn completion_offers_the_names_that_the_text_has() {
    let mut editor = open(&CALLS.replace("%step, @total", "%\n    pipe.gl"));
    let mut labels = |place| {
        each(&editor.ask("completion", place), |item| {
            item["label"].as_str().unwrap().into()
        })
    };
    assert_eq!(labels("store %|"), ["%step", "%in"]);
    let ops = labels("    pipe.gl|");
    assert!(ops.contains(&"pipe.global".into()) && !ops.contains(&"pipe.gl".into()));
}

#[test]
fn known_ops_keep_their_errors() {
    let text = "\
func.func @f(%x: f32, %z: f32) {
  %y = clay.shape %x {
    %a = func.call @g(%z) : (i32) -> i32
    %b = func.call @g(%missing) : (i32) -> i32
    %c = func.call @g(%b) (i32) -> i32
  }
  %y = clay.again
  clay.open(%y,
  return
}
";
    insta::assert_debug_snapshot!(problems(text));
}

#[test]
fn only_a_near_miss_is_an_error() {
    let names = [
        "spriv.Return",
        "spv.Return",
        "spirv.Retrun",
        "spirv.Nothing",
        "\"fnuc.return\"() : () -> ()",
        "\"clay.op\"() : () -> !spriv.ptr<f32, Input>",
        "spirv2.knead",
        "cure.bake",
    ];
    insta::assert_debug_snapshot!(problems(&names.join("\n")));
}

#[test]
fn what_the_verifier_finds_beside_something_unknown_is_a_warning() {
    let text = "func.func @f() -> !clay.pot {\n  return\n}";
    assert!(problems(text)[0].starts_with("warning 2:return"));
    assert!(problems(&text.replace("!clay.pot", "f32"))[0].starts_with("error 2:return"));
}

#[test]
fn a_large_file_has_the_errors_of_a_small_one() {
    let function = "func.func @fNUMBER(%x: f32) {\n  %y = clay.shape %x\n  return\n}\n";
    let many: String = (0..2000)
        .map(|number| function.replace("NUMBER", &number.to_string()))
        .collect();
    assert_eq!(problems(&many), [] as [&str; 0]);
    let mistaken = many + "func.func @g() {\n  spriv.Return\n}\n";
    assert_eq!(problems(&mistaken).len(), 1);
}

#[test]
fn depth_is_bounded() {
    for (open, limit) in [
        ("clay.nest {\n", 2048),
        ("clay.nest (\n", 1024),
        ("clay.nest !a<", 1024),
    ] {
        let error = koine_error(&["fmt"], open.repeat(100_000));
        assert!(
            error.contains(&format!("more than {limit} deep")),
            "{open}: {}",
            &error[..200]
        );
    }
    format(&("clay.nest {\n".repeat(2047) + "clay.end\n" + &"}\n".repeat(2047)));
}
