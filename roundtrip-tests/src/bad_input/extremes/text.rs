//! MLIR text.

use super::{ANY, Row, chain, nested};

pub(super) const ROWS: &[Row] = &[
    ("regions", 2047, |steps| {
        nested("\"t.op\"() ({\n", "", "}) : () -> ()\n", steps).into()
    }),
    ("modules", 2048, |steps| {
        nested("module {\n", "", "}\n", steps).into()
    }),
    ("regions-on-a-worker", 2046, |steps| {
        on_a_worker(&nested("\"t.op\"() ({\n", "", "}) : () -> ()\n", steps))
    }),
    ("arrays-on-a-worker", 1022, |steps| {
        on_a_worker(&holding(&nested("[", "1", "]", steps)))
    }),
    ("dictionaries", 1022, |steps| {
        holding(&nested("{a = ", "1", "}", steps)).into()
    }),
    ("tuples", 1022, |steps| {
        holding(&nested("tuple<", "i1", ">", steps)).into()
    }),
    ("function-types", 1022, |steps| {
        holding(&nested("(", "i1", ") -> i1", steps)).into()
    }),
    ("unregistered-types", 1023, |steps| {
        holding(&nested("!other<", "", ">", steps)).into()
    }),
    ("locations", 1022, |steps| {
        holding(&format!("loc({})", nested("\"a\"(", "unknown", ")", steps))).into()
    }),
    ("affine-brackets", 1021, |steps| {
        holding(&format!(
            "affine_map<(i) -> ({})>",
            nested("(i + ", "i", ")", steps)
        ))
        .into()
    }),
    ("affine-sum", 1023, |steps| {
        holding(&format!("affine_map<(i) -> (i{})>", " + i".repeat(steps))).into()
    }),
    ("elements", 1022, |steps| {
        holding(&format!(
            "dense<{}> : tensor<{}i8>",
            nested("[", "1", "]", steps),
            "1x".repeat(steps)
        ))
        .into()
    }),
    ("alias-chain", 1022, |steps| {
        (aliases("tuple<!tLAST>", steps) + &holding("!last")).into()
    }),
    ("doubling-tuples", 21, |steps| {
        (aliases("tuple<!tLAST, !tLAST>", steps) + &holding("!last")).into()
    }),
    ("doubling-unregistered", 18, |steps| {
        (aliases("!other<!tLAST, !tLAST>", steps) + &holding("!last")).into()
    }),
    ("doubling-arrays", 20, |steps| {
        format!(
            "#a0 = 1\n{}{}",
            chain("#aTHIS = [#aLAST, #aLAST]\n", steps),
            holding(&format!("#a{steps}"))
        )
        .into()
    }),
    ("doubling-strings", 12, |steps| {
        let seed = "a".repeat(32_000);
        let links = chain("#aTHIS = [#aLAST, #aLAST]\n", steps);
        format!(
            "#a0 = \"{seed}\"\n{links}{}",
            holding(&format!("#a{steps}"))
        )
        .into()
    }),
    ("doubling-locations", 21, |steps| {
        let links = chain("#aTHIS = loc(callsite(#aLAST at #aLAST))\n", steps);
        format!("\"t.op\"() : () -> () loc(#a{steps})\n#a0 = loc(\"a\")\n{links}").into()
    }),
    ("spirv-types", 1020, |steps| {
        spirv_variable(&format!(
            "!last = {}\n",
            nested("!spirv.array<1 x ", "f32", ">", steps)
        ))
    }),
    ("spirv-array-chain", 1020, |steps| {
        spirv_variable(&aliases("!spirv.array<1 x !tLAST>", steps))
    }),
    ("spirv-doubling-structs", 1021, |steps| {
        spirv_variable(&aliases("!spirv.struct<(!tLAST, !tLAST)>", steps))
    }),
    ("core-ifs", 2045, |steps| {
        core(
            "",
            &nested(
                "core.if %c {\n",
                "",
                "core.exit_if\n} else {\ncore.exit_if\n}\n",
                steps,
            ),
        )
    }),
    ("core-loops", 2045, |steps| {
        core(
            "",
            &nested(
                "core.loop {\n",
                "",
                "core.continue\n} continuing {\ncore.break_if %c\n}\n",
                steps,
            ),
        )
    }),
    ("core-array-chain", 255, |steps| {
        core_variables(&aliases("!core.array<1 x !tLAST>", steps))
    }),
    ("core-struct-chain", 1021, |steps| {
        core_variables(&aliases("!core.struct<STHIS (a: !tLAST)>", steps))
    }),
    ("core-doubling-structs", 29, |steps| {
        core_variables(&aliases(
            "!core.struct<STHIS (a: !tLAST, b: !tLAST)>",
            steps,
        ))
    }),
    ("core-call-chain", ANY, |steps| {
        let links = chain(
            "core.func @fTHIS() {\ncore.call @fLAST() : () -> ()\ncore.return\n}\n",
            steps,
        );
        core(
            &format!("core.func @f0() {{\ncore.return\n}}\n{links}"),
            &format!("core.call @f{steps}() : () -> ()\n"),
        )
    }),
    ("core-override-chain", ANY, |steps| {
        let link = "core.override @oTHIS : ui32 initializer {\n%0 = core.override_value @oLAST : ui32\ncore.yield %0 : ui32\n}\n";
        let symbols = format!("core.override @o0 id(0) : ui32\n{}", chain(link, steps));
        core(
            &symbols,
            &format!("%0 = core.override_value @o{steps} : ui32\n"),
        )
    }),
];

