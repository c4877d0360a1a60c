//! Each feature of the language server, on a text with errors, wide characters and an extension's dialect.

use crate::client::Editor;
use serde_json::{Value, json};

const TEXT: &str = r#"// Größe 🎨
// of the wall
!coat = !paint.coat<Gloss>
module @house {
  func.func @blend(%base: !coat, %tint: !coat) -> !coat {
    "test.note"() {text = "🎨é"} : () -> () %first = paint.mix Matte %base with %tint : !coat
    %second = paint.mxi Matte %first with %tint : !coat
    "test.branch"(%second)[^done] : (!coat) -> ()
  ^done:
    return %first : !coat
  }
  func.func @other(%base: !coat) {
    %result = call @blend(%base, %base) : (!coat, !coat) -> !coat
    return
  }
}
"test.use"() {target = @house::@blend} : () -> ()
// -----
"func.func"() <{sym_name = "blend", sym_visibility = "private", function_type = () -> ()}> ({}) : () -> ()
"test.use"() {target = @blend} : () -> ()
"#;

fn each(list: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(describe).collect()
}

fn places(editor: &Editor, list: &Value) -> Vec<String> {
    each(list, |item| editor.show(&item["range"]))
}

fn rename(editor: &mut Editor, place: &str, name: &str) -> Value {
    editor.respond("rename", place, json!({ "newName": name }))
}

#[test]
fn a_quick_fix_removes_its_diagnostic() {
    let mut editor = Editor::open(TEXT);
    assert_eq!(places(&editor, &json!(editor.diagnostics)), ["7:paint.mxi"]);
    let range = editor.diagnostics[0]["range"].clone();
    let actions = editor.respond(
        "codeAction",
        "|mxi",
        json!({ "range": range, "context": { "diagnostics": [] } }),
    );
    assert_eq!(actions["result"][0]["title"], "Change to `paint.mix`");
    editor.apply(&actions["result"][0]["edit"]);
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
    assert!(editor.quit());
}

#[test]
fn the_verifier_reports_where_the_op_is_written_and_closing_clears_it() {
    let mut editor =
        Editor::open("// -----\nfunc.func @f() -> i32 {\r\n\treturn loc(\"other.c\":9:9)\r\n}");
    assert_eq!(places(&editor, &json!(editor.diagnostics)), ["3:return"]);
    editor.close();
    assert!(editor.diagnostics.is_empty());
}

#[test]
fn a_wrong_type_points_at_the_definition_too() {
    let editor = Editor::open("func.func @f(%x: f32) -> i32 {\n  return %x : i32\n}\n");
    assert_eq!(
        editor.show(&editor.diagnostics[0]["relatedInformation"][0]["location"]["range"]),
        "1:%x"
    );
}

#[test]
fn hover_shows_types_and_documentation() {
    let mut editor = Editor::open(TEXT);
    for (place, wanted) in [
        ("mxi Matte %fi|rst", "%first : !paint.coat<Gloss>"),
        ("paint.m|ix", "Stirs two colours together."),
        ("Mat|te", "Gloss"),
        ("!paint.c|oat", "coat of paint"),
        (
            "call @bl|end",
            "func.func @blend(%base: !coat, %tint: !coat) -> !coat\n",
        ),
        ("-> !co|at", "!coat = !paint.coat<Gloss>"),
    ] {
        let hover = editor.ask("hover", place);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .is_some_and(|text| text.contains(wanted)),
            "{place}: {hover}"
        );
    }
    assert_eq!(editor.ask("hover", "Grö|ße"), Value::Null);
}

#[test]
fn definitions_follow_scopes_and_sections() {
    let mut editor = Editor::open(TEXT);
    for (place, wanted) in [
        ("return %fi|rst", "6:%first"),
        ("(%sec|ond)", "7:%second"),
        ("@blend(%base, %ba|se)", "12:%base"),
        ("[^do|ne]", "9:^done"),
        ("::@ble|nd", "5:@blend"),
        ("= @ble|nd}", "19:\"blend\""),
        ("%tint: !c|oat", "3:!coat"),
    ] {
        let definition = editor.ask("definition", place);
        assert_eq!(editor.show(&definition["range"]), wanted);
    }
}

