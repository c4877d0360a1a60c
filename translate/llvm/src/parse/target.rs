//! `target triple` and `target datalayout`.

use super::statements::Statement;
use super::{Rule, children};
use crate::Addressing;
use koine_ir::Diagnostic;

/// The width of a pointer, in bits. `chosen` overrides the module's triple.
pub(super) fn pointer_width(
    statements: &[Statement<'_>],
    chosen: Option<Addressing>,
) -> Result<u32, Diagnostic> {
    let mut written = Addressing::Bits64;
    for statement in statements {
        if !statement.text.starts_with("target") {
            continue;
        }
        let [key, value] = children(statement.matched(Rule::setting, statement.text, "target")?);
        let mut parts = value.as_str().trim_matches('"').split('-');
        match key.as_str() {
            "triple" => {
                let architecture = parts.next().unwrap_or_default();
                // Any other numbers its address spaces otherwise, and may pass a vector as a scalar of its size.
                let is_foreign = !architecture.is_empty() && !architecture.starts_with("spir");
                if is_foreign && chosen.is_none() {
                    let error = statement.error(
                        architecture,
                        "this target's address spaces are not those of SPIR",
                    );
                    return Err(error.with_help("compile with `-target spir64`"));
                }
                let has_32_bits = architecture == "spir" || architecture.starts_with("spirv32");
                written = if has_32_bits {
                    Addressing::Bits32
                } else {
                    Addressing::Bits64
                };
            }
            "datalayout" => {
                if let Some(part) = parts.find(|part| !is_natural(part)) {
                    return Err(statement.error(part, "this data layout is not that of OpenCL C"));
                }
            }
            _ => return Err(statement.error(key.as_str(), "expected `triple` or `datalayout`")),
        }
    }
    match chosen.unwrap_or(written) {
        Addressing::Bits32 => Ok(32),
        Addressing::Bits64 => Ok(64),
    }
}

/// Whether a part of a data layout leaves memory little-endian, and each number aligned to its size.
fn is_natural(part: &str) -> bool {
    let Some((kind, sizes)) = part.split_at_checked(1) else {
        return true;
    };
    let mut sizes = sizes.split(':').map(str::parse::<u16>);
    match (kind, sizes.next(), sizes.next()) {
        ("i" | "f", Some(Ok(65..)), _) => true,
        ("i" | "f" | "v", Some(Ok(size)), Some(Ok(align))) => {
            u32::from(size).next_power_of_two().max(8) == u32::from(align)
        }
        _ => kind != "E",
    }
}
