//! The contents of a buffer, by the layout that its type declares.

use super::interface::Target;
use super::{ELEMENTS, Inputs, Interface, Shape, Word, shape};
use std::collections::BTreeMap;

/// Where a value lies in a buffer.
#[derive(Clone, Copy)]
struct Position<'i> {
    name: &'i str,
    /// The innermost member around it, whose decorations lay out a matrix.
    member: Target<'i>,
    offset: u32,
}

impl Inputs {
    /// Each word of padding is another number, so that a store to it shows.
    pub(super) fn block(&mut self, module: &Interface, ty: &str, name: &str) -> Vec<Word> {
        let start = Position {
            name,
            member: (ty, None),
            offset: 0,
        };
        let mut placed = BTreeMap::new();
        self.fill(module, ty, start, &mut placed);

        let last = placed.keys().last().unwrap();
        let mut words = Vec::new();
        for at in 0..(last / 4 + 1).next_multiple_of(4) {
            let padding = Word::integer(0x5ad0_0000 + at);
            words.push(placed.remove(&(4 * at)).unwrap_or(padding));
        }
        words
    }

    /// Adds a word for each number in a value, at its offset.
    fn fill<'i>(
        &mut self,
        module: &'i Interface,
        ty: &'i str,
        position: Position<'i>,
        placed: &mut BTreeMap<u32, Word>,
    ) {
        match module.definition(ty)[..] {
            ["OpTypeStruct", ref members @ ..] => {
                for (index, member_type) in members.iter().enumerate() {
                    let member = (ty, Some(index));
                    // HLSL calls the only member of a structured buffer `@data`.
                    let name = match module.name(member) {
                        Some("@data") | None => position.name,
                        Some(name) => name,
                    };
                    let offset = position.offset + module.decoration(member, "Offset").unwrap();
                    let inner = Position {
                        name,
                        member,
                        offset,
                    };
                    self.fill(module, member_type, inner, placed);
                }
            }
            [
                "OpTypeArray" | "OpTypeRuntimeArray",
                element,
                ref length @ ..,
            ] => {
                let stride = module.decoration((ty, None), "ArrayStride").unwrap();
                let count = match length {
                    [length] => module.integer(length),
                    _ => ELEMENTS,
                };
                for index in 0..count {
                    let offset = position.offset + index * stride;
                    self.fill(module, element, Position { offset, ..position }, placed);
                }
            }
            ["OpTypeMatrix", column, columns] => {
                let stride = module.decoration(position.member, "MatrixStride").unwrap();
                let is_row_major = module.decoration(position.member, "RowMajor").is_some();
                let rows = shape(module, column).lanes;
                for column in 0..columns.parse().unwrap() {
                    for row in 0..rows {
                        let offset = if is_row_major {
                            row * stride + 4 * column
                        } else {
                            column * stride + 4 * row
                        };
                        placed.insert(position.offset + offset, self.matrix_entry(column, row));
                    }
                }
            }
            _ => {
                let Shape { number, lanes } = shape(module, ty);
                for lane in 0..lanes {
                    let word = self.number(number, position.name);
                    placed.insert(position.offset + 4 * lane, word);
                }
            }
        }
    }
}
