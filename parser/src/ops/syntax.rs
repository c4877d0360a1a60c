//! The reader as the formats and hooks of ops see it.

use super::OpReader;
use super::blocks::use_block;
use super::op::{read_unnamed_op, starts_next_op};
use super::regions::{add_empty_region, custom_region};
use crate::cursor::Kind;
use crate::data::read_expr_of_values;
use crate::editing::Meaning;
use crate::grammar::{A_BLOCK, A_VALUE};
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::definition::EnumDef;
use koine_ir::syntax::{AffineOperands, Argument, Failed, OpParser, Parsed, Parser, Span, Token};
use koine_ir::{Attr, BlockId, Body, Context, Location, NewOp, OpId, Text, Type, ValueId};

impl<'c> Parser<'c> for OpReader<'c> {
    #[inline]
    fn context(&self) -> &'c Context {
        self.context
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

    #[inline]
    fn peek(&mut self) -> Token {
        self.data().peek()
    }

    #[inline]
    fn next_span(&mut self) -> Span {
        self.data().next_span()
    }

    #[inline]
    fn expected(&mut self, what: &str) -> Failed {
        self.data().expected(what)
    }

    #[inline]
    fn error(&mut self, span: Span, message: String) -> Failed {
        self.data().error(span, message)
    }

    #[inline]
    fn keyword(&mut self) -> Parsed<&'c str> {
        self.data().keyword()
    }

    #[inline]
    fn integer(&mut self) -> Parsed<i128> {
        self.data().integer()
    }

    #[inline]
    fn string(&mut self) -> Parsed<Text> {
        self.data().string()
    }

    #[inline]
    fn symbol(&mut self) -> Parsed<Text> {
        self.data().symbol()
    }

    #[inline]
    fn dimension(&mut self) -> Parsed<Option<Option<u64>>> {
        self.data().dimension()
    }

    #[inline]
    fn enumerant(&mut self, def: &'static EnumDef) -> Parsed<u32> {
        self.data().enumerant(def)
    }

    #[inline]
    fn at_enumerant(&mut self, def: &'static EnumDef) -> bool {
        self.data().at_enumerant(def)
    }

    #[inline]
    fn at_type(&mut self) -> bool {
        self.data().at_type()
    }

    #[inline]
    fn ty(&mut self) -> Parsed<Type> {
        self.data().ty()
    }

    #[inline]
    fn attribute(&mut self) -> Parsed<Attr> {
        self.data().attribute()
    }

    #[inline]
    fn attribute_of_type(&mut self, ty: Type) -> Parsed<Attr> {
        self.data().attribute_of_type(ty)
    }

    fn affine_map(&mut self) -> Parsed<AffineMap> {
        self.data().affine_map()
    }

    fn as_dyn(&mut self) -> &mut dyn Parser<'c> {
        self
    }
}

impl<'c> OpParser<'c> for OpReader<'c> {
    #[inline]
    fn operand(&mut self) -> Parsed<Span> {
        self.cursor.token(Kind::Value, A_VALUE)
    }

    #[inline]
    fn at_operand(&mut self) -> bool {
        self.cursor.next.kind == Kind::Value && !starts_next_op(&mut self.cursor)
    }

    #[inline]
    fn resolve(&mut self, operand: Span, ty: Type) -> Parsed<ValueId> {
        Ok(self.scope.values.resolve(
            &mut self.cursor,
            &mut self.scope.body,
            operand,
            ty,
            &mut self.nesting.op.has_wrong_type,
        ))
    }

    fn affine_expr(&mut self, operands: &mut AffineOperands) -> Parsed<AffineExpr> {
        read_expr_of_values(&mut self.data(), operands)
    }

    fn successor(&mut self) -> Parsed<BlockId> {
        let name = self.cursor.token(Kind::Block, A_BLOCK)?;
        Ok(use_block(self, name))
    }

    fn symbol_definition(&mut self) -> Parsed<Text> {
        let span = self.cursor.next.span;
        let name = self.symbol()?;
        self.cursor.note_definition(Meaning::Symbol, span, Vec::new);
        Ok(name)
    }

    #[inline]
    fn optional_location(&mut self) -> Parsed<Option<Location>> {
        if !self.cursor.sees("loc") {
            return Ok(None);
        }
        let after = self.cursor.token_after(self.cursor.next.span.end);
        if !self.cursor.spells(after, "(") {
            self.cursor.advance();
            return Err(self.cursor.report_expected("`(`"));
        }
        let attr = self.attribute()?;
        if !self.cursor.source.has_written_locations {
            return Ok(None);
        }
        Ok(Location::from_attr(self.context, attr))
    }

    fn region(&mut self, op: &mut NewOp<'c>, arguments: &[Argument]) -> Parsed<()> {
        custom_region(self, op, arguments)
    }

    fn empty_region(&mut self, op: &mut NewOp<'c>) {
        add_empty_region(self, op);
    }

    fn generic_op(&mut self, block: BlockId) -> Parsed<OpId> {
        if self.cursor.next.kind != Kind::String {
            return Err(self
                .cursor
                .report_expected("an op in the generic form, whose name is in quotes"));
        }
        self.nesting.op.needs_context = true;
        koine_ir::limits::with_stack(|| read_unnamed_op(self, block))
    }

    fn body(&mut self) -> &mut Body {
        self.nesting.op.needs_context = true;
        &mut self.scope.body
    }
}