#[test]
fn references_include_those_in_a_broken_op() {
    let mut editor = Editor::open(TEXT);
    let uses = editor.respond(
        "references",
        "%ti|nt",
        json!({ "context": { "includeDeclaration": false } }),
    );
    assert_eq!(places(&editor, &uses["result"]), ["6:%tint", "7:%tint"]);
    let all = editor.ask("documentHighlight", "@bl|end");
    assert_eq!(
        places(&editor, &all),
        ["5:@blend", "13:@blend", "17:@blend"]
    );
}

#[test]
fn rename_changes_every_mention_and_no_other() {
    let mut editor = Editor::open(TEXT);
    assert_eq!(
        editor.ask("prepareRename", "%fi|rst")["placeholder"],
        "first"
    );
    for (place, name) in [
        ("%fi|rst", "%mixed"),
        ("^do|ne", "exit"),
        ("!co|at", "layer"),
        ("= @ble|nd}", "two words"),
    ] {
        let edit = rename(&mut editor, place, name);
        editor.apply(&edit["result"]);
    }
    let wanted = TEXT
        .replace("%first", "%mixed")
        .replace("^done", "^exit")
        .replace("!coat", "!layer");
    assert_eq!(
        editor.text,
        wanted
            .replace("\"blend\"", "\"two words\"")
            .replace("= @blend}", "= @\"two words\"}")
    );
    assert_eq!(editor.diagnostics.len(), 1);
}

#[test]
fn rename_refuses_what_would_change_the_meaning() {
    let mut editor = Editor::open(TEXT);
    assert_eq!(
        rename(&mut editor, "%fi|rst", "tint")["error"]["message"],
        "`%tint` is already defined on line 5"
    );
    assert_eq!(
        rename(&mut editor, "%fi|rst", "a b")["error"]["message"],
        "`%a b` is not a valid name"
    );
    assert_eq!(
        rename(&mut editor, "%res|ult", "tint")["error"],
        Value::Null
    );
}

#[test]
fn rename_leaves_no_symbol_behind_outside_its_module() {
    let text = "module attributes {app.entry = @start} {\n  func.func private @start()\n}\n";
    let mut editor = Editor::open(text);
    let edit = rename(&mut editor, "@st|art()", "begin");
    editor.apply(&edit["result"]);
    assert_eq!(editor.text, text.replace("@start", "@begin"));

    let mut editor = Editor::open(&format!("#info = {{callee = @start}}\n{text}"));
    assert_eq!(
        rename(&mut editor, "@st|art()", "begin")["error"]["message"],
        "an alias hides what the `@start` on line 1 refers to"
    );
}

fn function_around(body: &str) -> String {
    format!("func.func @f(%input: f32) -> f32 {{\n  {body}\n  func.return %result : f32\n}}\n")
}

#[test]
fn rename_is_refused_where_an_error_hides_a_use() {
    let unreadable = "%result = each ins(%input : f32)\n    (%element: f32) {\n      %sum = knead %element : f32\n    }";
    let stray_brace = "%result = \"other.op\"() : () -> f32\n  }";
    for body in [unreadable, stray_brace] {
        let message = rename(
            &mut Editor::open(&function_around(body)),
            "%res|ult",
            "total",
        )["error"]["message"]
            .take();
        assert!(
            message
                .as_str()
                .is_some_and(|why| why.contains("hides what the `%result` on line")),
            "{body}"
        );
    }
}

