//! The rewriter, patterns and the pass manager.

use crate::demo::{Add, Branch, Negate, Scope};
use crate::{parse, show};
use koine_ir::dialects::func::{Call, Return};
use koine_ir::transform::*;
use koine_ir::*;

pub(crate) static PASSES: &[&Pass] = &[&UNROLL, &INLINE, &BREAK, &SPIN];

static UNROLL: Pass = Pass::new(
    "unroll",
    "Runs each scope twice, and inlines both.",
    |module, _| {
        let patterns = Patterns::new().on(Scope::DEF, |rewriter, op| {
            let copy = rewriter.clone_op(op, &mut Mapping::new());
            for scope in [copy, op] {
                let block = rewriter.op(scope).region(0).entry()?.id();
                rewriter.before(scope);
                let results = rewriter.inline_yielding(block, &[]);
                rewriter.replace(scope, results);
            }
            Some(())
        });
        for_each_function(module, |function| patterns.apply(function))
    },
);

static INLINE: Pass = Pass::new("inline", "Inlines each call.", |module, _| {
    let original = module.clone();
    let callees = analysis::SymbolTable::of(original.top());
    for_each_function(module, |function| {
        for op in function.ops() {
            if let Some(callee) =
                Call::of(function.op(op)).and_then(|call| callees.get(call.callee()))
            {
                inline_call(function, op, callee.region(0));
            }
        }
        Ok(())
    })
});

fn inline_call(function: &mut Rewriter<'_>, call: OpId, callee: Region<'_>) {
    let block = function.op(call).block().unwrap();
    let head = block.id();
    let region = block.region().unwrap().id();
    let tail = function.split_block(call);
    let arguments = function.operands(call);
    let types: Vec<_> = function.op(call).results().types().collect();
    let location = function.op(call).location();
    let mut results = Vec::new();
    for ty in types {
        results.push(function.body_mut().add_argument(tail, ty, location));
    }
    function.replace(call, results);
    let copy = function.import_region(callee, &mut Mapping::new());
    let blocks: Vec<_> = function.body().block_ids(copy).collect();
    function.inline_region(copy, region, Some(tail));
    Branch::build(
        function.at(InsertPoint::End(head)),
        &arguments,
        blocks[0],
        &[],
    );
    for block in blocks {
        if let Some(exit) = function
            .block(block)
            .last_op()
            .and_then(Return::of)
            .map(|exit| exit.id())
        {
            let values = function.operands(exit);
            Branch::build(function.before(exit), &values, tail, &[]);
            function.erase(exit);
        }
    }
}

pub(crate) static BREAK: Pass =
    Pass::new("break", "Erases an op that is still used.", |module, _| {
        for_each_function(module, |function| {
            function.erase(function.ops()[0]);
            Ok(())
        })
    });

static SPIN: Pass = Pass::new(
    "spin",
    "Swaps the operands of each addition, for ever.",
    |module, _| {
        let patterns = Patterns::new().on(Add::DEF, |rewriter, op| {
            let operands = rewriter.operands(op);
            rewriter.set_operands(op, &[operands[1], operands[0]]);
            Some(())
        });
        for_each_function(module, |function| patterns.apply(function))
    },
);

#[test]
fn a_replacement_takes_the_name_and_location() {
    let mut module = parse(
        "func.func @f(%x: i32) -> i32 {\n %twice = demo.add %x, %x : i32\n return %twice : i32 }",
    );
    let location = |module: &Module| {
        module
            .top()
            .children()
            .flat_map(Op::children)
            .next()
            .unwrap()
            .location()
    };
    let before = location(&module);
    let patterns = Patterns::new().on(Add::DEF, |rewriter, op| {
        let input = Add::of(rewriter.op(op))?.lhs().id();
        let negated = Negate::build(rewriter, input);
        rewriter.replace(op, [negated]);
        Some(())
    });
    for_each_function(&mut module, |function| patterns.apply(function)).unwrap();
    assert!(show(&module).contains("%twice = demo.negate %x : i32"));
    assert_eq!(location(&module), before);
}

#[test]
fn new_ops_keep_their_order_when_their_place_is_erased() {
    let mut module = parse("func.func @f(%x: i32) { demo.barrier  return }");
    for_each_function(&mut module, |function| {
        let barrier = function.ops()[0];
        let entry = function.entry().unwrap();
        let mut value = function.block(entry).arguments().ids().next().unwrap();
        function.at(InsertPoint::Start(entry));
        value = Negate::build(function, value);
        value = Negate::build(function, value);
        function.before(barrier);
        function.erase(barrier);
        Add::build(function, value, value);
        Ok(())
    })
    .unwrap();
    show(&module);
    let names: Vec<_> = module
        .top()
        .children()
        .flat_map(Op::children)
        .map(Op::name)
        .collect();
    assert_eq!(
        names,
        ["demo.negate", "demo.negate", "demo.add", "func.return"]
    );
}

