//! The parts of a definition that the demo dialect does not show, as the manual has them.

use koine_cli::Driver;
use koine_ir::declare::{DenseArray, Flag};
use koine_ir::definition::{Directive, PrintedPart, ReadPart};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::*;

dialect! {
    /// Ops with a fuller syntax.
    DIALECT = "plot" { ops(Draw, Pair, Repeat, Done, Move, Show, Tag), types(Matrix), attrs(Axis), enums(Side) }
}

enums! {
    /// A side of a plot.
    Side = "plot.side".unbracketed() { Left as "left", Right as "right" }

    /// A kind of line.
    Line = "plot.line".stored_as(Type::I64) { Solid as "solid", Dashed as "dashed" }
}

types! {
    /// A matrix of any rank.
    Matrix = "plot.matrix"(shape: Vec<Dimension>, element: Type) {
        format("`<` dimensions($shape) $element `>`"),
        verify(|matrix, context| match matrix.element.as_float(context) {
            Some(_) => Ok(()),
            None => Err("a matrix holds floats".into()),
        }),
    }
}

attrs! {
    /// An axis of a plot.
    Axis = "plot.axis"(scale: f64, ticks: u64, is_logarithmic: bool) {}
}

ops! {
    /// Draws a matrix.
    Draw = "plot.draw"(data: Matrix::ANY, optional label) {
        properties(line: Line = Line::Solid, is_filled as "isFilled": Flag, axis: Option<Axis>, side: Option<Side>, width: f64 = 1.0),
        format("$data oilist(`line` $line | `filled` $isFilled | `label` `(` $label `:` type($label) `)`)
                (`on` qualified($axis)^)? prop-dict attr-dict `:` type($data)"),
    }

    /// Gives its operands the other way round.
    Pair = "plot.swap"(first, second) -> (new_first = inferred, new_second = inferred) {
        format("operands attr-dict `:` type(operands)"),
        infer_results(|inputs| Ok(vec![inputs.operand_type(1), inputs.operand_type(0)])),
        result_names(&["front", "back"]),
    }

    /// Runs its region some number of times.
    Repeat = "plot.repeat"() {
        properties(times: u64),
        regions(body),
        implicit_terminator(Done::DEF),
        format("$times $body attr-dict"),
    }

    /// Ends a region.
    Done = "plot.done"() { traits(TERMINATOR), format("attr-dict") }

    /// Shows a value, or an empty line.
    Show = "plot.show"(optional shown) { format("($shown^ `:` type($shown))? attr-dict") }

    /// Puts a label on a value.
    Tag = "plot.tag"(tagged) { properties(label: Text), format("$tagged `,` $label attr-dict `:` type($tagged)") }

    /// Moves the pen by some steps, each of which goes with a value.
    Move = "plot.move"(variadic values) {
        properties(steps: DenseArray<i64>),
        format("$steps `with` `(` $values `)` `` custom<OneType>(ref($values), type($values)) attr-dict"),
        directives(&[Directive::over_parts("OneType", parse_one_type, print_one_type)]),
    }
}

/// Reads `: type` for all the values, if there are any.
fn parse_one_type<'c>(
    parser: &mut dyn OpParser<'c>,
    _: &mut NewOp<'c>,
    parts: &mut [ReadPart],
) -> Parsed<()> {
    if !parts[0].operands.is_empty() {
        parser.expect(":")?;
        parts[1].types = vec![parser.ty()?; parts[0].operands.len()];
    }
    Ok(())
}

fn print_one_type(printer: &mut Printer<'_>, _: Op<'_>, parts: &[PrintedPart<'_>]) {
    if let Some(first) = parts[0].values.get(0) {
        printer.text(" : ").ty(first.ty());
    }
}

const TEXT: &str = r"
func.func @f(%m: !plot.matrix<2x?xf64>, %s: !plot.matrix<f32>, %n: i8) {
  plot.draw %m : !plot.matrix<2x?xf64>
  plot.draw %m label(%n : i8) filled line dashed on #plot.axis<0.5, 18446744073709551615, true>
    <{side = #plot<side left>, width = 2.0}> {note} : !plot.matrix<2x?xf64>
  %0:2 = plot.swap %s, %n : !plot.matrix<f32>, i8
  plot.repeat 3 {
    plot.move [1, -2] with (%n, %0#0) : i8
    plot.move [] with ()
  }
  return
}";

fn opt(flags: &[&str], text: &str) -> String {
    let run = Driver::generic()
        .dialect(&DIALECT)
        .capture([&["opt"], flags].concat(), text.as_bytes());
    run.stderr + &roundtrip_tests::text(run.stdout)
}

#[test]
fn both_forms_hold_the_same() {
    let custom = opt(&[], TEXT);
    let generic = opt(&["--mlir-print-op-generic"], TEXT);
    assert_eq!(opt(&[], &custom), custom);
    assert_eq!(opt(&["--mlir-print-op-generic"], &custom), generic);
    insta::assert_snapshot!(custom + &generic);
}

#[test]
fn mistakes_in_the_text_are_named() {
    let cases = [
        "func.func private @f(!plot.matrix<2xi8>)",
        "func.func @f(%m: !plot.matrix<f32>) { plot.draw %m filled filled : !plot.matrix<f32> }",
        r#"func.func @f(%n: i8, %x: f32) { "plot.swap"(%n, %x) : (i8, f32) -> (i8, f32) return }"#,
        r#""plot.repeat"() <{times = 1}> ({ "plot.move"() <{steps = array<i64>}> : () -> () }) : () -> ()"#,
    ];
    insta::assert_snapshot!(opt(&["--split-input-file"], &cases.join("\n// -----\n")));
}

#[test]
fn the_results_of_the_next_op_are_no_operands() {
    let text = "func.func @f(%n: i8) {
      plot.show
      %a, %b = plot.swap %n, %n : i8, i8
      plot.show
        %a : i8
      return
    }";
    let printed = opt(&[], text);
    assert!(printed.contains("plot.show\n    %a, %b ="), "{printed}");
    assert_eq!(opt(&[], &printed), printed);
}

#[test]
fn a_colon_after_a_string_belongs_to_the_format() {
    let text = r#"func.func @f(%n: i8) {
      plot.tag %n, "plain" : i8
      "plot.tag"(%n) <{label = "typed" : i32}> : (i8) -> ()
      return
    }"#;
    let printed = opt(&[], text);
    assert!(
        printed.contains(r#"plot.tag %n, "plain" : i8"#),
        "{printed}"
    );
    assert!(
        printed.contains(r#"<{label = "typed" : i32}>"#),
        "{printed}"
    );
    assert_eq!(opt(&[], &printed), printed);
}
