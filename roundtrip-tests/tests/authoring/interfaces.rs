//! A dialect that the optimizer has never heard of, the rewriter's changes of shape, and the analyses.

use koine_cli::Driver;
use koine_ir::analysis::{Dominance, Liveness, PostDominance};
use koine_ir::declare::Symbol;
use koine_ir::definition::{Folded, TypeConstraint};
use koine_ir::interfaces::{Access, CallLike, Exit, RegionFlow, Slot};
use koine_ir::transform::for_each_function;
use koine_ir::{Attr, Block, Context, Module, Type, ValueId};

const BOOL: TypeConstraint = TypeConstraint::I1;

koine_ir::dialect! {
    /// Truth values, in variables.
    pub(crate) DIALECT = "logic" {
        ops(Truth, Not, Cell, Get, Set, When, Yield, Invoke),
        constants(|builder, value, _| Some(Truth::build(builder, value))),
    }
}

koine_ir::ops! {
    /// A constant.
    pub(crate) Truth = "logic.truth"() -> (result: BOOL = _) { properties(value: Attr), traits(CONSTANT), effects(PURE) }
    /// The opposite.
    pub(crate) Not = "logic.not"(input: BOOL) -> (result: BOOL = _) {
        effects(PURE),
        fold_with(|_, constants| Some(Folded::from(Attr::bool(!constants[0]?.as_bool()?)).into())),
    }
    /// A variable that starts as false.
    pub(crate) Cell = "logic.cell"() -> (cell) {
        effects(ALLOCATE),
        implements(Slot { content: |_| Some(Type::I1), initial: |builder, _, _| Truth::build(builder, Attr::bool(false)) }),
    }
    /// Reads a variable.
    pub(crate) Get = "logic.get"(cell) -> (value: BOOL = _) { effects(READ), implements(Access::load(0)) }
    /// Changes a variable.
    pub(crate) Set = "logic.set"(cell, value: BOOL) { effects(WRITE), implements(Access::store(0, 1)) }
    /// Runs one of two regions.
    pub(crate) When = "logic.when"(condition: BOOL) -> (variadic results) {
        regions(then, otherwise), effects(NESTED), implements(RegionFlow::IF),
    }
    /// Ends a region.
    pub(crate) Yield = "logic.yield"(variadic values) { traits(TERMINATOR), effects(PURE), implements(Exit::YIELD) }
    /// Calls a `func.func`.
    pub(crate) Invoke = "logic.invoke"(variadic arguments) -> (variadic results) {
        properties(callee: Symbol), implements(CallLike::to(Invoke::CALLEE_KEY)),
    }
}

#[test]
fn a_new_dialect_gets_inlining_promotion_and_constants() {
    let source = r#"
        func.func private @flip(%x: i1) -> i1 {
          %0 = "logic.not"(%x) : (i1) -> i1
          return %0 : i1
        }
        func.func @main(%c: i1) -> i1 {
          %cell = "logic.cell"() : () -> index
          "logic.when"(%c) ({
            %0 = "logic.get"(%cell) : (index) -> i1
            %1 = "logic.invoke"(%0) <{callee = @flip}> : (i1) -> i1
            %2 = "logic.invoke"(%1) <{callee = @flip}> : (i1) -> i1
            "logic.set"(%cell, %2) : (index, i1) -> ()
            "logic.yield"() : () -> ()
          }, {
            "logic.yield"() : () -> ()
          }) : (i1) -> ()
          %3 = "logic.get"(%cell) : (index) -> i1
          return %3 : i1
        }"#;
    let passes = ["opt", "--inline", "--mem2reg", "--sccp", "--dce"];
    let run = Driver::standard()
        .dialect(&DIALECT)
        .capture(passes, source.as_bytes());
    assert_eq!(run.stderr, "");
    insta::assert_snapshot!(String::from_utf8(run.stdout).unwrap(), @r#"
    module {
      func.func @main(%c: i1) -> i1 {
        %0 = "logic.truth"() <{value = false}> : () -> i1
        return %0 : i1
      }
    }
    "#);
}

fn parse_standard(text: &str) -> Module {
    let mut registry = crate::registry();
    registry.register(&koine_standard::cf::DIALECT).unwrap();
    koine_parser::parse(
        &Context::new(&registry),
        "test.mlir",
        text,
        Default::default(),
    )
    .unwrap()
}

#[test]
fn segment_sizes_follow_the_operands() {
    let mut module = parse_standard(
        "func.func @f(%c: i1, %a: i32, %b: i32) {
           cf.cond_br %c, ^left(%a, %b : i32, i32), ^right(%b : i32)
         ^left(%x: i32, %y: i32):
           cf.switch %x : i32, [default: ^end, 1: ^right(%x : i32), 2: ^end]
         ^right(%z: i32):
           return
         ^end:
           return
         }",
    );
    for_each_function(&mut module, |function| {
        let [branch, switch, ..] = function.ops()[..] else {
            unreachable!()
        };
        let [c, a, _, b] = function.operands(branch)[..] else {
            unreachable!()
        };
        let left = function.op(branch).successors().next().unwrap().id();
        function.set_operands(branch, &[c, b, b]);
        function.retain_arguments(left, |position| position == 0);

        let end = function.op(switch).successors().next().unwrap().id();
        function.add_argument(end, Type::I32);
        function.set_successor_operands(switch, 0, &[a]);
        function.set_successor_operands(switch, 2, &[b]);
        Ok(())
    })
    .unwrap();
    insta::assert_snapshot!(crate::show(&module));
}

#[test]
fn a_loop_around_a_diamond_has_its_frontiers_exits_and_live_values() {
    let module = parse_standard(
        "func.func @f(%c: i1, %a: i32) -> i32 {
           cf.br ^head
         ^head:
           %n = demo.negate %a : i32
           cf.cond_br %c, ^arm, ^join
         ^arm:
           cf.br ^join
         ^join:
           cf.cond_br %c, ^head, ^end
         ^end:
           return %n : i32
         }",
    );
    let region = module.top().children().next().unwrap().region(0);
    let blocks: Vec<_> = region.blocks().map(Block::id).collect();
    let [entry, head, arm, join, end] = blocks[..] else {
        unreachable!()
    };

    let dominance = Dominance::of(region);
    assert_eq!(dominance.parent(join), Some(head));
    let frontiers = dominance.frontiers();
    assert_eq!(frontiers[&arm], [join]);
    assert_eq!(frontiers[&join], [head]);
    assert_eq!(frontiers[&head], [head]);
    assert_eq!(frontiers[&end], []);

    let exits = PostDominance::of(region);
    assert_eq!(exits.parent(head), Some(join));
    assert_eq!(exits.parent(end), None);
    assert!(exits.post_dominates(end, entry) && !exits.post_dominates(arm, head));

    let liveness = Liveness::of(region);
    let names = |values: &[ValueId]| {
        let value = |&id| region.body().value(module.context(), id);
        let names = values
            .iter()
            .map(value)
            .map(|value| value.name().unwrap().as_str(module.context()));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(liveness.live_in(head)), "c a");
    assert_eq!(names(liveness.live_out(arm)), "c a n");
    assert_eq!(names(liveness.live_in(end)), "n");
    assert_eq!(names(liveness.live_out(end)), "");
}
