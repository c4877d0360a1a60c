//! The contents of a buffer, by the layout that its type declares.

use super::{ELEMENTS, Inputs, Interface, Word, shape};
use crate::lifted::interface::Target;

/// Where a value lies in a buffer.
#[derive(Clone, Copy)]
struct Place<'i> {
    name: &'i str,
    /// The innermost member around it, whose decorations lay out a matrix.
    member: Target<'i>,
    offset: u32,
}

impl Inputs {
    /// Each word of padding is another number, so that a store to it shows.
    pub(super) fn block(&mut self, module: &Interface, ty: &str, name: &str) -> Vec<Word> {
        let mut placed = Vec::new();
        self.fill(
            module,
            ty,
            Place {
                name,
                member: (ty, None),
                offset: 0,
            },
            &mut placed,
        );
        let length = placed
            .iter()
            .map(|(offset, _)| offset / 4 + 1)
            .max()
            .unwrap()
            .next_multiple_of(4);
        let mut words: Vec<_> = (0..length).map(|at| (0x5ad0_0000 + at, false)).collect();
        for (offset, word) in placed {
            words[offset as usize / 4] = word;
        }
        words
    }

    /// Adds a word for each number in a value, with its offset.
    fn fill<'i>(
        &mut self,
        module: &'i Interface,
        ty: &'i str,
        place: Place<'i>,
        placed: &mut Vec<(u32, Word)>,
    ) {
        match module.definition(ty)[..] {
            ["OpTypeStruct", ref members @ ..] => {
                for (index, member_type) in members.iter().enumerate() {
                    let member = (ty, Some(index));
                    // HLSL calls the only member of a structured buffer `@data`.
                    let name = module
                        .name(member)
                        .filter(|&name| name != "@data")
                        .unwrap_or(place.name);
                    let offset = place.offset + module.decoration(member, "Offset").unwrap();
                    self.fill(
                        module,
                        member_type,
                        Place {
                            name,
                            member,
                            offset,
                        },
                        placed,
                    );
                }
            }
            [
                "OpTypeArray" | "OpTypeRuntimeArray",
                element,
                ref length @ ..,
            ] => {
                let stride = module.decoration((ty, None), "ArrayStride").unwrap();
                for index in 0..length
                    .first()
                    .map_or(ELEMENTS, |length| module.integer(length))
                {
                    self.fill(
                        module,
                        element,
                        Place {
                            offset: place.offset + index * stride,
                            ..place
                        },
                        placed,
                    );
                }
            }
            ["OpTypeMatrix", column, columns] => {
                let stride = module.decoration(place.member, "MatrixStride").unwrap();
                let is_row_major = module.decoration(place.member, "RowMajor").is_some();
                let rows = shape(module, column).1;
                let (across, down) = if is_row_major {
                    (4, stride)
                } else {
                    (stride, 4)
                };
                for (column, row) in (0..columns.parse().unwrap())
                    .flat_map(|column| (0..rows).map(move |row| (column, row)))
                {
                    placed.push((
                        place.offset + column * across + row * down,
                        self.matrix_entry(column, row),
                    ));
                }
            }
            _ => {
                let (number, lanes) = shape(module, ty);
                placed.extend(
                    (0..lanes)
                        .map(|lane| (place.offset + 4 * lane, self.number(number, place.name))),
                );
            }
        }
    }
}
