//! Builds affine maps and integer sets. Expressions are kept as they are written.

use super::attributes::small_integer;
use super::{DataReader, by_grammar};
use crate::cursor::{Cursor, Kind, quote, suggest};
use crate::grammar::{Rule, Tree};
use crate::scan::{self, Piece};
use koine_ir::TooLarge;
use koine_ir::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::syntax::{AffineOperands, Parsed};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Variables<'t> {
    by_name: FxHashMap<&'t str, AffineExpr>,
    dimensions: u32,
    symbols: u32,
    /// The values so far, where those stand in place of variables that are declared.
    operands: Option<&'t mut AffineOperands>,
}

impl Variables<'_> {
    /// The next dimension or symbol, as the rule of its `list` says.
    fn add(&mut self, list: Rule) -> AffineExpr {
        if list == Rule::dimensions {
            self.dimensions += 1;
            AffineExpr::Dimension(self.dimensions - 1)
        } else {
            self.symbols += 1;
            AffineExpr::Symbol(self.symbols - 1)
        }
    }
}

/// An expression, with what it would take a walk to find out.
struct Term {
    expr: AffineExpr,
    depth: u32,
    has_dimension: bool,
}

impl Term {
    fn leaf(expr: AffineExpr) -> Self {
        Self {
            has_dimension: matches!(expr, AffineExpr::Dimension(_)),
            expr,
            depth: 1,
        }
    }

    fn negated(self) -> Self {
        let depth = self.depth + u32::from(self.expr.negation_wraps());
        Self {
            expr: self.expr.negated(),
            depth,
            ..self
        }
    }
}

