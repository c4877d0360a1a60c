//! The reader as the formats and hooks of types and attributes see it.

use super::DataReader;
use super::affine::read_bare_map;
use super::pieces::{read_attribute, read_type};
use super::types::build_extent;
use crate::cursor::{Cursor, Expected, Kind, magnitude, one_of, quote, suggest};
use crate::editing::Meaning;
use crate::grammar::{self, A_SYMBOL, Rule};
use koine_ir::affine::AffineMap;
use koine_ir::definition::EnumDef;
use koine_ir::syntax::{Failed, Parsed, Parser, Span, Token};
use koine_ir::{Attr, Context, Text, Type};

/// An enumeration with no more cases than this has them listed in its errors.
const MOST_CASES_LISTED: usize = 12;

/// Reads one case, or a string of them.
fn read_case(cursor: &mut Cursor<'_>, def: &'static EnumDef) -> Parsed<u32> {
    let span = cursor.next.span;

    let place = match cursor.next.kind {
        Kind::String => Span {
            start: span.start + 1,
            end: span.end - 1,
        },
        kind if kind.is_word() => span,
        _ => {
            cursor.tried.push(Expected::Enumerant(def));
            return Err(cursor.report_expected(def.summary()));
        }
    };
    let name = cursor.text(place);
    cursor.note(|record| record.word(span, Meaning::Enumerant(def)));
    if let Some(value) = def.value_of(name) {
        cursor.advance();
        return Ok(value);
    }
    let cases = def.cases().iter().map(|case| case.name());
    let mut error = cursor.error(
        place,
        format!("expected {}, found {}", def.summary(), quote(name)),
    );
    if cases.len() <= MOST_CASES_LISTED {
        let quoted: Vec<String> = cases.clone().map(quote).collect();
        error = error.with_help(format!("it can be {}", one_of(&quoted)));
    }
    Err(cursor.report(suggest(error, "", name, cases)))
}

impl<'c> Parser<'c> for DataReader<'_, 'c> {
    #[inline]
    fn context(&self) -> &'c Context {
        self.context
    }

    #[inline]
    fn peek(&mut self) -> Token {
        match self.cursor.next.kind {
            Kind::Value => Token::Value,
            Kind::Block => Token::Block,
            Kind::Symbol => Token::Symbol,
            Kind::TypeName => Token::TypeName,
            Kind::AttrName => Token::AttrName,
            Kind::Identifier | Kind::TypeKeyword => Token::Keyword,
            Kind::String => Token::String,
            Kind::Integer | Kind::Float => Token::Number,
            Kind::Punctuation if self.cursor.sees("-") => Token::Number,
            Kind::Punctuation | Kind::BrokenString | Kind::Stray => Token::Punctuation,
            Kind::End => Token::End,
        }
    }

    #[inline]
    fn next_span(&mut self) -> Span {
        self.cursor.next.span
    }

    #[inline]
    fn span_from(&self, start: Span) -> Span {
        self.cursor.span_from(start)
    }

    #[inline]
    fn at(&mut self, token: &str) -> bool {
        self.cursor.at(token)
    }

    #[inline]
    fn eat(&mut self, token: &str) -> bool {
        self.cursor.eat(token)
    }

    #[inline]
    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.cursor.expect(token)
    }

    fn expected(&mut self, what: &str) -> Failed {
        self.cursor.report_expected(what)
    }

    fn error(&mut self, span: Span, message: String) -> Failed {
        self.cursor.fail(span, message)
    }

    fn keyword(&mut self) -> Parsed<&'c str> {
        if !self.cursor.next.kind.is_word() {
            return Err(self.cursor.report_expected("a name"));
        }
        let span = self.cursor.advance();
        Ok(self.cursor.text(span))
    }

    fn integer(&mut self) -> Parsed<i128> {
        let start = self.cursor.next.span;
        let is_negative = self.cursor.sees("-");
        if is_negative {
            self.cursor.advance();
        }
        let digits = self.cursor.token(Kind::Integer, "an integer")?;
        match magnitude(self.cursor.text(digits)).and_then(|value| i128::try_from(value).ok()) {
            Some(value) => Ok(if is_negative { -value } else { value }),
            None => Err(self
                .cursor
                .fail(self.cursor.span_from(start), "this number is too large")),
        }
    }

    fn string(&mut self) -> Parsed<Text> {
        let span = self.cursor.token(Kind::String, "a string")?;
        Ok(self.cursor.name_at(span))
    }

    fn symbol(&mut self) -> Parsed<Text> {
        let span = self.cursor.token(Kind::Symbol, A_SYMBOL)?;
        Ok(self.cursor.name_at(span))
    }

    fn dimension(&mut self) -> Parsed<Option<Option<u64>>> {
        let start = self.cursor.offset();
        let rest = &self.cursor.source.text[start as usize..];
        let Some(dimension) = grammar::run(Rule::dimension, rest, start, 0) else {
            return Ok(None);
        };
        let Some(size) = dimension.children().next() else {
            return Ok(None);
        };
        let size = if size.rule() == Rule::dynamic {
            None
        } else {
            Some(build_extent(self.cursor, &size)?)
        };
        self.cursor.seek(dimension.span().end);
        Ok(Some(size))
    }

    fn enumerant(&mut self, def: &'static EnumDef) -> Parsed<u32> {
        let is_bare = self.cursor.next.kind != Kind::String;
        let mut value = read_case(self.cursor, def)?;
        while is_bare && def.is_flags() && self.cursor.eat(def.separator()) {
            value |= read_case(self.cursor, def)?;
        }
        Ok(value)
    }

    fn at_enumerant(&mut self, def: &'static EnumDef) -> bool {
        let is_next =
            self.cursor.next.kind.is_word() && def.value_of(self.cursor.next_text()).is_some();
        if !is_next {
            self.cursor.tried.push(Expected::Enumerant(def));
        }
        is_next
    }

    fn at_type(&mut self) -> bool {
        let is_next = matches!(self.cursor.next.kind, Kind::TypeKeyword | Kind::TypeName)
            || self.cursor.sees("(");
        if !is_next {
            self.cursor.tried.push(Expected::Type);
        }
        is_next
    }

    #[inline]
    fn ty(&mut self) -> Parsed<Type> {
        read_type(self)
    }

    fn attribute(&mut self) -> Parsed<Attr> {
        read_attribute(self, None)
    }

    fn attribute_of_type(&mut self, ty: Type) -> Parsed<Attr> {
        read_attribute(self, Some(ty))
    }

    fn affine_map(&mut self) -> Parsed<AffineMap> {
        read_bare_map(self)
    }

    fn as_dyn(&mut self) -> &mut dyn Parser<'c> {
        self
    }
}
