//! What a definition's syntax is written against: the parser's traits, and shared pieces.
//!
//! The parser crate implements the traits. The other half is [`Printer`](crate::print::Printer).
//!
//! # Formats
//!
//! An op's [format](crate::definition::OpDef::format) is a list of these elements. It is spaced
//! as MLIR would space it.
//!
//! | Element | Stands for |
//! |---|---|
//! | `` `to` ``, `` `,` `` | A keyword or punctuation. `` ` ` `` forces a space, an empty pair forbids one, and `` `\n` `` breaks the line. |
//! | `$name` | An operand, property, region or successor. Several are separated by commas. |
//! | `operands` | All the operands. |
//! | `type($name)`, `type(operands)`, `type(results)` | Their types. A type that follows from a rule need not appear. |
//! | `functional-type(a, b)` | The types of `a` and `b`, as `(a) -> b`. |
//! | `signature-or(elements)` | The elements, or `(operands) -> results` if a type is not the [usual](crate::definition::ValueDef::usually_as) one. |
//! | `attr-dict`, `attr-dict-with-keyword` | Every attribute that no other element shows. Each format has one. |
//! | `keyword($name)`, `quoted($name)` | An enumerant as `Case` or `"Case"`, where `$name` gives `<Case>`. |
//! | `symbol($name)` | A string property as `@name`. |
//! | `prop-dict` | The properties that no other element shows, as `<{...}>`. `attr-dict` then leaves them out. |
//! | `qualified($name)` | A property in full, where `$name` leaves out what its constraint implies. |
//! | `custom<Name>($a, type($b), ref($c))` | Any parts, through a [`Directive`](crate::definition::Directive). `ref` shows it one that was read before. |
//! | ``oilist(`a` elements \| `b` elements)`` | Clauses in any order, each at most once. One is printed if a part in it is there. |
//! | `(elements)?`, `(elements):(others)?` | Printed if the element marked `^` is there, and read if the first one is. |

mod data;
pub mod function;
mod names;
mod op;
mod parser;

pub(crate) use data::print_params;
pub use data::{parse_dense_array, parse_dialect_attr, parse_dialect_type, parse_enum_attr};
pub(crate) use names::stem_before;
pub use names::{
    given_block_name, given_result_name, given_value_name, is_bare_identifier, is_value_name,
    without_suffix,
};
pub use op::{count_mismatch, parse_custom_op};
pub use parser::{AffineOperands, Argument, Failed, OpParser, Parsed, Parser, Span, Token};
