//! Wherever a comment stands, it is printed again, in order, and a second trip changes nothing.

use crate::{registry, reprint_with};
use koine_ir::Context;
use koine_ir::print::{Options, Style};

/// A space stands wherever a comment may.
const TEXT: &str = r#" !unused = tuple< i1 > !real = f32 !pair = tuple< vector<2xf32> , !real > !inner = vector<2xf32>
#map = affine_map< ( d0 ) -> ( d0 ) > #list = [ 1 , "// no comment" ]
func.func @first( %a : !inner , %b : !pair ) -> !inner attributes { x = #list , y = #map } {
  "test.if"( %a ) ( { "test.then"( ) : ( ) -> ( ) } , { } ) { z = #test.url<a//b> } : ( !inner ) -> ( )
  "test.jump"( ) [ ^next ] : ( ) -> ( ) ^next( %c : !inner ) : return %c : !inner loc( #place ) }
!late = tensor< 4xi8 >
"func.func"( ) < { sym_name = "hidden_region" , sym_visibility = "private" , function_type = ( !late ) -> ( ) } > ( { } ) : ( ) -> ( )
"func.func"( ) < { sym_name = "hidden_label" , function_type = ( i1 ) -> ( ) } > ( { ^bb0( %d : i1 ) : "func.return"( ) : ( ) -> ( ) } ) : ( ) -> ( )
module @empty { } #place = loc( "file" : 1 : 2 )
{-# external_resources : { tool : { key : true } } #-} "#;

fn with_comments(text: &str, options: Options) -> String {
    reprint_with(text, options.comments(true))
        .unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"))
}

fn numbered_comments(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| Some(line.split_once("// number ")?.1))
        .collect()
}

/// `TEXT`, with `comment(n)` at space `n`.
fn commented(comment: impl Fn(usize) -> Option<String>) -> String {
    let mut text = String::new();
    for (number, piece) in TEXT
        .replace("// no comment", "//no_comment")
        .split_inclusive([' ', '\n'])
        .enumerate()
    {
        match comment(number) {
            Some(comment) => text += &(piece.trim_end().to_owned() + &comment),
            None => text += piece,
        }
    }
    text
}

#[track_caller]
fn assert_kept(text: &str) {
    for options in [
        Options::new(),
        Options::new().generic(true),
        Options::new().local_scope(true),
    ] {
        let printed = with_comments(text, options);
        assert_eq!(
            numbered_comments(&printed),
            numbered_comments(text),
            "{printed}"
        );
        assert_eq!(
            printed.matches("//").count(),
            text.matches("//").count(),
            "{printed}"
        );
        assert_eq!(with_comments(&printed, options), printed);
    }
}

#[test]
fn one_comment_anywhere_is_kept() {
    for place in 0..TEXT.split([' ', '\n']).count() {
        for before in [" ", "\n"] {
            assert_kept(&commented(|number| {
                (number == place).then(|| format!("{before}// number {number}\n"))
            }));
        }
    }
}

#[test]
fn many_comments_stay_in_order() {
    for step in 1..12 {
        for form in [
            " // number #\n",
            "\n// number #\n",
            " // number #a\r\n\r\n  // number #b\r\n\r\n",
        ] {
            assert_kept(&commented(|number| {
                (number % step == 0).then(|| form.replace('#', &number.to_string()))
            }));
        }
    }
}

#[test]
fn threads_change_nothing() {
    let function = |index| {
        format!(
            "// number {index}a\nfunc.func @f{index}(%x: i1, // number {index}b\n%y: i1) {{ // number {index}c\n\
             return // number {index}d\n// number {index}e\n}} // number {index}f\n\
             \"func.func\"() <{{sym_name = \"g{index}\", function_type = () -> ()}}> ({{\n// number {index}g\n}}) : () -> ()\n"
        )
    };
    let text: String = (0..100).map(function).collect();
    let padded = text.clone() + &" ".repeat(1 << 16);
    assert_kept(&padded);
    assert_eq!(
        with_comments(&padded, Options::new()),
        with_comments(&text, Options::new())
    );
}

#[test]
fn comments_are_printed_only_on_request_and_never_in_mlirs_style() {
    let text = "// header\n\n// above\nfunc.func private @f() // after\n// footer\n";
    assert!(!reprint_with(text, Options::new()).unwrap().contains("//"));
    assert!(!with_comments(text, Options::new().style(Style::Mlir)).contains("//"));
}

#[test]
fn comments_are_no_difference() {
    let context = Context::new(&registry());
    let parse = |text: &str| {
        koine_parser::parse(&context, "a.mlir", text, koine_parser::Options::new()).unwrap()
    };
    let plain = parse(&commented(|_| None));
    let full = parse(&commented(|_| Some(" // note\n".into())));
    assert!(
        koine_ir::compare::first_difference(&plain, &full, koine_ir::compare::Options::new())
            .is_none()
    );
}
