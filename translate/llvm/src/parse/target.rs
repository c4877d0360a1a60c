//! `target triple` and `target datalayout`.

use super::statements::Statement;
use super::{Parsed, Rule, children};
use crate::Addressing;

/// The architectures that number their address spaces otherwise.
const FOREIGN: [&str; 3] = ["nvptx", "amdgcn", "r600"];

/// The width of a pointer, in bits. `chosen` overrides the module's triple.
pub(super) fn pointer_width<'t>(
    statements: impl Iterator<Item = Statement<'t>>,
    chosen: Option<Addressing>,
) -> Parsed<u32> {
    let mut written = None;
    for statement in statements.filter(|statement| statement.text.starts_with("target")) {
        let [key, value] = children(statement.matched(Rule::setting, statement.text, "target")?);
        let mut parts = value.as_str().trim_matches('"').split('-');
        match key.as_str() {
            "triple" => match parts.next().unwrap_or_default() {
                name if chosen.is_none()
                    && FOREIGN.iter().any(|foreign| name.starts_with(foreign)) =>
                {
                    let error =
                        statement.error(name, "this target's address spaces are not those of SPIR");
                    return Err(error.with_help("compile with `-target spir64`"));
                }
                name => {
                    written = (name == "spir" || name.starts_with("spirv32"))
                        .then_some(Addressing::Bits32)
                }
            },
            "datalayout" => {
                if let Some(part) = parts.find(|part| !is_natural(part)) {
                    return Err(statement.error(part, "this data layout is not that of OpenCL C"));
                }
            }
            _ => return Err(statement.error(key.as_str(), "expected `triple` or `datalayout`")),
        }
    }
    Ok(if chosen.or(written) == Some(Addressing::Bits32) {
        32
    } else {
        64
    })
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
            u32::from(size).next_power_of_two().max(8) == align.into()
        }
        _ => kind != "E",
    }
}
