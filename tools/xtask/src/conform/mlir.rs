//! The checks on MLIR text, most of which `mlir-opt` judges.

use super::Check;
use super::case::{Case, Miss, require};

const TEXT: &[&str] = &["mlir"];
const ANY: &str = "--allow-unregistered-dialect";

pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "mlir-syntax",
        extensions: TEXT,
        judge: prints_alike,
    },
    Check {
        name: "mlir-invalid",
        extensions: TEXT,
        judge: is_refused,
    },
    Check {
        name: "mlir-bytecode",
        extensions: TEXT,
        judge: exchanges_bytecode,
    },
    Check {
        name: "mlir-generic",
        extensions: TEXT,
        judge: keeps_unknown_ops,
    },
    Check {
        name: "mlir-format",
        extensions: TEXT,
        judge: is_formatted,
    },
    Check {
        name: "mlir-verify",
        extensions: TEXT,
        judge: is_judged_alike,
    },
    Check {
        name: "mlir-comments",
        extensions: TEXT,
        judge: keeps_comments,
    },
];

/// The IR in a file, as MLIR sees it.
fn view(file: &str) -> String {
    format!("mlir-opt {ANY} --mlir-print-op-generic --mlir-print-local-scope {file}")
}

fn prints_alike(case: &Case) -> Result<(), Miss> {
    let custom = case.given(&format!("mlir-opt {ANY} INPUT"))?;
    case.given(&format!(
        "mlir-opt {ANY} --mlir-print-op-generic INPUT -o generic.mlir"
    ))?;
    for file in ["INPUT", "generic.mlir"] {
        let ours = case.run(&format!("koine opt {ANY} --print-style=mlir {file}"))?;
        require(ours.trim_end() == custom.trim_end(), "it prints other text")?;
    }
    case.run(&format!("koine opt {ANY} INPUT -o readable.mlir"))?;
    let is_same = case.run(&view("readable.mlir"))? == case.run(&view("INPUT"))?;
    require(is_same, "MLIR reads other IR from the default style")
}

fn is_refused(case: &Case) -> Result<(), Miss> {
    let theirs = case.attempt("mlir-opt INPUT")?;
    let ours = case.attempt("koine opt INPUT")?;
    if theirs.status.success() {
        return Err(Miss::Skipped);
    }
    require(!ours.status.success(), "it is accepted")?;
    let first_line = |errors: &[u8]| {
        let errors = String::from_utf8_lossy(errors);
        let (_, place) = errors.split_once(&format!("{}:", case.input))?;
        place.split(':').next().map(str::to_owned)
    };
    let agrees = first_line(&ours.stderr) == first_line(&theirs.stderr);
    require(agrees, "the first error is on another line")
}

fn exchanges_bytecode(case: &Case) -> Result<(), Miss> {
    case.given(&format!(
        "mlir-opt {ANY} --emit-bytecode INPUT -o theirs.mlirbc"
    ))?;
    let wanted = case.given(&view("theirs.mlirbc"))?;
    case.run(&format!("koine translate {ANY} theirs.mlirbc -o ours.json"))?;
    case.run(&format!("koine translate {ANY} ours.json -o ours.mlirbc"))?;
    require(
        case.run(&view("ours.mlirbc"))? == wanted,
        "the IR has changed",
    )
}

fn keeps_unknown_ops(case: &Case) -> Result<(), Miss> {
    let wanted = case.given(&view("INPUT"))?;
    case.run(&format!("koine translate {ANY} INPUT -o ours.mlirbc"))?;
    case.run(&format!("koine translate {ANY} ours.mlirbc -o ours.json"))?;
    case.run(&format!("koine translate {ANY} ours.json -o ours.mlir"))?;
    require(
        case.run(&view("ours.mlir"))? == wanted,
        "the IR has changed",
    )
}

fn is_formatted(case: &Case) -> Result<(), Miss> {
    let before = case.text(&case.input)?;
    let flat: Vec<&str> = before.lines().map(str::trim_start).collect();
    std::fs::write(case.path("flat.mlir"), flat.join("\n"))?;
    case.run("koine fmt INPUT flat.mlir")?;
    let after = case.text(&case.input)?;
    let marks = |text: &str| text.replace(char::is_whitespace, "");
    require(
        marks(&after) == marks(&before),
        "more than spaces has changed",
    )?;
    require(
        case.text("flat.mlir")? == after,
        "the result depends on the indentation",
    )
}

fn is_judged_alike(case: &Case) -> Result<(), Miss> {
    case.given(&format!("mlir-opt {ANY} INPUT"))?;
    let text = case.text(&case.input)?;
    for (old, new) in [
        ("f32", "i32"),
        ("i32", "f32"),
        ("index", "i64"),
        ("4x", "3x"),
    ] {
        std::fs::write(case.path("changed.mlir"), text.replace(old, new))?;
        let theirs = case.succeeds(&format!("mlir-opt {ANY} changed.mlir"))?;
        let ours = case.succeeds(&format!("koine opt {ANY} changed.mlir"))?;
        let otherwise = format!("with `{new}` for `{old}`, only one of the two accepts it");
        require(ours == theirs, &otherwise)?;
    }
    Ok(())
}

fn keeps_comments(case: &Case) -> Result<(), Miss> {
    case.given(&format!("mlir-opt {ANY} INPUT"))?;
    case.run(&format!("koine opt {ANY} INPUT -o ours.mlir"))?;
    let comments = |text: String| -> Vec<String> {
        let mut found = Vec::new();
        for line in text.lines() {
            // One that may be inside a string is left out.
            if let Some((before, comment)) = line.split_once("//")
                && before.matches('"').count() % 2 == 0
            {
                found.push(comment.trim().to_owned());
            }
        }
        found
    };
    let is_same = comments(case.text("ours.mlir")?) == comments(case.text(&case.input)?);
    require(is_same, "its comments have changed")
}
