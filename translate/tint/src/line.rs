//! Parses one line with pest.

use crate::tree::{Block, Declaration, Function, Instruction, Structure, Target, Term, Token};
use grammar::{Grammar, Rule};
use koine_ir::limits::with_stack;
use koine_ir::limits::with_stack_of;
use koine_ir::{Diagnostic, Location, Text};
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::{Pair, Pairs};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "tint.pest"]
    pub(super) struct Grammar;
}

/// How deeply a type or a constant may nest.
const NESTING: usize = 256;
const STACK_FOR_EACH_LEVEL: usize = 32 << 10;

/// What is open around a line.
#[derive(Clone, Copy)]
pub(crate) enum Within {
    File,
    Structure,
    /// A function, or an instruction that has blocks.
    Owner,
    Block,
}

pub(crate) enum Line<'s> {
    Blank,
    Close,
    Structure(Structure<'s>),
    Member(Declaration<'s>),
    Function(Function<'s>),
    Block(Block<'s>),
    Instruction(Instruction<'s>),
}

/// Reads one line, and knows where that stands.
#[derive(Clone, Copy)]
pub(crate) struct LineParser {
    pub(crate) file: Text,
    pub(crate) line: u32,
}

pub(crate) fn opens_item(text: &str) -> bool {
    // Every input is asked this, and most can be told from a dump without parsing.
    if !text.starts_with(['%', '$']) && !text.contains("struct") {
        return false;
    }
    match run(Rule::in_file, text) {
        Ok(mut pairs) => pairs.next().is_some_and(|pair| pair.as_rule() != Rule::EOI),
        Err(_) => false,
    }
}

enum Failure {
    TooDeep(usize),
    Unexpected(usize),
}

fn run(rule: Rule, text: &str) -> Result<Pairs<'_, Rule>, Failure> {
    let stack = deepest_nesting(text)? * STACK_FOR_EACH_LEVEL;
    let error = match with_stack_of(stack, || Grammar::parse(rule, text)) {
        Ok(pairs) => return Ok(pairs),
        Err(error) => error,
    };
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    Err(Failure::Unexpected(offset))
}

/// How deeply brackets nest before the line's comment. pest recurses that far.
fn deepest_nesting(text: &str) -> Result<usize, Failure> {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'#' => break,
            b'<' | b'(' if depth == NESTING => return Err(Failure::TooDeep(offset)),
            b'<' | b'(' => depth += 1,
            b'>' | b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    Ok(deepest)
}

impl LineParser {
    pub(crate) fn at(self, offset: usize) -> Location {
        let column = u32::try_from(offset + 1).unwrap_or(u32::MAX);
        Location::point(self.file, self.line, column)
    }

    pub(crate) fn parse(self, within: Within, text: &str) -> Result<Line<'_>, Diagnostic> {
        let (rule, wanted) = match within {
            Within::File => (Rule::in_file, "a struct, a function or the root block"),
            Within::Structure => (
                Rule::in_structure,
                "a member such as `a:i32 @offset(0)`, or `}`",
            ),
            Within::Owner => (Rule::in_owner, "a block such as `$B1: {`, or `}`"),
            Within::Block => (
                Rule::in_block,
                "an instruction such as `%3:i32 = add %1, %2`, or `}`",
            ),
        };
        let mut pairs = run(rule, text).map_err(|failure| match failure {
            Failure::TooDeep(offset) => Diagnostic::error(
                self.at(offset),
                format!("this nests more than {NESTING} deep"),
            ),
            Failure::Unexpected(offset) => {
                Diagnostic::error(self.at(offset), format!("expected {wanted}"))
            }
        })?;
        let pair = next(&mut pairs);
        let rule = pair.as_rule();
        let mut parts = pair.into_inner();
        let parts = &mut parts;
        Ok(match rule {
            Rule::close => Line::Close,
            Rule::structure => {
                let name = self.token(&next(parts));
                Line::Structure(Structure {
                    name,
                    attributes: self.terms(parts, Rule::attributes),
                    members: Vec::new(),
                })
            }
            Rule::member => Line::Member(self.declaration(parts)),
            Rule::function => Line::Function(self.function(parts)),
            Rule::block => {
                let label = self.token(&next(parts));
                Line::Block(Block {
                    label,
                    parameters: self.declarations(parts, Rule::parameters),
                    instructions: Vec::new(),
                })
            }
            Rule::instruction => Line::Instruction(self.instruction(parts)),
            _ => Line::Blank,
        })
    }

    fn token<'s>(self, pair: &Pair<'s, Rule>) -> Token<'s> {
        Token {
            text: pair.as_str(),
            location: self.at(pair.as_span().start()),
        }
    }

    fn term<'s>(self, pair: Pair<'s, Rule>) -> Term<'s> {
        let parts = &mut pair.into_inner();
        let head = self.token(&next(parts));
        with_stack(|| Term {
            head,
            template: self.terms(parts, Rule::template),
            arguments: self.terms(parts, Rule::arguments),
        })
    }

    fn terms<'s>(self, parts: &mut Pairs<'s, Rule>, list: Rule) -> Vec<Term<'s>> {
        items(parts, list).map(|pair| self.term(pair)).collect()
    }

    fn declaration<'s>(self, parts: &mut Pairs<'s, Rule>) -> Declaration<'s> {
        Declaration {
            name: self.token(&next(parts)),
            ty: self.term(next(parts)),
            attributes: self.terms(parts, Rule::attributes),
        }
    }

    fn declarations<'s>(self, parts: &mut Pairs<'s, Rule>, list: Rule) -> Vec<Declaration<'s>> {
        items(parts, list)
            .map(|pair| self.declaration(&mut pair.into_inner()))
            .collect()
    }

    fn function<'s>(self, parts: &mut Pairs<'s, Rule>) -> Function<'s> {
        let name = self.token(&next(parts));
        let attributes = self.terms(parts, Rule::attributes);
        let parameters = self.declarations(parts, Rule::parameters);
        let result = Declaration {
            name,
            ty: self.term(next(parts)),
            attributes: self.terms(parts, Rule::attributes),
        };
        Function {
            result,
            attributes,
            parameters,
            body: None,
        }
    }

    fn passed_list<'s>(self, pair: Pair<'s, Rule>) -> Term<'s> {
        let mut parts = pair.into_inner();
        let head = self.token(&next(&mut parts));
        let arguments = parts.map(|pair| self.term(pair)).collect();
        Term {
            head,
            template: Vec::new(),
            arguments,
        }
    }

    fn target<'s>(self, pair: Pair<'s, Rule>) -> Target<'s> {
        let parts = &mut pair.into_inner();
        let role = self.token(&next(parts));
        let mut selectors = Vec::new();
        while let Some(pair) = take(parts, Rule::term) {
            selectors.push(self.term(pair));
        }
        let label = self.token(&next(parts));
        Target {
            role,
            selectors,
            label,
        }
    }

    fn instruction<'s>(self, parts: &mut Pairs<'s, Rule>) -> Instruction<'s> {
        let results = self.declarations(parts, Rule::results);
        let name = self.token(&next(parts));
        // The template of `bitcast<T>` only repeats the result's type.
        take(parts, Rule::template);
        let operands = self.terms(parts, Rule::operands);
        let attributes = self.terms(parts, Rule::attributes);
        let mut passed = Vec::new();
        while let Some(pair) = take(parts, Rule::passed) {
            passed.push(self.passed_list(pair));
        }
        let targets = items(parts, Rule::targets).map(|pair| self.target(pair));
        Instruction {
            results,
            name,
            operands,
            attributes,
            passed,
            targets: targets.collect(),
            blocks: Vec::new(),
        }
    }
}

fn next<'s>(parts: &mut Pairs<'s, Rule>) -> Pair<'s, Rule> {
    parts.next().expect("the grammar requires this part")
}

fn take<'s>(parts: &mut Pairs<'s, Rule>, rule: Rule) -> Option<Pair<'s, Rule>> {
    if parts.peek()?.as_rule() == rule {
        parts.next()
    } else {
        None
    }
}

/// What is inside the next part, if that is a `list`.
fn items<'s>(
    parts: &mut Pairs<'s, Rule>,
    list: Rule,
) -> impl Iterator<Item = Pair<'s, Rule>> + use<'s> {
    take(parts, list).into_iter().flat_map(Pair::into_inner)
}
