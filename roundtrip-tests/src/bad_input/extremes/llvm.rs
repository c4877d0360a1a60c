//! LLVM IR.

use super::{ANY, Row, chain, nested};

pub(super) const ROWS: &[Row] = &[
    ("arrays", 255, |steps| {
        variable("", &nested("[1 x ", "i32", "]", steps))
    }),
    ("struct-chain", 254, |steps| structs("%tLAST", steps)),
    ("doubling-structs", 18, |steps| {
        structs("%tLAST, %tLAST", steps)
    }),
    ("constant-expressions", 255, |steps| {
        kernel(
            "",
            &format!(
                "store i32 {}, ptr addrspace(1) %out\n",
                nested("add (i32 1, i32 ", "1", ")", steps)
            ),
        )
    }),
    ("metadata", 255, |steps| {
        kernel(&format!("!0 = {}\n", nested("!{", "", "}", steps)), "")
    }),
    ("metadata-chain", ANY, |steps| {
        kernel(
            &format!("!0 = !{{}}\n{}", chain("!THIS = !{!LAST, !LAST}\n", steps)),
            "",
        )
    }),
    ("global-chain", ANY, |steps| {
        let links = chain(
            "@gTHIS = addrspace(1) global ptr addrspace(1) @gLAST\n",
            steps,
        );
        let load = format!("%last = load ptr addrspace(1), ptr addrspace(1) @g{steps}\n");
        kernel(&format!("@g0 = addrspace(1) global i32 0\n{links}"), &load)
    }),
    ("block-chain", ANY, |steps| {
        kernel("", &chain("br label %bTHIS\nbTHIS:\n", steps))
    }),
];

fn kernel(declarations: &str, body: &str) -> Vec<u8> {
    format!("{declarations}define spir_kernel void @main(ptr addrspace(1) %out) {{\n{body}ret void\n}}\n").into()
}

fn variable(declarations: &str, ty: &str) -> Vec<u8> {
    kernel(
        declarations,
        &format!("%v = alloca {ty}\nstore {ty} zeroinitializer, ptr %v\n"),
    )
}

fn structs(members: &str, steps: usize) -> Vec<u8> {
    let links = chain(&format!("%tTHIS = type {{ {members} }}\n"), steps);
    variable(
        &format!("%t0 = type {{ i32 }}\n{links}"),
        &format!("%t{steps}"),
    )
}
