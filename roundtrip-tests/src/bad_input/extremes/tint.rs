//! Dumps of Tint's IR.

use super::{Row, chain, nested};

pub(super) const ROWS: &[Row] = &[
    ("ifs", 2045, |steps| {
        function(
            "",
            &nested("if true [t: $B] {\n$B: {\n", "", "exit_if\n}\n}\n", steps),
        )
    }),
    ("loops", 2045, |steps| {
        function(
            "",
            &nested("loop [b: $B] {\n$B: {\n", "", "exit_loop\n}\n}\n", steps),
        )
    }),
    ("arrays", 255, |steps| {
        variable("", &nested("array<", "f32", ", 1>", steps))
    }),
    ("struct-chain", 1021, |steps| {
        structs("a:SLAST @offset(0)\n", steps)
    }),
    ("doubling-structs", 29, |steps| {
        let link = |step: usize| {
            let last = step - 1;
            let half = 4_u64 << (step - 1).min(40);
            format!(
                "S{step} = struct @align(4) {{\na:S{last} @offset(0)\nb:S{last} @offset({half})\n}}\n"
            )
        };
        variable(
            &(FIRST.to_owned() + &(1..=steps).map(link).collect::<String>()),
            &format!("S{steps}"),
        )
    }),
    ("doubling-constants", 20, |steps| {
        // Each level spells its whole type, so the line is kept to the depth at which it is refused anyway.
        let ty = |levels| nested("array<", "f32", ", 2>", levels);
        let steps = steps.min(300);
        let value = (1..=steps).fold("1.0f".into(), |half: String, levels| {
            format!("{}({half})", ty(levels))
        });
        function("", &format!("%x:{} = let {value}\n", ty(steps)))
    }),
];

const FIRST: &str = "S0 = struct @align(4) {\na:f32 @offset(0)\n}\n";

fn function(declarations: &str, body: &str) -> Vec<u8> {
    format!("{declarations}%main = @compute @workgroup_size(1u, 1u, 1u) func():void {{\n$B: {{\n{body}ret\n}}\n}}\n")
        .into()
}

fn variable(declarations: &str, ty: &str) -> Vec<u8> {
    function(
        declarations,
        &format!("%v:ptr<function, {ty}, read_write> = var undef\n"),
    )
}

fn structs(members: &str, steps: usize) -> Vec<u8> {
    let links = chain(
        &format!("STHIS = struct @align(4) {{\n{members}}}\n"),
        steps,
    );
    variable(&format!("{FIRST}{links}"), &format!("S{steps}"))
}
