//! The traits through which formats and hooks read text.

use crate::affine::{AffineExpr, AffineMap};
use crate::definition::EnumDef;
use crate::{Attr, BlockId, Body, Context, Location, NewOp, OpId, Text, Type, ValueId};

/// Reading has failed, and the parser holds the error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// What was read, unless reading failed.
pub type Parsed<T> = Result<T, Failed>;

/// A run of bytes in the text being read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
}

/// The kind of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token {
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`
    Symbol,
    /// `!name`
    TypeName,
    /// `#name`
    AttrName,
    /// A bare identifier.
    Keyword,
    /// `"text"`
    String,
    /// An integer or a float, or the minus sign before one.
    Number,
    /// Any other token.
    Punctuation,
    /// The end of the text.
    End,
}

/// An argument of a region's entry block: `%name: type {attributes} loc(...)`.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Where its name stands.
    pub name: Span,
    /// Its type.
    pub ty: Type,
    /// The location that was written after it.
    pub location: Option<Location>,
}

/// The operands that stand for the variables of affine expressions, in the order of their first use.
#[derive(Clone, Debug, Default)]
pub struct AffineOperands {
    /// Each `%name`.
    pub dimensions: Vec<Span>,
    /// Each `symbol(%name)`.
    pub symbols: Vec<Span>,
}

