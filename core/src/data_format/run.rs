//! Reads and prints by a format.

use super::{DYNAMIC_SIZE, Element, default, param};
use crate::Param;
use crate::definition::{DataDef, ParamDef, ParamKind};
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};

pub(super) fn parse(
    parser: &mut dyn Parser<'_>,
    def: &DataDef,
    elements: &[Element],
) -> Parsed<Vec<Param>> {
    let start = parser.next_span();
    let mut params = vec![Param::Absent; def.param_defs().len()];
    parse_into(parser, def.param_defs(), elements, &mut params)?;
    default::require_all(parser, def, start, params)
}

fn item_kind(list: &ParamDef) -> ParamKind {
    if let ParamKind::List(item) = list.kind() {
        *item
    } else {
        list.kind()
    }
}

fn parse_into(
    parser: &mut dyn Parser<'_>,
    defs: &[ParamDef],
    elements: &[Element],
    params: &mut [Param],
) -> Parsed<()> {
    for element in elements {
        match *element {
            Element::Token(token) => parser.expect(token)?,
            Element::Space | Element::Glue => {}
            Element::Param(index) => {
                params[index] = param::parse(parser, &defs[index], defs[index].kind())?
            }
            Element::Dimension(index) => {
                let start = parser.next_span();
                params[index] = match parser.dimension()? {
                    Some(Some(size)) => param::integer(parser, start, size.into())?,
                    Some(None) => Param::Absent,
                    None => return Err(parser.expected("a size, such as `4 x`")),
                }
            }
            Element::Dimensions(index) => params[index] = parse_dimensions(parser)?,
            Element::Items(index, close) => {
                let mut items = Vec::new();
                let mut has_more = !parser.at(close);
                while has_more {
                    items.push(param::parse(parser, &defs[index], item_kind(&defs[index]))?);
                    has_more = parser.eat(",");
                }
                params[index] = Param::List(items.into());
            }
            Element::Struct(ref fields) => {
                let mut has_more =
                    param::parse_named(parser, defs, fields.iter().copied(), params)?;
                while has_more && parser.eat(",") {
                    has_more = param::parse_named(parser, defs, fields.iter().copied(), params)?;
                    if !has_more {
                        return Err(parser.expected("the name of a parameter"));
                    }
                }
            }
            Element::Optional(anchor, ref group) => {
                if super::compile::first_token(group).is_some_and(|token| parser.at(token)) {
                    parse_into(parser, defs, group, params)?;
                } else if !defs[anchor].is_optional() {
                    params[anchor] = Param::List(Box::new([]));
                }
            }
        }
    }
    Ok(())
}

fn parse_dimensions(parser: &mut dyn Parser<'_>) -> Parsed<Param> {
    let mut sizes = Vec::new();
    loop {
        let start = parser.next_span();
        match parser.dimension()? {
            Some(Some(size)) => sizes.push(param::integer(parser, start, size.into())?),
            Some(None) => sizes.push(Param::Int(DYNAMIC_SIZE)),
            None => return Ok(Param::List(sizes.into())),
        }
    }
}

pub(super) fn print(
    printer: &mut Printer<'_>,
    def: &DataDef,
    elements: &[Element],
    params: &[Param],
) {
    Writer {
        printer,
        defs: def.param_defs(),
        params,
        after: After::Opening,
    }
    .elements(elements);
}

/// What was printed last, which decides whether a space comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Opening,
    Punctuation,
    Word,
}

struct Writer<'w, 'a> {
    printer: &'w mut Printer<'a>,
    defs: &'w [ParamDef<'w>],
    params: &'w [Param],
    after: After,
}

impl<'a> Writer<'_, 'a> {
    fn elements(&mut self, elements: &[Element]) {
        let defs = self.defs;
        let params = self.params;
        for element in elements {
            match *element {
                Element::Token(token) => self.token(token),
                Element::Space => {
                    self.printer.text(" ");
                    self.after = After::Opening;
                }
                Element::Glue => self.after = After::Opening,
                Element::Param(index) => {
                    let def = &defs[index];
                    param::print(self.word(), def, def.kind(), &params[index]);
                }
                Element::Dimension(index) => match params[index].as_int() {
                    Some(size) => {
                        self.word().integer(size).text(" x");
                    }
                    None => {
                        self.word().text("? x");
                    }
                },
                Element::Dimensions(index) => self.dimensions(params[index].items()),
                Element::Items(index, _) if params[index].items().is_empty() => {}
                Element::Items(index, _) => {
                    let def = &defs[index];
                    let items = params[index].items();
                    self.word().list(items, |printer, item| {
                        param::print(printer, def, item_kind(def), item)
                    });
                }
                Element::Struct(ref fields) => {
                    let given = fields
                        .iter()
                        .filter(|&&index| params[index] != Param::Absent);
                    self.word().list(given, |printer, &index| {
                        param::print_named(printer, &defs[index], &params[index])
                    });
                }
                Element::Optional(anchor, ref group) => match params[anchor] {
                    Param::Absent => {}
                    Param::List(ref items) if items.is_empty() && !defs[anchor].is_optional() => {}
                    _ => self.elements(group),
                },
            }
        }
    }

    fn dimensions(&mut self, sizes: &[Param]) {
        let printer = self.word();
        for size in sizes {
            match size.as_int() {
                Some(DYNAMIC_SIZE) | None => printer.text("?x"),
                Some(size) => printer.integer(size).text("x"),
            };
        }
        self.after = After::Opening;
    }

    fn word(&mut self) -> &mut Printer<'a> {
        if self.after != After::Opening {
            self.printer.text(" ");
        }
        self.after = After::Word;
        self.printer
    }

    fn token(&mut self, token: &str) {
        let is_opening = matches!(token, "<" | "(" | "[" | "{");
        if matches!(token, ">" | ")" | "]" | "}" | ",") || is_opening && self.after == After::Word {
            self.printer.text(token);
        } else {
            self.word().text(token);
        }
        let is_word = token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        self.after = if is_opening {
            After::Opening
        } else if is_word {
            After::Word
        } else {
            After::Punctuation
        };
    }
}
