//! The cursor as formats and hooks see it.

use super::errors::{ShortToken, one_of};
use super::{Cursor, Expected, Kind, magnitude, quote, suggest};
use crate::editing::Meaning;
use crate::grammar::{self, A_BLOCK, A_SYMBOL, A_VALUE, Rule};
use koine_ir::definition::EnumDef;
use koine_ir::syntax::{Argument, Failed, OpParser, Parsed, Parser, Span, Token};
use koine_ir::{Attr, BlockId, Body, Context, Location, NewOp, OpId, Text, Type, ValueId};

/// An enumeration with no more cases than this has them listed in its errors.
const MOST_CASES_LISTED: usize = 12;

impl Cursor<'_> {
    /// Reads a token of `kind`, which the user knows as `what`.
    #[inline]
    pub(crate) fn token(&mut self, kind: Kind, what: &str) -> Parsed<Span> {
        if self.next.kind == kind {
            Ok(self.advance())
        } else {
            Err(self.report_expected(what))
        }
    }

    /// Reads one case, or a string of them.
    fn case(&mut self, def: &'static EnumDef) -> Parsed<u32> {
        let span = self.next.span;
        let token = self.text(self.next.span);
        let (name, place) = match self.next.kind {
            Kind::String => (
                &token[1..token.len() - 1],
                Span {
                    start: span.start + 1,
                    end: span.end - 1,
                },
            ),
            kind if kind.is_word() => (token, span),
            _ => {
                self.tried.push(Expected::Enumerant(def));
                return Err(self.report_expected(def.summary()));
            }
        };
        self.note(|record| record.words.push((span, Meaning::Enumerant(def))));
        if let Some(value) = def.value_of(name) {
            self.advance();
            return Ok(value);
        }
        let cases = def.cases().iter().map(|case| case.name());
        let mut error = self.source.error(
            place,
            format!("expected {}, found {}", def.summary(), quote(name)),
        );
        if cases.len() <= MOST_CASES_LISTED {
            error = error.with_help(format!(
                "it can be {}",
                one_of(&cases.clone().map(quote).collect::<Vec<_>>())
            ));
        }
        Err(self.report(suggest(error, "", name, cases)))
    }
}

