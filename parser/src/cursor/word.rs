//! Words: the start of a text, as far as its first token can depend on it. Only a string goes further.

/// How many bytes are looked at in one step.
const CHUNK: usize = 16;

/// A word of less than 32 bytes, as two numbers. They are quicker to hash and compare than a slice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word {
    head: u128,
    /// Its highest byte is the length of the word.
    tail: u128,
}

impl Word {
    /// `None` for a longer word, and near the end of the text.
    #[inline(always)]
    pub(super) fn at_start_of(text: &[u8]) -> Option<Self> {
        let (head, rest) = text.split_first_chunk::<CHUNK>()?;
        let in_head = word_length(head).max(1);
        if in_head < CHUNK {
            return Some(Self::new(prefix(head, in_head), 0, in_head));
        }
        let tail = rest.first_chunk::<CHUNK>()?;
        let in_tail = word_length(tail);
        if in_tail == CHUNK {
            return None;
        }
        let head = u128::from_le_bytes(*head);
        Some(Self::new(head, prefix(tail, in_tail), CHUNK + in_tail))
    }

    #[inline]
    fn new(head: u128, tail: u128, length: usize) -> Self {
        let tail = tail | (length as u128) << 120;
        Self { head, tail }
    }

    pub(super) fn len(self) -> usize {
        (self.tail >> 120) as usize
    }
}

/// A number for a word that is one ASCII character, or a plain name after `%` or `@`. Such a name is digits, or
/// a letter and then letters, digits and `_`, so the grammar treats all of one kind and length alike.
#[inline(always)]
pub(super) fn shape(text: &[u8]) -> Option<u8> {
    const NUMBERED: u8 = 0x80;
    const NAMED: u8 = 0xa0;
    const SYMBOL: u8 = 0x40;
    match text.first_chunk::<24>()? {
        [sigil @ (b'%' | b'@'), name @ ..] => {
            let mut kind = NUMBERED;
            let mut length = name.iter().position(|byte| !byte.is_ascii_digit())?;
            if name[0].is_ascii_alphabetic() {
                kind = NAMED;
                let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
                length = name.iter().position(|byte| !is_plain(byte))?;
            }
            if *sigil == b'@' {
                kind += SYMBOL;
            }
            if ENDS_WORD[usize::from(name[length])] {
                Some(kind + length as u8)
            } else {
                None
            }
        }
        &[first @ 0..0x80, second, ..]
            if ENDS_WORD[usize::from(first)] | ENDS_WORD[usize::from(second)] =>
        {
            Some(first)
        }
        _ => None,
    }
}

/// Whether no token but a string can go on with `byte`. It has no branch, for [`word_length`].
#[inline(always)]
const fn ends_word(byte: u8) -> bool {
    let is_space = (byte == b' ') | (byte == b'\t') | (byte == b'\r') | (byte == b'\n');
    let is_bracket = (byte == b'(') | (byte == b')') | (byte == b'[') | (byte == b']');
    is_space | is_bracket | (byte == b'<') | (byte == b',') | (byte == b':')
}

/// [`ends_word`] as a table, which is quicker for one byte.
const ENDS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = ends_word(byte as u8);
        byte += 1;
    }
    table
};

/// How many bytes come before the first that ends a word. Testing them all compiles to vector
/// instructions, where a loop that stops would be mispredicted at nearly every word.
#[inline(always)]
fn word_length(bytes: &[u8; CHUNK]) -> usize {
    let mut ends = [0; CHUNK];
    for (end, &byte) in ends.iter_mut().zip(bytes) {
        *end = u8::from(ends_word(byte));
    }
    u128::from_le_bytes(ends).trailing_zeros() as usize / 8
}

/// The first `length` of `bytes`, which are not all of them.
#[inline(always)]
fn prefix(bytes: &[u8; CHUNK], length: usize) -> u128 {
    u128::from_le_bytes(*bytes) & ((1 << (8 * length)) - 1)
}