fn holding(attribute: &str) -> String {
    format!("\"t.op\"() {{value = {attribute}}} : () -> ()\n")
}

/// A chain of type aliases from `f32` to `!last`.
fn aliases(link: &str, steps: usize) -> String {
    format!(
        "!t0 = f32\n{}!last = !t{steps}\n",
        chain(&format!("!tTHIS = {link}\n"), steps)
    )
}

/// `ops` in one of enough functions, in a text that is long enough, to be read on another thread.
fn on_a_worker(ops: &str) -> Vec<u8> {
    let others = chain("func.func @fTHIS() {\nreturn\n}\n", 32);
    format!(
        "{others}func.func @deep() {{\n{ops}return\n}}\n//{}\n",
        "-".repeat(64 << 10)
    )
    .into()
}

fn spirv_variable(aliases: &str) -> Vec<u8> {
    let module = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []>";
    format!("{aliases}{module} {{\nspirv.GlobalVariable @v : !spirv.ptr<!last, Private>\n}}\n")
        .into()
}

/// A compute shader that has `ops` in its entry point, and the condition `%c`.
fn core(symbols: &str, ops: &str) -> Vec<u8> {
    let main = "core.func compute @main() workgroup_size(1, 1, 1)";
    format!(
        "core.module {{\n{symbols}{main} {{\n%c = core.constant true\n{ops}core.return\n}}\n}}\n"
    )
    .into()
}

/// A shader that copies a `!last` from a buffer to a workgroup's memory, and a fresh one back.
fn core_variables(aliases: &str) -> Vec<u8> {
    let symbols = "core.global @buffer binding<0, 0> : !core.ptr<storage, !last>
        core.global @shared : !core.ptr<workgroup, !last>\n";
    let ops = "%buffer = core.address_of @buffer : !core.ptr<storage, !last>
        %shared = core.address_of @shared : !core.ptr<workgroup, !last>
        %local = core.var : !core.ptr<function, !last>
        %old = core.load %buffer : !core.ptr<storage, !last>
        core.store %shared, %old : !core.ptr<workgroup, !last>
        %new = core.load %local : !core.ptr<function, !last>
        core.store %buffer, %new : !core.ptr<storage, !last>\n";
    [aliases.into(), core(symbols, ops)].concat()
}
