//! SPIR-V binaries, put together word by word.

use super::{ANY, Row};

pub(super) const ROWS: &[Row] = &[
    ("array-chain", 1020, |steps| {
        types(steps, |this, last| op(TYPE_ARRAY, &[this, last, ONE]))
    }),
    ("struct-chain", 1021, |steps| {
        types(steps, |this, last| op(TYPE_STRUCT, &[this, last]))
    }),
    ("pointer-chain", 1021, |steps| {
        types(steps, |this, last| op(TYPE_POINTER, &[this, PRIVATE, last]))
    }),
    ("doubling-structs", 1021, |steps| {
        types(steps, |this, last| op(TYPE_STRUCT, &[this, last, last]))
    }),
    ("doubling-cycles", 507, |steps| {
        linked_structs(steps, |_| (0..steps as u32).collect())
    }),
    ("doubling-ring", 1014, |steps| {
        let pointer = FREE;
        let last = FREE + steps as u32;
        let structs = ids(steps, 1).flat_map(|half| op(TYPE_STRUCT, &[half + 1, half, half]));
        let rest = [
            op(TYPE_POINTER, &[pointer, PRIVATE, last]),
            op(VARIABLE, &[pointer, last + 1, PRIVATE]),
        ];
        shader(structs.chain(rest.concat()).collect(), Vec::new(), last + 2)
    }),
    ("ring", 507, |steps| {
        linked_structs(steps, |this| vec![this, (this + 1) % steps as u32])
    }),
    ("star-chain", ANY, |steps| {
        linked_structs(steps, |this| {
            if this == 0 {
                (0..steps as u32).collect()
            } else {
                vec![0]
            }
        })
    }),
    ("doubling-constants", 1021, |steps| {
        let link = |ty: u32| {
            let (half_type, half) = if ty == FREE {
                (INT, ONE)
            } else {
                (ty - 2, ty - 1)
            };
            [
                op(TYPE_ARRAY, &[ty, half_type, TWO]),
                op(CONSTANT_COMPOSITE, &[ty, ty + 1, half, half]),
            ]
            .concat()
        };
        let [ty, copy] = [FREE + 2 * steps as u32 - 2, FREE + 2 * steps as u32];
        shader(
            ids(steps, 2).flat_map(link).collect(),
            op(COPY_OBJECT, &[ty, copy, ty + 1]),
            copy + 1,
        )
    }),
    ("spec-constant-chain", ANY, |steps| {
        let links = ids(steps, 1)
            .flat_map(|last| op(SPEC_CONSTANT_OP, &[INT, last + 1, I_ADD.into(), last, ONE]));
        let last = FREE + steps as u32;
        let declarations = op(SPEC_CONSTANT, &[INT, FREE, 1])
            .into_iter()
            .chain(links)
            .collect();
        shader(
            declarations,
            op(COPY_OBJECT, &[INT, last + 1, last]),
            last + 2,
        )
    }),
    ("selections", ANY, |steps| {
        let open = |id| {
            [
                op(SELECTION_MERGE, &[id + 1, 0]),
                op(BRANCH_CONDITIONAL, &[TRUE, id, id + 1]),
                op(LABEL, &[id]),
            ]
            .concat()
        };
        let body = ids(steps, 2)
            .flat_map(open)
            .chain(ids(steps, 2).rev().flat_map(|id| enter(id + 1)));
        shader(Vec::new(), body.collect(), FREE + 2 * steps as u32)
    }),
    ("loops", ANY, |steps| {
        let open = |id| {
            [
                enter(id),
                op(LOOP_MERGE, &[id + 3, id + 2, 0]),
                enter(id + 1),
            ]
            .concat()
        };
        let close = |id| {
            [
                enter(id + 2),
                op(BRANCH_CONDITIONAL, &[TRUE, id, id + 3]),
                op(LABEL, &[id + 3]),
            ]
            .concat()
        };
        let body = ids(steps, 4)
            .flat_map(open)
            .chain(ids(steps, 4).rev().flat_map(close));
        shader(Vec::new(), body.collect(), FREE + 4 * steps as u32)
    }),
    ("block-chain", ANY, |steps| {
        shader(
            Vec::new(),
            ids(steps, 1).flat_map(enter).collect(),
            FREE + steps as u32,
        )
    }),
    ("call-chain", ANY, |steps| {
        let link = |id| {
            let call = op(FUNCTION_CALL, &[VOID, id, id + 1]);
            let next = [
                op(FUNCTION, &[VOID, id + 1, 0, SIGNATURE]),
                op(LABEL, &[id + 2]),
            ];
            [call, op(RETURN, &[]), op(FUNCTION_END, &[]), next.concat()].concat()
        };
        shader(
            Vec::new(),
            ids(steps, 3).flat_map(link).collect(),
            FREE + 3 * steps as u32,
        )
    }),
];