#[test]
fn functions_on_many_threads_see_symbols_and_fail_in_order() {
    let function = |n| {
        format!(
            "func.func @f{n}() {{ call @f{}() : () -> ()  return }}\n",
            (n + 1) % 50
        )
    };
    let mut module = parse(&(0..50).map(function).collect::<String>());
    let before = show(&module);
    let errors = for_each_function(&mut module, |function| {
        let callee = Call::of(function.op(function.ops()[0])).unwrap().callee();
        let found = function
            .scope()
            .lookup(callee)
            .and_then(Op::symbol_name)
            .unwrap();
        Err(Diagnostic::error(
            Location::Unknown,
            found.as_str(function.context()),
        ))
    });
    assert!(
        errors
            .unwrap_err()
            .iter()
            .map(Diagnostic::message)
            .eq((1..=50).map(|n| format!("f{}", n % 50)))
    );
    assert_eq!(show(&module), before);
}

#[test]
fn options_are_checked_against_the_pass() {
    static PASS: Pass = Pass::new("tune", "", |_, _| Ok(())).options(&[
        PassOption::new("fast", OptionKind::Flag, ""),
        PassOption::new("depth", OptionKind::Number, ""),
        PassOption::new("order", OptionKind::Choice(&["up", "down"]), ""),
    ]);
    let options = PassOptions::parse(&PASS, "fast depth=1 order=up depth=3").unwrap();
    assert!(options.flag("fast"));
    assert_eq!(options.number("depth"), Some(3));
    assert_eq!(options.text("order"), Some("up"));
    let error = |text| PassOptions::parse(&PASS, text).unwrap_err().to_string();
    assert_eq!(
        error("detph=1"),
        "`tune` has no option `detph`; did you mean `depth`?"
    );
    assert_eq!(
        error("depth=-1"),
        "the option `depth` of `tune` needs a whole number"
    );
    assert_eq!(
        error("order"),
        "the option `order` of `tune` needs `up` or `down`"
    );
}

#[test]
fn the_deepest_regions_go_through_every_pass_on_a_small_stack() {
    let depth = limits::REGION_DEPTH - 4;
    let open = "demo.scope {\n".repeat(depth);
    let close = "demo.yield }\n".repeat(depth);
    let text = format!("func.func @f() {{ {open} demo.barrier {close} return }}");
    let run = move || {
        let mut module = parse(&text);
        let mut manager = PassManager::new();
        for pass in transform::PASSES {
            manager.add(pass);
        }
        manager.run(&mut module).unwrap();
        for_each_function(&mut module, |function| {
            let outermost = function.ops()[0];
            function
                .before(outermost)
                .clone_op(outermost, &mut Mapping::new());
            Ok(())
        })
        .unwrap();
        [graphviz::op_graph(&module), graphviz::control_flow(&module)]
            .map(|dot| dot.matches("demo.barrier").count())
    };
    assert_eq!(on_a_small_stack(run), [2, 2]);
}

#[test]
fn the_deepest_modules_are_copied_changed_and_dropped_on_a_small_stack() {
    let depth = limits::REGION_DEPTH - 4;
    let text = format!(
        "{}func.func private @unused(){}",
        "module {\n".repeat(depth),
        "}\n".repeat(depth)
    );
    let run = move || {
        let mut copy = parse(&text).clone();
        let mut count = 0;
        PassManager::new().add(&SYMBOL_DCE).run(&mut copy).unwrap();
        copy.top().walk(&mut |_| count += 1);
        count
    };
    assert_eq!(on_a_small_stack(run), depth);
}

fn on_a_small_stack<R: Send + 'static>(run: impl FnOnce() -> R + Send + 'static) -> R {
    std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap()
}

#[test]
fn rewriters_that_stand_alone_share_no_notes() {
    for _ in 0..2 {
        let mut module = parse("module {}");
        let (context, body, _) = module.parts_mut();
        let scope = Rewriter::new(context, body).scope();
        let was_noted = scope.with_notes(|is_noted: &mut bool| std::mem::replace(is_noted, true));
        assert!(!was_noted);
    }
}
