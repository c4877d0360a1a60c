//! Finds the name that a user most likely meant.

/// The candidate that `typed` most likely misspells, if any is near enough.
pub fn closest_name<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing two names takes the square of their length.
    const LONGEST: usize = 256;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    let typed_letters = letters(&typed);
    let mut best = None;
    let mut best_distance = allowed;
    for candidate in candidates {
        if candidate.len().abs_diff(typed.len()) > allowed {
            continue;
        }
        // One edit changes the set of letters by two at most, and that is far quicker to see.
        if (letters(candidate) ^ typed_letters).count_ones() as usize > 2 * allowed {
            continue;
        }
        let distance = strsim::osa_distance(&typed, &candidate.to_lowercase());
        let wins_tie = distance == best_distance && best.is_none_or(|best| candidate < best);
        if distance < best_distance || wins_tie {
            best = Some(candidate);
            best_distance = distance;
        }
    }
    best
}

/// A bit for each ASCII letter in `name`, whatever its case.
fn letters(name: &str) -> u32 {
    let mut set = 0;
    for byte in name.bytes() {
        set |= u32::from(byte.is_ascii()) << (byte % 32);
    }
    set
}