#[test]
fn rename_reaches_into_an_op_that_cannot_be_read() {
    let text = function_around(
        "%result = \"other.op\"() : () -> f32\n  each ins(%result : f32) {\n    \"other.use\"(%result) : (f32) -> ()\n  }",
    );
    let mut editor = Editor::open(&text);
    let edit = rename(&mut editor, "%res|ult", "total");
    editor.apply(&edit["result"]);
    assert_eq!(editor.text, text.replace("%result", "%total"));
}

#[test]
fn rename_is_refused_where_an_error_hides_the_new_name() {
    let text = "func.func @f(%input: f32) {\n  each (%item) {\n    use %input, %item\n  }\n}\n";
    let refusal = rename(&mut Editor::open(text), "%in|put", "item");
    assert_eq!(
        refusal["error"]["message"],
        "an error or an unknown op hides what the `%item` on line 2 refers to"
    );
}

#[test]
fn rename_goes_on_beside_an_error_that_hides_nothing() {
    let mut editor = Editor::open(TEXT);
    for (place, name) in [("@blend(%ba|se", "under"), ("@other(%ba|se", "only")] {
        let edit = rename(&mut editor, place, name);
        editor.apply(&edit["result"]);
    }
    assert_eq!(
        (
            editor.text.matches("%under").count(),
            editor.text.matches("%only").count()
        ),
        (2, 3)
    );
}

#[test]
fn only_an_exit_after_shutdown_succeeds_and_nothing_is_answered_between() {
    assert_eq!(Editor::open(TEXT).exit(), Some(1));
    let mut editor = Editor::open(TEXT);
    editor.call("shutdown", Value::Null);
    assert_eq!(
        editor.respond("hover", "%fi|rst", json!({}))["error"]["code"],
        -32600
    );
    assert_eq!(
        editor.call("shutdown", Value::Null)["error"]["code"],
        -32600
    );
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let range = |line, from, to| json!({ "start": { "line": line, "character": from }, "end": { "line": line, "character": to } });
    let mut editor =
        Editor::open("// note\r// -----\rfunc.func @f(%x: i1) -> i1 {\rreturn %y : i1\r}\r");
    assert_eq!(editor.diagnostics[0]["range"], range(3, 7, 9));
    editor.replace(range(3, 7, 9), "%x");
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
    assert_eq!(
        editor.ask("formatting", "|// note")[0]["newText"],
        "  return %x : i1\r"
    );
    // The two halves of a CRLF are one line end, even if they come in two edits.
    editor.replace(range(3, 0, 0), "\n?");
    assert_eq!(editor.diagnostics[0]["range"]["start"]["line"], 3);
}

/// The labels offered at the `|` of `line`, when it is typed into a function.
fn completions(line: &str) -> Vec<String> {
    let body = format!(
        "  %early = paint.mix Matte %a with %a : f32\n  {}\n^next:\n  %late = \"test.op\"() : () -> f32",
        line.replace('|', "")
    );
    let mut editor = Editor::open(&format!(
        "!real = f32\nfunc.func @f(%a: f32) {{\n{body}\n}}\nfunc.func @g(%b: f32) {{\n}}"
    ));
    each(
        &editor.ask("completion", &format!("f32\n  {line}\n^")),
        |item| item["label"].as_str().unwrap().into(),
    )
}

#[test]
fn completion_knows_the_position() {
    assert_eq!(completions("%x = paint.mix |"), ["Matte", "Gloss"]);
    assert_eq!(completions("%x = paint.mix Gloss %|"), ["%early", "%a"]);
    assert_eq!(completions("%x = paint.mix Gloss %a w|"), ["with"]);
    assert_eq!(
        completions("%x = paint.mix Gloss %a with |"),
        ["%early", "%a"]
    );
    assert_eq!(
        completions("\"test.op\"() {finish = #paint.finish<G|"),
        ["Matte", "Gloss"]
    );
    assert_eq!(
        completions("\"test.op\"() : () -> tuple<!paint.coat<|"),
        ["Matte", "Gloss"]
    );
    assert_eq!(completions("call @|"), ["@g", "@f"]);
    assert_eq!(completions("\"test.branch\"()[^|"), ["^next"]);
    for (line, wanted, unwanted) in [
        ("%x = pai|", "paint.mix", "f32"),
        ("ret|", "return", "%a"),
        ("\"func.|", "func.return", "return"),
        ("return %a : |", "!real", "paint.mix"),
        ("return %a : vector<4xf|", "f32", "paint.mix"),
        ("return %a : !|", "!paint.coat", "f32"),
    ] {
        let labels = completions(line);
        assert!(
            labels.contains(&wanted.into()) && !labels.contains(&unwanted.into()),
            "{line}: {labels:?}"
        );
    }
}

