//! Puts spaces between the elements of a format, where MLIR would.
//!
//! A space depends only on the elements beside it in the format, never on which optional groups
//! are printed, so it can be decided once.

use super::{Element, PropertyStyle};

#[derive(Clone, Copy)]
struct After {
    wants_space: bool,
    is_punctuation: bool,
}

const WORD: After = After {
    wants_space: true,
    is_punctuation: false,
};

pub(super) fn space(elements: Vec<Element>) -> Vec<Element> {
    let mut after = WORD;
    spaced(elements, &mut after)
}

fn spaced(elements: Vec<Element>, after: &mut After) -> Vec<Element> {
    let mut out = Vec::with_capacity(elements.len() * 2);
    for mut element in elements {
        let before = *after;
        let needs_space = match &mut element {
            Element::Token(token) => {
                let is_word = token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
                *after = After {
                    wants_space: !matches!(&**token, "<" | "(" | "{" | "["),
                    is_punctuation: !is_word,
                };
                let clings = matches!(&**token, ">" | ")" | "}" | "]" | ",")
                    || !before.is_punctuation && matches!(&**token, "<" | "(" | "{" | "[");
                before.wants_space && !clings
            }
            Element::Space | Element::Glue => {
                *after = After {
                    wants_space: false,
                    is_punctuation: true,
                };
                false
            }
            Element::Newline => false,
            Element::AttrDict { .. } | Element::PropDict => {
                after.is_punctuation = false;
                false
            }
            Element::SignatureOr(inside) => {
                *inside = spaced(std::mem::take(inside), after);
                false
            }
            Element::Optional(group) => {
                group.present = spaced(std::mem::take(&mut group.present), after);
                let mut after_absent = before;
                group.absent = spaced(std::mem::take(&mut group.absent), &mut after_absent);
                false
            }
            Element::Clauses(clauses) => {
                for clause in clauses {
                    *clause = space(std::mem::take(clause));
                }
                *after = WORD;
                false
            }
            Element::Property(_, PropertyStyle::Flag) => false,
            _ => {
                *after = WORD;
                before.wants_space || !before.is_punctuation
            }
        };
        if needs_space {
            out.push(Element::Space);
        }
        if !matches!(element, Element::Glue) {
            out.push(element);
        }
    }
    out
}