pub(super) fn build_affine_map(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<AffineMap> {
    let mut variables = declare_variables(cursor, &tree.child(0))?;
    let mut results = Vec::new();
    for sum in tree.children().skip(1) {
        results.push(build_term(cursor, &sum, &mut variables)?.expr);
    }
    Ok(AffineMap {
        dimensions: variables.dimensions,
        symbols: variables.symbols,
        results: results.into(),
    })
}

pub(super) fn build_affine_set(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<IntegerSet> {
    let mut variables = declare_variables(cursor, &tree.child(0))?;
    let mut constraints = Vec::new();
    for constraint in tree.children().skip(1) {
        constraints.push(build_constraint(cursor, &constraint, &mut variables)?);
    }
    if constraints.is_empty() {
        constraints.push(AffineConstraint {
            expr: AffineExpr::Constant(0),
            is_equality: true,
        });
    }
    Ok(IntegerSet {
        dimensions: variables.dimensions,
        symbols: variables.symbols,
        constraints: constraints.into(),
    })
}

/// Reads `(d0)[s0] -> (results)`.
pub(crate) fn read_bare_map(reader: &mut DataReader<'_, '_>) -> Parsed<AffineMap> {
    let cursor = &mut *reader.cursor;
    let mut token = cursor.next;
    let mut piece = Piece {
        end: token.span.start as usize,
        depth: 0,
    };
    // Its parts are at most the dimensions, the symbols, the arrow and the results.
    for _ in 0..4 {
        piece.end = match cursor.text(token.span) {
            "(" | "[" => scan::group_end(
                cursor.source.text.as_bytes(),
                token.span.start as usize,
                &mut piece.depth,
            ),
            "->" => token.span.end as usize,
            _ => break,
        };
        token = cursor.token_after(piece.end as u32);
    }
    if piece.depth > DATA_DEPTH as usize {
        return Err(cursor.too_large(cursor.next.span, TooLarge::Depth));
    }
    by_grammar(reader, Rule::bare_map, &piece, |reader, tree| {
        build_affine_map(reader.cursor, tree)
    })
}

/// Reads `%i * 2 + symbol(%n)`.
pub(crate) fn read_expr_of_values(
    reader: &mut DataReader<'_, '_>,
    operands: &mut AffineOperands,
) -> Parsed<AffineExpr> {
    let piece = expr_piece(reader.cursor);
    if piece.depth > DATA_DEPTH as usize {
        return Err(reader
            .cursor
            .too_large(reader.cursor.next.span, TooLarge::Depth));
    }
    let mut variables = Variables {
        operands: Some(operands),
        ..Variables::default()
    };
    by_grammar(reader, Rule::sum, &piece, |reader, tree| {
        Ok(build_term(reader.cursor, tree, &mut variables)?.expr)
    })
}

/// The tokens from the next one on that an expression could be made of.
fn expr_piece(cursor: &mut Cursor<'_>) -> Piece {
    let mut token = cursor.next;
    let mut piece = Piece {
        end: token.span.start as usize,
        depth: 0,
    };
    let mut depth = 0;
    loop {
        match (token.kind, cursor.text(token.span)) {
            (Kind::Value | Kind::Identifier | Kind::Integer, _) | (_, "+" | "-" | "*") => {}
            (_, "(") => depth += 1,
            (_, ")") if depth > 0 => depth -= 1,
            _ => return piece,
        }
        piece.depth = piece.depth.max(depth);
        piece.end = token.span.end as usize;
        token = cursor.token_after(token.span.end);
    }
}

/// The variable that `%name` or `symbol(%name)` stands for. A value stays what it was at its first use.
fn variable_of_value(
    cursor: &Cursor<'_>,
    tree: &Tree<'_>,
    operands: &mut AffineOperands,
) -> AffineExpr {
    let is_symbol = tree.rule() == Rule::symbol_value;
    let value = if is_symbol {
        tree.child(0)
    } else {
        tree.clone()
    };
    let is_same = |&seen: &_| cursor.text(seen) == value.text();
    if let Some(position) = operands.dimensions.iter().position(is_same) {
        return AffineExpr::Dimension(position as u32);
    }
    if let Some(position) = operands.symbols.iter().position(is_same) {
        return AffineExpr::Symbol(position as u32);
    }
    if is_symbol {
        operands.symbols.push(value.span());
        AffineExpr::Symbol(operands.symbols.len() as u32 - 1)
    } else {
        operands.dimensions.push(value.span());
        AffineExpr::Dimension(operands.dimensions.len() as u32 - 1)
    }
}

fn declare_variables<'t>(cursor: &mut Cursor<'_>, tree: &Tree<'t>) -> Parsed<Variables<'t>> {
    let mut variables = Variables::default();
    for list in tree.children() {
        for name in list.children() {
            let variable = variables.add(list.rule());
            if variables.by_name.insert(name.text(), variable).is_some() {
                let message = format!("{} is declared twice", quote(name.text()));
                return Err(cursor.fail(name.span(), message));
            }
        }
    }
    Ok(variables)
}

fn build_constraint(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    variables: &mut Variables<'_>,
) -> Parsed<AffineConstraint> {
    let left = build_term(cursor, &tree.child(0), variables)?;
    let comparison = tree.child(1);
    let right = build_term(cursor, &tree.child(2), variables)?;
    let (larger, smaller) = if comparison.text() == "<=" {
        (right, left)
    } else {
        (left, right)
    };
    let difference = match (&larger.expr, &smaller.expr) {
        (_, AffineExpr::Constant(0)) => larger,
        (AffineExpr::Constant(0), _) => smaller.negated(),
        _ => combine(
            cursor,
            &comparison,
            AffineOperator::Add,
            larger,
            smaller.negated(),
        )?,
    };
    Ok(AffineConstraint {
        expr: difference.expr,
        is_equality: comparison.text() == "==",
    })
}

/// Builds a sum, a product, a factor, or what is inside a factor.
fn build_term(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    variables: &mut Variables<'_>,
) -> Parsed<Term> {
    match tree.rule() {
        Rule::integer => {
            let value = small_integer(cursor, tree)?;
            Ok(Term::leaf(AffineExpr::Constant(value)))
        }
        Rule::value_name | Rule::symbol_value => match &mut variables.operands {
            Some(operands) => Ok(Term::leaf(variable_of_value(cursor, tree, operands))),
            None => Err(cursor.fail(
                tree.span(),
                "a map or a set cannot use a value: declare a dimension or a symbol for it",
            )),
        },
        Rule::identifier if variables.operands.is_some() => {
            let message = format!(
                "expected a value, such as `%x`, found {}",
                quote(tree.text())
            );
            Err(cursor.fail(tree.span(), message))
        }
        Rule::identifier => {
            let name = tree.text();
            if let Some(variable) = variables.by_name.get(name) {
                return Ok(Term::leaf(variable.clone()));
            }
            let message = format!("{} is not a dimension or a symbol here", quote(name));
            let error = cursor.error(tree.span(), message);
            Err(cursor.report(suggest(error, "", name, variables.by_name.keys().copied())))
        }
        Rule::factor => {
            let signs = tree.children().len() - 1;
            let term = with_stack(|| build_term(cursor, &tree.child(signs), variables))?;
            Ok(if signs.is_multiple_of(2) {
                term
            } else {
                term.negated()
            })
        }
        _ => build_chain(cursor, tree, variables),
    }
}

fn build_chain(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    variables: &mut Variables<'_>,
) -> Parsed<Term> {
    let mut left = build_term(cursor, &tree.child(0), variables)?;
    let mut rest = tree.children().skip(1);
    while let Some(sign) = rest.next()
        && let Some(right) = rest.next()
    {
        let mut right = build_term(cursor, &right, variables)?;
        if sign.text() == "-" {
            right = right.negated();
        }
        let operator = match sign.text() {
            "+" | "-" => AffineOperator::Add,
            "*" => AffineOperator::Mul,
            "mod" => AffineOperator::Mod,
            "floordiv" => AffineOperator::FloorDiv,
            _ => AffineOperator::CeilDiv,
        };
        left = combine(cursor, &sign, operator, left, right)?;
    }
    Ok(left)
}

fn combine(
    cursor: &mut Cursor<'_>,
    sign: &Tree<'_>,
    operator: AffineOperator,
    left: Term,
    right: Term,
) -> Parsed<Term> {
    let depth = left.depth.max(right.depth) + 1;
    let mistake = match operator {
        _ if depth > DATA_DEPTH => TooLarge::Depth.to_string(),
        AffineOperator::Mul if left.has_dimension && right.has_dimension => {
            "this is not affine: both sides depend on a dimension".into()
        }
        AffineOperator::Mod | AffineOperator::FloorDiv | AffineOperator::CeilDiv
            if right.has_dimension =>
        {
            "this is not affine: the right side depends on a dimension".into()
        }
        _ => {
            let has_dimension = left.has_dimension || right.has_dimension;
            return Ok(Term {
                expr: AffineExpr::Binary(operator, Box::new([left.expr, right.expr])),
                depth,
                has_dimension,
            });
        }
    };
    Err(cursor.fail(sign.span(), mistake))
}