#[test]
fn the_outline_and_the_folds_follow_the_regions() {
    let mut editor = Editor::open(TEXT);
    let symbols = editor.ask("documentSymbol", "|");
    let name = |symbol: &Value| symbol["name"].as_str().unwrap().to_owned();
    assert_eq!(each(&symbols, name), ["!coat", "@house", "@blend"]);
    assert_eq!(each(&symbols[1]["children"], name), ["@blend", "@other"]);
    let folds = each(&editor.ask("foldingRange", "|"), |fold| {
        format!("{}-{}", fold["startLine"], fold["endLine"])
    });
    assert_eq!(folds, ["3-14", "4-9", "11-13", "0-1"]);
}

#[test]
fn semantic_tokens_count_in_utf16() {
    let mut editor = Editor::open(TEXT);
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", "|")["data"].take()).unwrap();
    let mut line = 0;
    let mut start = 0;
    let mut tokens = Vec::new();
    for &[down, right, length, kind, _] in data.as_chunks().0 {
        line += down;
        start = if down == 0 { start + right } else { right };
        let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": start + length } });
        let kind = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"][kind]
            .as_str()
            .unwrap();
        tokens.push(format!("{} {kind}", editor.show(&range)));
    }
    for wanted in [
        "1:// Größe 🎨 comment",
        "6:\"🎨é\" string",
        "6:%first variable",
        "6:paint.mix method",
        "6:Matte enumMember",
        "9:^done label",
        "20:@blend function",
    ] {
        assert!(
            tokens.contains(&wanted.into()),
            "{wanted} is not in {tokens:#?}"
        );
    }
}

#[test]
fn formatting_leaves_a_text_with_errors_alone() {
    assert_eq!(Editor::open(TEXT).ask("formatting", "|"), Value::Null);
    let mut editor = Editor::open("// é\nfunc.func @f( ){return}\n// end\n");
    let edits = editor.ask("formatting", "|");
    editor.apply(&edits);
    assert_eq!(editor.text, "// é\nfunc.func @f() {\n  return\n}\n// end\n");
}

#[test]
fn bad_requests_and_deep_texts_do_not_end_the_session() {
    let mut editor = Editor::open(&"module {\n".repeat(100_000));
    assert_eq!(
        editor.diagnostics[0]["message"],
        "regions nest more than 2048 deep here"
    );
    assert_eq!(editor.ask("documentSymbol", "|")[0]["name"], "module");
    assert_eq!(
        editor.call("textDocument/unknown", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        editor.call("textDocument/hover", json!({ "position": 1 }))["error"]["code"],
        -32602
    );
    assert!(editor.quit());
}

#[test]
fn a_mistyped_symbol_is_marked_and_has_a_quick_fix() {
    let mut editor = Editor::open("func.func @shade() {\n  call @shdae() : () -> ()\n  return\n}");
    assert_eq!(places(&editor, &json!(editor.diagnostics)), ["2:@shdae"]);
    let range = editor.diagnostics[0]["range"].clone();
    let actions = editor.respond(
        "codeAction",
        "|call",
        json!({ "range": range, "context": { "diagnostics": [] } }),
    );
    editor.apply(&actions["result"][0]["edit"]);
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
}
