//! Reads the values of flags.

use crate::Flag;

/// Says that `flag` was given `found` rather than what is `wanted`.
pub(super) fn misused(flag: &Flag, wanted: &str, found: &str) -> String {
    format!("`--{}` needs {wanted}, not `{found}`", flag.name())
}

/// Reads `X[,Y[,Z]]`, where what is left out is 1.
pub(super) fn three_counts(flag: &Flag, text: &str) -> Result<[u32; 3], String> {
    let mut counts = [1; 3];
    for (axis, count) in text.split(',').enumerate() {
        match count.trim().parse() {
            Ok(count) if axis < counts.len() => counts[axis] = count,
            _ => return Err(misused(flag, "one to three numbers", text)),
        }
    }
    Ok(counts)
}
