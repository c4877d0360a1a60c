//! Strings as words.

use std::borrow::Cow;

pub(super) fn string_words(words: &[u32]) -> Option<usize> {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map(|last| last + 1)
}

pub(crate) fn string_bytes(words: &[u32]) -> Cow<'_, [u8]> {
    let is_in_string = |byte: &u8| *byte != 0;
    if cfg!(target_endian = "big") {
        return words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .take_while(is_in_string)
            .collect();
    }
    let bytes: &[u8] = bytemuck::cast_slice(words);
    bytes[..bytes.iter().copied().take_while(is_in_string).count()].into()
}

/// The words of a string, its final NUL included.
pub(crate) fn string_to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    (0..=bytes.len()).step_by(4).map(|start| {
        let chunk = &bytes[start..bytes.len().min(start + 4)];
        chunk
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u32::from(byte))
    })
}