/// Reads tokens, types and attributes. A method that fails has already reported why.
pub trait Parser<'c> {
    /// The context that is being read into.
    fn context(&self) -> &'c Context;

    /// The kind of the next token.
    fn peek(&mut self) -> Token;

    /// Where the next token stands.
    fn next_span(&mut self) -> Span;

    /// From the start of `start` to the end of the last token that was read.
    fn span_from(&self, start: Span) -> Span;

    /// Whether the next token is this keyword or punctuation.
    fn at(&mut self, token: &str) -> bool;

    /// Reads this keyword or punctuation if it is next.
    fn eat(&mut self, token: &str) -> bool;

    /// Reports that the next token is not `what` ("a type"), nor any other that was tried there.
    fn expected(&mut self, what: &str) -> Failed;

    /// Reports an error at `span`.
    fn error(&mut self, span: Span, message: String) -> Failed;

    /// Reads a bare identifier.
    fn keyword(&mut self) -> Parsed<&'c str>;

    /// Reads an integer, which may be negative or hexadecimal.
    fn integer(&mut self) -> Parsed<i128>;

    /// Reads a string literal.
    fn string(&mut self) -> Parsed<Text>;

    /// Reads `@name` or `@"name"`.
    fn symbol(&mut self) -> Parsed<Text>;

    /// Reads `4 x` or `? x`, however it is spaced, if one is next. `?` gives `Some(None)`.
    fn dimension(&mut self) -> Parsed<Option<Option<u64>>>;

    /// Reads `* x`, however it is spaced, if that is next.
    fn unranked_dimension(&mut self) -> Parsed<bool> {
        if !self.eat("*") {
            return Ok(false);
        }
        self.expect("x")?;
        Ok(true)
    }

    /// Reads a value of `def`: a case or flags joined by `|`, either bare or in one string literal.
    fn enumerant(&mut self, def: &'static EnumDef) -> Parsed<u32>;

    /// Whether the next token is a bare case of `def`.
    fn at_enumerant(&mut self, def: &'static EnumDef) -> bool;

    /// Whether the next token starts a type.
    fn at_type(&mut self) -> bool;

    /// Reads a type.
    fn ty(&mut self) -> Parsed<Type>;

    /// Reads an attribute.
    fn attribute(&mut self) -> Parsed<Attr>;

    /// Reads an attribute without the `: type` that a number, string or `dense` would have. It gets
    /// `ty`; if that is `none`, a number is `i64` or `f64` and a string has no type.
    fn attribute_of_type(&mut self, ty: Type) -> Parsed<Attr>;

    /// Reads `(d0)[s0] -> (results)`: a map without `affine_map<>` around it.
    fn affine_map(&mut self) -> Parsed<AffineMap>;

    /// Reads this keyword or punctuation. An `x` may be the start of a word, as in `xf32`.
    #[inline]
    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    /// Reads an integer from 0 to `u32::MAX`.
    fn unsigned(&mut self) -> Parsed<u32> {
        let start = self.next_span();
        let value = self.integer()?;
        u32::try_from(value).map_err(|_| {
            self.error(
                self.span_from(start),
                format!("expected a number from 0 to {}", u32::MAX),
            )
        })
    }

    /// Reads one or more types, separated by commas.
    fn types(&mut self) -> Parsed<Vec<Type>> {
        let mut types = vec![self.ty()?];
        while self.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// Reads `(inputs) -> results`.
    fn function_type(&mut self) -> Parsed<(&'c [Type], &'c [Type])> {
        let start = self.next_span();
        let found = if self.at("(") || self.peek() == Token::TypeName {
            self.ty()?.as_function(self.context())
        } else {
            None
        };
        found.ok_or_else(|| {
            self.error(
                start,
                "expected a function type, such as `(i32, i32) -> i32`".into(),
            )
        })
    }

    /// Reads `open`, any number of items separated by commas, and `close`.
    fn list(
        &mut self,
        open: &str,
        close: &str,
        item: &mut dyn FnMut(&mut dyn Parser<'c>) -> Parsed<()>,
    ) -> Parsed<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self.as_dyn())?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
    }

    /// This parser as a trait object.
    fn as_dyn(&mut self) -> &mut dyn Parser<'c>;
}

/// Reads the parts of an op.
pub trait OpParser<'c>: Parser<'c> {
    /// Reads `%name` or `%name#1`. Once its type is known, [`resolve`](Self::resolve) gives the value.
    fn operand(&mut self) -> Parsed<Span>;

    /// Whether an operand is next. The names of the results of an op on a new line are none.
    fn at_operand(&mut self) -> bool;

    /// The value that an operand names, which must have the type `ty`. It may be defined later.
    fn resolve(&mut self, operand: Span, ty: Type) -> Parsed<ValueId>;

    /// Reads an affine expression over values, such as `%i * 2 + symbol(%n)`. Those that are new join `operands`.
    fn affine_expr(&mut self, operands: &mut AffineOperands) -> Parsed<AffineExpr>;

    /// Reads `^name`.
    fn successor(&mut self) -> Parsed<BlockId>;

    /// Reads `@name` where it defines a symbol.
    fn symbol_definition(&mut self) -> Parsed<Text>;

    /// Reads `loc(...)` if it is next.
    fn optional_location(&mut self) -> Parsed<Option<Location>>;

    /// Reads `{ ... }` as the next region of `op`. Its entry block starts with `arguments`, and is
    /// made even for `{}` if there are any, or if the op has a single block. The text of an
    /// isolated op's region may be read later, on another thread.
    fn region(&mut self, op: &mut NewOp<'c>, arguments: &[Argument]) -> Parsed<()>;

    /// Gives `op` a next region that has no blocks.
    fn empty_region(&mut self, op: &mut NewOp<'c>);

    /// Reads an op in the generic form, without its result names, onto the end of `block`.
    fn generic_op(&mut self, block: BlockId) -> Parsed<OpId>;

    /// The body that the op will be created in.
    fn body(&mut self) -> &mut Body;

    /// Reads `{name = value, ...}` into `op`, if it is next.
    #[inline]
    fn attr_dict(&mut self, op: &mut NewOp<'c>) -> Parsed<()> {
        if !self.at("{") {
            return Ok(());
        }
        let context = self.context();
        let start = self.next_span();
        let entries = self.attribute()?.as_dictionary(context).unwrap_or(&[]);
        for entry in entries {
            let name = entry.name.as_str(context);
            if op.get_attr(name).is_some() {
                return Err(self.error(self.span_from(start), format!("`{name}` is given twice")));
            }
        }
        op.attrs(entries.iter().copied());
        Ok(())
    }

    /// Reads `attributes {...}` into `op`, if it is next.
    fn attr_dict_with_keyword(&mut self, op: &mut NewOp<'c>) -> Parsed<()> {
        if !self.eat("attributes") {
            return Ok(());
        }
        if !self.at("{") {
            return self.expect("{");
        }
        self.attr_dict(op)
    }

    /// Reads any number of operands, separated by commas.
    fn operands(&mut self) -> Parsed<Vec<Span>> {
        let mut operands = Vec::new();
        let mut has_more = self.peek() == Token::Value;
        while has_more {
            operands.push(self.operand()?);
            has_more = self.eat(",");
        }
        Ok(operands)
    }

    /// Resolves each operand with its type, which must be as many.
    fn resolve_all(&mut self, operands: &[Span], types: &[Type]) -> Parsed<Vec<ValueId>> {
        if operands.len() != types.len() {
            let place = operands
                .first()
                .copied()
                .unwrap_or_else(|| self.next_span());
            return Err(self.error(
                place,
                super::op::count_mismatch(operands.len(), types.len()),
            ));
        }
        operands
            .iter()
            .zip(types)
            .map(|(&operand, &ty)| self.resolve(operand, ty))
            .collect()
    }

    /// Reads `^name` or `^name(%a, %b : types)`.
    fn successor_with_operands(&mut self) -> Parsed<(BlockId, Vec<ValueId>)> {
        let block = self.successor()?;
        if !self.eat("(") {
            return Ok((block, Vec::new()));
        }
        let operands = self.operands()?;
        let types = if operands.is_empty() {
            Vec::new()
        } else {
            self.expect(":")?;
            self.types()?
        };
        self.expect(")")?;
        Ok((block, self.resolve_all(&operands, &types)?))
    }
}