impl<'c> Parser<'c> for Cursor<'c> {
    #[inline]
    fn context(&self) -> &'c Context {
        self.context
    }

    #[inline]
    fn peek(&mut self) -> Token {
        match self.next.kind {
            Kind::Value => Token::Value,
            Kind::Block => Token::Block,
            Kind::Symbol => Token::Symbol,
            Kind::TypeName => Token::TypeName,
            Kind::AttrName => Token::AttrName,
            Kind::Identifier | Kind::TypeKeyword => Token::Keyword,
            Kind::String => Token::String,
            Kind::Integer | Kind::Float => Token::Number,
            Kind::Punctuation if self.sees("-") => Token::Number,
            Kind::Punctuation | Kind::BrokenString | Kind::Stray => Token::Punctuation,
            Kind::End => Token::End,
        }
    }

    #[inline]
    fn next_span(&mut self) -> Span {
        self.next.span
    }

    #[inline]
    fn span_from(&self, start: Span) -> Span {
        Span {
            start: start.start,
            end: self.last_end.max(start.start),
        }
    }

    #[inline]
    fn at(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if !is_next && let Ok(token) = ShortToken::from(token) {
            self.tried.push(Expected::Token(token));
        }
        is_next
    }

    #[inline]
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.at(token);
        if is_next {
            self.advance();
        }
        is_next
    }

    #[inline]
    fn expect(&mut self, token: &str) -> Parsed<()> {
        if !self.eat(token) {
            if token != "x" || !self.text(self.next.span).starts_with('x') {
                return Err(self.report_expected(&quote(token)));
            }
            self.seek(self.next.span.start + 1);
        }
        Ok(())
    }

    fn expected(&mut self, what: &str) -> Failed {
        self.report_expected(what)
    }

    fn error(&mut self, span: Span, message: String) -> Failed {
        self.fail(span, message)
    }

    fn keyword(&mut self) -> Parsed<&'c str> {
        if !self.next.kind.is_word() {
            return Err(self.report_expected("a name"));
        }
        let span = self.advance();
        Ok(self.text(span))
    }

    fn integer(&mut self) -> Parsed<i128> {
        let start = self.next.span;
        let is_negative = self.sees("-");
        if is_negative {
            self.advance();
        }
        let digits = self.token(Kind::Integer, "an integer")?;
        match magnitude(self.text(digits)).and_then(|value| i128::try_from(value).ok()) {
            Some(value) => Ok(if is_negative { -value } else { value }),
            None => Err(self.fail(self.span_from(start), "this number is too large")),
        }
    }

    fn string(&mut self) -> Parsed<Text> {
        self.token(Kind::String, "a string")
            .map(|span| self.name_at(span))
    }

    fn symbol(&mut self) -> Parsed<Text> {
        self.token(Kind::Symbol, A_SYMBOL)
            .map(|span| self.name_at(span))
    }

    fn dimension(&mut self) -> Parsed<Option<Option<u64>>> {
        let start = self.next.span.start;
        let Some(dimension) = grammar::run(
            Rule::dimension,
            &self.source.text[start as usize..],
            start,
            0,
        ) else {
            return Ok(None);
        };
        let Some(size) = dimension.children().next() else {
            return Ok(None);
        };
        let size = if size.rule() == Rule::dynamic {
            None
        } else {
            Some(self.extent(&size)?)
        };
        self.seek(dimension.span().end);
        Ok(Some(size))
    }

    fn enumerant(&mut self, def: &'static EnumDef) -> Parsed<u32> {
        let is_bare = self.next.kind != Kind::String;
        let mut value = self.case(def)?;
        while is_bare && def.is_flags() && self.eat("|") {
            value |= self.case(def)?;
        }
        Ok(value)
    }

    fn at_enumerant(&mut self, def: &'static EnumDef) -> bool {
        let is_next = self.next.kind.is_word() && def.value_of(self.text(self.next.span)).is_some();
        if !is_next {
            self.tried.push(Expected::Enumerant(def));
        }
        is_next
    }

    fn at_type(&mut self) -> bool {
        let is_next =
            matches!(self.next.kind, Kind::TypeKeyword | Kind::TypeName) || self.sees("(");
        if !is_next {
            self.tried.push(Expected::Type);
        }
        is_next
    }

    #[inline]
    fn ty(&mut self) -> Parsed<Type> {
        self.read_type()
    }

    fn attribute(&mut self) -> Parsed<Attr> {
        self.read_attribute(None)
    }

    fn attribute_of_type(&mut self, ty: Type) -> Parsed<Attr> {
        self.read_attribute(Some(ty))
    }

    fn as_dyn(&mut self) -> &mut dyn Parser<'c> {
        self
    }
}

impl<'c> OpParser<'c> for Cursor<'c> {
    #[inline]
    fn operand(&mut self) -> Parsed<Span> {
        self.token(Kind::Value, A_VALUE)
    }

    #[inline]
    fn resolve(&mut self, operand: Span, ty: Type) -> Parsed<ValueId> {
        Ok(self.use_value(operand, ty))
    }

    fn successor(&mut self) -> Parsed<BlockId> {
        self.token(Kind::Block, A_BLOCK)
            .map(|name| self.use_block(name))
    }

    fn symbol_definition(&mut self) -> Parsed<Text> {
        let span = self.next.span;
        self.symbol()
            .inspect(|_| self.note_definition(Meaning::Symbol, span, |_| Vec::new()))
    }

    #[inline]
    fn optional_location(&mut self) -> Parsed<Option<Location>> {
        if !self.sees("loc") {
            return Ok(None);
        }
        let after = self.token_after(self.next.span.end);
        if !self.spells(after, "(") {
            self.advance();
            return Err(self.report_expected("`(`"));
        }
        self.attribute().map(|attr| {
            Location::from_attr(self.context, attr).filter(|_| self.source.has_written_locations)
        })
    }

    fn region(&mut self, op: &mut NewOp<'c>, arguments: &[Argument]) -> Parsed<()> {
        self.custom_region(op, arguments)
    }

    fn empty_region(&mut self, op: &mut NewOp<'c>) {
        self.add_empty_region(op);
    }

    fn generic_op(&mut self, block: BlockId) -> Parsed<OpId> {
        if self.next.kind != Kind::String {
            return Err(self.report_expected("an op in the generic form, whose name is in quotes"));
        }
        koine_ir::limits::with_stack(|| self.unnamed_op(block))
    }

    fn body(&mut self) -> &mut Body {
        &mut self.scope.body
    }
}