const MEMORY_MODEL: u16 = 14;
const ENTRY_POINT: u16 = 15;
const EXECUTION_MODE: u16 = 16;
const CAPABILITY: u16 = 17;
const TYPE_VOID: u16 = 19;
const TYPE_BOOL: u16 = 20;
const TYPE_INT: u16 = 21;
const TYPE_ARRAY: u16 = 28;
const TYPE_STRUCT: u16 = 30;
const TYPE_POINTER: u16 = 32;
const TYPE_FUNCTION: u16 = 33;
const CONSTANT_TRUE: u16 = 41;
const CONSTANT: u16 = 43;
const CONSTANT_COMPOSITE: u16 = 44;
const SPEC_CONSTANT: u16 = 50;
const SPEC_CONSTANT_OP: u16 = 52;
const FUNCTION: u16 = 54;
const FUNCTION_END: u16 = 56;
const FUNCTION_CALL: u16 = 57;
const VARIABLE: u16 = 59;
const LOAD: u16 = 61;
const COPY_OBJECT: u16 = 83;
const I_ADD: u16 = 128;
const LOOP_MERGE: u16 = 246;
const SELECTION_MERGE: u16 = 247;
const LABEL: u16 = 248;
const BRANCH: u16 = 249;
const BRANCH_CONDITIONAL: u16 = 250;
const RETURN: u16 = 253;

const PRIVATE: u32 = 6;

// The ids that every shader here has. `INT` is the last, so that a chain of types can start from it.
const MAIN: u32 = 1;
const ENTRY: u32 = 2;
const VOID: u32 = 3;
const SIGNATURE: u32 = 4;
const BOOL: u32 = 5;
const TRUE: u32 = 6;
const ONE: u32 = 7;
const TWO: u32 = 8;
const INT: u32 = 9;
const FREE: u32 = 10;

fn op(opcode: u16, operands: &[u32]) -> Vec<u32> {
    [
        &[(operands.len() as u32 + 1) << 16 | u32::from(opcode)],
        operands,
    ]
    .concat()
}

/// The first id of each step, if a step takes `width` of them.
fn ids(steps: usize, width: u32) -> impl DoubleEndedIterator<Item = u32> {
    (0..steps as u32).map(move |step| FREE + step * width)
}

fn enter(block: u32) -> Vec<u32> {
    [op(BRANCH, &[block]), op(LABEL, &[block])].concat()
}

/// A shader that loads a variable of the last in a chain of types.
fn types(steps: usize, link: fn(u32, u32) -> Vec<u32>) -> Vec<u8> {
    let [last, pointer, variable, value] = [0, 1, 2, 3].map(|offset| INT + steps as u32 + offset);
    let uses = [
        op(TYPE_POINTER, &[pointer, PRIVATE, last]),
        op(VARIABLE, &[pointer, variable, PRIVATE]),
    ];
    let declarations = ids(steps, 1)
        .flat_map(|this| link(this, this - 1))
        .chain(uses.concat());
    shader(
        declarations.collect(),
        op(LOAD, &[last, value, variable]),
        value + 1,
    )
}

/// A shader with a variable of the first of `count` structs, each of which points to its `targets`.
fn linked_structs(count: usize, targets: impl Fn(u32) -> Vec<u32>) -> Vec<u8> {
    let pointer_to = |structure: u32| FREE + 2 * structure + 1;
    let structs = (0..count as u32).flat_map(|this| {
        op(
            TYPE_STRUCT,
            &[FREE + 2 * this]
                .into_iter()
                .chain(targets(this).into_iter().map(pointer_to))
                .collect::<Vec<_>>(),
        )
    });
    let pointers =
        ids(count, 2).flat_map(|structure| op(TYPE_POINTER, &[structure + 1, PRIVATE, structure]));
    let variable = FREE + 2 * count as u32;
    let declarations = structs
        .chain(pointers)
        .chain(op(VARIABLE, &[pointer_to(0), variable, PRIVATE]));
    shader(declarations.collect(), Vec::new(), variable + 1)
}

/// A compute shader with more `declarations`, whose entry point has `body`.
fn shader(declarations: Vec<u32>, body: Vec<u32>, bound: u32) -> Vec<u8> {
    let shader = 1;
    let glsl = 1;
    let compute = 5;
    let local_size = 17;
    let parts = [
        vec![0x0723_0203, 0x1_0000, 0, bound, 0],
        op(CAPABILITY, &[shader]),
        op(MEMORY_MODEL, &[0, glsl]),
        op(
            ENTRY_POINT,
            &[compute, MAIN, u32::from_le_bytes(*b"main"), 0],
        ),
        op(EXECUTION_MODE, &[MAIN, local_size, 1, 1, 1]),
        op(TYPE_VOID, &[VOID]),
        op(TYPE_FUNCTION, &[SIGNATURE, VOID]),
        op(TYPE_BOOL, &[BOOL]),
        op(TYPE_INT, &[INT, 32, 0]),
        op(CONSTANT_TRUE, &[BOOL, TRUE]),
        op(CONSTANT, &[INT, ONE, 1]),
        op(CONSTANT, &[INT, TWO, 2]),
        declarations,
        op(FUNCTION, &[VOID, MAIN, 0, SIGNATURE]),
        op(LABEL, &[ENTRY]),
        body,
        op(RETURN, &[]),
        op(FUNCTION_END, &[]),
    ];
    parts
        .concat()
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect()
}
