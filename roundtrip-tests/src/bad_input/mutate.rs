//! Damage that knows enough of a format to get past its first checks.

use super::Reader;
use crate::Random;
use std::ops::Range;

const PUNCTUATION: &[&str] = &[
    "", "\n", " ", "-", "\"", "\\", "é", "//", ",", ":", "=", "(", ")", "[", "]", "{", "}", "<",
    ">", "#", "!", "x",
];
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "8",
    "16",
    "33",
    "64",
    "-1",
    "65536",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551616",
    "0.0",
    "1.0e999",
    "0x7FC00000",
    "null",
];
const WORDS: &[u32] = &[
    0,
    1,
    2,
    3,
    4,
    8,
    16,
    32,
    64,
    0xffff,
    0x1_0000,
    0x7fff_ffff,
    0x8000_0000,
    u32::MAX,
];
const SPIRV_HEADER_WORDS: usize = 5;

impl Reader {
    /// Makes one small change to `bytes`.
    pub fn mutate(self, bytes: &mut Vec<u8>, random: &mut Random) {
        match self {
            _ if bytes.is_empty() => bytes.push(random.word() as u8),
            _ if random.one_in(16) => any_byte(bytes, random),
            Self::Bytecode => any_byte(bytes, random),
            Self::Spirv => instruction(bytes, random),
            _ if random.one_in(3) => {
                let lines = runs(bytes, |byte| byte != b'\n')
                    .map(|line| line.start..bytes.len().min(line.end + 1));
                rearrange(&lines.collect::<Vec<_>>(), bytes, random);
            }
            _ => token(bytes, random),
        }
    }
}

fn any_byte(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(bytes.len());
    match random.below(10) {
        0 => bytes.truncate(at),
        1 => {
            for byte in bytes[at..].iter_mut().take(9) {
                *byte = random.pick(&[0, 0xff]);
            }
        }
        2..=4 => bytes[at] = random.word() as u8,
        // The next and last values of a varint, without and with a flag.
        5..=7 => bytes[at] = bytes[at].wrapping_add(random.pick(&[2, 4, 254, 252])),
        _ => bytes[at] ^= 1 << random.below(8),
    }
}

/// Drops, copies or moves one of `parts`.
fn rearrange(parts: &[Range<usize>], bytes: &mut Vec<u8>, random: &mut Random) {
    if parts.is_empty() {
        return;
    }
    let part = random.pick(parts);
    let place = random.pick(parts).start;
    match random.below(3) {
        0 => {
            bytes.drain(part);
        }
        1 => {
            bytes.splice(place..place, bytes[part].to_vec());
        }
        _ if place <= part.start => bytes[place..part.end].rotate_right(part.len()),
        _ => bytes[part.start..place].rotate_left(part.len()),
    }
}

fn runs(bytes: &[u8], is_inside: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    bytes
        .chunk_by(move |&left, &right| is_inside(left) == is_inside(right))
        .filter_map(move |run| {
            end += run.len();
            is_inside(run[0]).then(|| end - run.len()..end)
        })
}

/// Replaces a word, mostly by another of its kind. Replacing it everywhere keeps types in agreement.
fn token(bytes: &mut Vec<u8>, random: &mut Random) {
    let words: Vec<_> = runs(bytes, |byte| {
        byte.is_ascii_alphanumeric() || b"%^@!#$_.".contains(&byte)
    })
    .collect();
    if words.is_empty() || random.one_in(5) {
        let at = random.below(bytes.len());
        bytes.splice(
            at..bytes.len().min(at + random.below(3)),
            random.pick(PUNCTUATION).bytes(),
        );
        return;
    }
    let kind = |word: &Range<usize>| match &bytes[word.clone()] {
        [b'0'..=b'9', ..] => b'0',
        [b'i' | b'u' | b'f', b'0'..=b'9', ..] | [b's' | b'u', b'i', b'0'..=b'9', ..] => b'i',
        [sigil @ (b'%' | b'^' | b'@' | b'!' | b'#'), ..] => *sigil,
        name if name.contains(&b'.') => b'.',
        _ => b'a',
    };
    let old = random.pick(&words);
    let alike: Vec<_> = words
        .iter()
        .filter(|word| kind(word) == kind(&old))
        .cloned()
        .collect();
    let new = match kind(&old) {
        b'0' if random.one_in(2) => random.pick(NUMBERS).into(),
        b'i' if random.one_in(2) => random
            .pick(&[
                "i1", "i8", "i32", "si32", "ui32", "u32", "i64", "f16", "f32", "f64",
            ])
            .into(),
        _ => bytes[random.pick(&alike)].to_vec(),
    };
    let is_everywhere = random.one_in(4);
    let is_replaced = |word: &Range<usize>| {
        *word == old || is_everywhere && bytes[word.clone()] == bytes[old.clone()]
    };
    for word in alike
        .into_iter()
        .filter(is_replaced)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        bytes.splice(word, new.iter().copied());
    }
}

/// Changes an operand, an opcode or the length of a SPIR-V instruction, or rearranges whole ones.
fn instruction(bytes: &mut Vec<u8>, random: &mut Random) {
    let mut words: Vec<u32> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect();
    let mut instructions = Vec::new();
    let mut start = SPIRV_HEADER_WORDS;
    while let Some(length) = words
        .get(start)
        .map(|first| (first >> 16) as usize)
        .filter(|&length| length != 0)
    {
        instructions.push(start..words.len().min(start + length));
        start += length;
    }
    if instructions.is_empty() {
        return any_byte(bytes, random);
    }
    let chosen = random.pick(&instructions);
    let other = random.pick(&instructions);
    let operand = chosen.end - 1 - random.below(chosen.len().max(2) - 1);
    match random.below(12) {
        0..=2 => {
            let parts: Vec<_> = instructions
                .iter()
                .map(|words| 4 * words.start..4 * words.end)
                .collect();
            return rearrange(&parts, bytes, random);
        }
        3 => words[chosen.start] = words[chosen.start] & !0xffff | words[other.start] & 0xffff,
        4 => {
            words[chosen.start] =
                words[chosen.start].wrapping_add_signed(random.pick(&[-2, -1, 1, 2]))
        }
        5 => {
            words[chosen.start] = words[chosen.start].wrapping_add(1 << 16);
            words.insert(chosen.end, words[other.end - 1]);
        }
        6 => {
            words[chosen.start] -= 1 << 16;
            words.remove(operand);
        }
        7 => words[operand] = random.pick(WORDS),
        8 => words[operand] = words[operand].wrapping_add_signed(random.pick(&[-1, 1])),
        _ => words[operand] = words[other.end - 1 - random.below(other.len())] & 0xffff,
    }
    *bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
}
