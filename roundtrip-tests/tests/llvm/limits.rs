//! Input that is deep, or that describes far more than it holds, is read or refused on its line.

use roundtrip_tests::{koine, koine_error};

const DEEP: usize = 20_000;

#[track_caller]
fn assert_refused(module: &str, reason: &str) {
    let errors = koine_error(&["translate", "--from=ll"], module);
    assert!(
        errors.contains(reason) && errors.contains("<stdin>:"),
        "{}",
        &errors[..errors.len().min(300)]
    );
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.into(), close.repeat(depth)].concat()
}

/// `%t0` to `%t{count}`, each made by `body` from the name of the next, and a variable of the first.
fn named_types(count: usize, body: impl Fn(&str) -> String) -> String {
    let types: String = (0..count)
        .map(|level| format!("%t{level} = type {}\n", body(&format!("%t{}", level + 1))))
        .collect();
    format!("{types}%t{count} = type {{}}\n@g = addrspace(1) global %t0 zeroinitializer\n")
}

/// Deep types, constants, constant expressions and metadata.
fn deep_modules(depth: usize) -> [String; 6] {
    let casts = nested(
        "bitcast (ptr addrspace(1) ",
        "@g",
        " to ptr addrspace(1))",
        depth,
    );
    let sum = nested(
        "add (i64 1, i64 ",
        "ptrtoint (ptr addrspace(1) @g to i64)",
        ")",
        depth,
    );
    [
        format!(
            "@g = addrspace(1) global {} undef",
            nested("[1 x ", "i8", "]", depth)
        ),
        format!(
            "@g = addrspace(1) global {} undef",
            nested("{", "i8", "}", depth)
        ),
        format!("@g = addrspace(1) global i8 0\n@h = addrspace(1) global i64 {sum}"),
        format!("@g = addrspace(1) global i8 0\ndefine i64 @f() {{\n ret i64 {sum}\n}}"),
        format!("@g = addrspace(1) global i8 0\n@h = addrspace(1) global ptr addrspace(1) {casts}"),
        format!("!0 = {}", nested("!{", "i32 1", "}", depth)),
    ]
}

#[test]
fn nesting_is_read_up_to_the_limit_on_a_small_stack() {
    let read =
        || deep_modules(250).map(|module| koine(&["translate", "--from=ll", "--to=spv"], module));
    std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(read)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn deeper_nesting_is_refused() {
    for module in deep_modules(DEEP).iter() {
        assert_refused(module, "brackets nest more than 255 deep");
    }
    assert_refused(
        &named_types(2000, |next| format!("{{{next}}}")),
        "types nest more than 255 deep",
    );
    assert_refused(
        &named_types(2000, str::to_owned),
        "types nest more than 255 deep",
    );
}

#[test]
fn types_that_double_or_outgrow_memory_are_refused() {
    assert_refused(
        &named_types(100, |next| format!("{{{next}, {next}}}")),
        "expands to more than 1048576 types",
    );
    assert_refused(
        "@g = addrspace(1) global [4000000000 x [4000000000 x i64]] undef",
        "too large for the address space",
    );
    assert_refused(
        "@g = addrspace(1) global [99999999999999999999999 x i8] undef",
        "larger than 4294967295",
    );
}

#[test]
fn a_huge_array_of_zeros_stays_small() {
    let binary = koine(
        &["translate", "--from=ll", "--to=spv"],
        "@g = addrspace(1) global [4000000000 x i64] zeroinitializer",
    );
    assert!(binary.len() < 400);
}
