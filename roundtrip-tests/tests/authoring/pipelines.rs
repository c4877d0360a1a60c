//! Passes made of passes, nested pipelines, and typed options.

use crate::{parse, show};
use koine_ir::dialects::func::{Call, Func};
use koine_ir::transform::*;
use koine_ir::*;

pub(crate) static PASSES: &[&Pass] = &[&TIDY, &PEEK, &COUNT_PARAMETERS];

static TIDY: Pass = Pass::pipeline("tidy", "Merges and erases ops.", |_, options| {
    let mut steps = PassManager::new();
    steps.add(&CSE);
    if Tidying::from(options).is_thorough {
        steps.add(&CANONICALIZE);
    }
    steps.add(&DCE);
    Ok(steps)
})
.options(Tidying::OPTIONS);

pass_options! {
    /// How to tidy.
    Tidying {
        /// Also folds.
        is_thorough as "thorough": bool = true,
        /// Leaves these functions.
        spared as "spare": Vec<String>,
    }
}

static PEEK: Pass = Pass::new(
    "peek",
    "Erases the calls of empty functions.",
    |module, _| {
        for_each_function(module, |function| {
            for op in function.ops() {
                if callee(function, op).is_some_and(|callee| callee.children().count() <= 1) {
                    function.erase(op);
                }
            }
            Ok(())
        })
    },
);

static COUNT_PARAMETERS: Pass = Pass::new(
    "count-parameters",
    "Notes on each call how many parameters its callee has.",
    |module, _| {
        for_each_function(module, |function| {
            let context = function.context();
            for op in function.ops() {
                if let Some(callee) = callee(function, op).and_then(Func::of) {
                    let (inputs, _) = callee.function_type().as_function(context).unwrap();
                    let count = Attr::integer(context, Type::I32, inputs.len() as i128);
                    function.set_attr(op, "parameters", count);
                }
            }
            Ok(())
        })
    },
)
.hidden();

fn callee<'a>(function: &Rewriter<'a>, op: OpId) -> Option<Op<'a>> {
    let call = Call::of(function.op(op))?;
    function.scope().lookup(call.callee())
}

/// Each pass that has ended, behind a dot for each pipeline that it is a step of.
#[derive(Default)]
struct Log(Vec<String>);

impl PassObserver for Log {
    fn after(&mut self, run: PassRun<'_>, _: &PassReport) {
        self.0.push(".".repeat(run.depth) + run.pass.name());
    }
}

#[test]
fn the_manager_reports_each_step_of_a_pipeline() {
    let quick = Tidying {
        is_thorough: false,
        ..Tidying::default()
    };
    let mut passes = PassManager::new();
    passes.add_with(&TIDY, quick.into()).add(&SYMBOL_DCE);
    let mut log = Log::default();
    passes.run_with(&mut parse("module {}"), &mut log).unwrap();
    assert_eq!(log.0, [".cse", ".dce", "tidy", "symbol-dce"]);
}

#[test]
fn a_step_is_blamed_only_if_steps_are_verified() {
    static BREAK_AND_MERGE: Pass = Pass::pipeline("break-and-merge", "", |_, _| {
        let mut steps = PassManager::new();
        steps.add(&crate::rewriting::BREAK).add(&CSE);
        Ok(steps)
    });
    let module =
        parse("func.func @f(%x: i32) -> i32 { %0 = demo.negate %x : i32  return %0 : i32 }");
    for (verifies_steps, blamed) in [(false, "break-and-merge"), (true, "break")] {
        let mut passes = PassManager::new();
        passes.add(&BREAK_AND_MERGE).verify_steps(verifies_steps);
        let failure = passes.run(&mut module.clone()).unwrap_err();
        assert_eq!(failure.pass.name(), blamed);
    }
}

#[test]
fn without_verifying_each_pass_the_last_is_still_verified() {
    static IDLE: Pass = Pass::new("idle", "", |_, _| Ok(()));
    let module =
        parse("func.func @f(%x: i32) -> i32 { %0 = demo.negate %x : i32  return %0 : i32 }");
    for (verifies_each, blamed) in [(true, "break"), (false, "idle")] {
        let mut passes = PassManager::new();
        passes
            .add(&crate::rewriting::BREAK)
            .add(&IDLE)
            .verify_each(verifies_each);
        let failure = passes.run(&mut module.clone()).unwrap_err();
        assert_eq!(failure.pass.name(), blamed);
    }
}

#[test]
fn typed_options_take_lists_and_quotes() {
    let read = |text| Tidying::from(&PassOptions::parse(&TIDY, text).unwrap());
    assert_eq!(read(""), Tidying::default());
    let expected = Tidying {
        is_thorough: false,
        spared: vec!["f".to_owned(), "g".to_owned()],
    };
    for text in ["thorough=0 spare=f,g", "spare={f, g} thorough='false'"] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn a_nested_pipeline_on_many_threads_gives_what_a_flat_one_does() {
    let mut text = String::new();
    for n in 0..50 {
        let next = (n + 1) % 50;
        text += &format!(
            "// Comment {n}.
             func.func @f{n}(%x: i32) -> i32 {{
               %a = demo.add %x, %x : i32
               %b = demo.add %x, %x : i32
               %c = call @f{next}(%b) : (i32) -> i32
               return %c : i32
             }}\n"
        );
    }
    let after = |pipeline| {
        let mut module = parse(&text);
        PassManager::parse(pipeline, PASSES)
            .unwrap()
            .run(&mut module)
            .unwrap();
        show(&module)
    };
    let nested = after("builtin.module(func.func(tidy,count-parameters))");
    assert_eq!(nested, after("builtin.module(tidy,count-parameters)"));
    assert_eq!(nested.matches("{parameters = 1 : i32}").count(), 50);
    assert_eq!(nested.matches("demo.add").count(), 50);
}

#[test]
fn mistakes_in_a_pipeline_have_a_column() {
    let too_deep = "any(".repeat(100);
    let mistakes = [
        "",
        "tidy",
        "any(tidi)",
        "any(unheard-of)",
        "any(tidy peek)",
        "any(tidy,)",
        "any(tidy{thorough)",
        "any(tidy{thorough=2})",
        "any(tidy))",
        &too_deep,
    ];
    let errors = mistakes.map(|text| PassManager::parse(text, PASSES).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}
