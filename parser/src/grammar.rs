//! The calls into pest. Each is on a small piece of the text.

use koine_ir::limits::with_stack_of;
use koine_ir::syntax::Span;
use pest::Parser as _;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "grammar.pest"]
struct Grammar;

/// What one rule matched, placed in the whole text.
#[derive(Clone)]
pub(crate) struct Tree<'t> {
    pair: Pair<'t, Rule>,
    base: u32,
}

/// Runs `rule` on `piece`, which starts at `base` and is at most `depth` deep, in levels of one or two brackets.
pub(crate) fn run(rule: Rule, piece: &str, base: u32, depth: usize) -> Option<Tree<'_>> {
    const FOR_A_LEVEL: usize = if cfg!(debug_assertions) {
        32 << 10
    } else {
        4 << 10
    };
    let pair = with_stack_of(2 * depth * FOR_A_LEVEL, || {
        Grammar::parse(rule, piece).ok()?.next()
    })?;
    Some(Tree { pair, base })
}

impl<'t> Tree<'t> {
    pub(crate) fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// The text, without the spaces that were skipped in search of an optional last part.
    pub(crate) fn text(&self) -> &'t str {
        self.pair.as_str().trim_ascii_end()
    }

    pub(crate) fn span(&self) -> Span {
        let start = self.base + self.pair.as_span().start() as u32;
        Span {
            start,
            end: start + self.text().len() as u32,
        }
    }

    pub(crate) fn children(&self) -> impl ExactSizeIterator<Item = Self> + Clone + use<'t> {
        let base = self.base;
        self.pair
            .clone()
            .into_inner()
            .map(move |pair| Self { pair, base })
    }

    /// A child that the grammar requires.
    pub(crate) fn child(&self, index: usize) -> Self {
        self.children()
            .nth(index)
            .expect("a tree with nothing missing has every required child")
    }

    /// A child that the text may leave out.
    pub(crate) fn optional_child(&self, index: usize) -> Option<Self> {
        self.children().nth(index)
    }

    /// This tree and all inside it, in the order of the text.
    pub(crate) fn all(&self) -> impl Iterator<Item = Self> + use<'t> {
        let base = self.base;
        let inside = self.pair.clone().into_inner().flatten();
        std::iter::once(self.clone()).chain(inside.map(move |pair| Self { pair, base }))
    }

    /// What the tree stands in for, in the user's words, if it marks something as missing.
    pub(crate) fn missing(&self) -> Option<&'static str> {
        Some(match self.rule() {
            Rule::no_type => A_TYPE,
            Rule::no_attribute => AN_ATTRIBUTE,
            Rule::no_value => A_VALUE,
            Rule::no_block => A_BLOCK,
            Rule::no_location => "a location",
            Rule::no_element => "a number, `true` or `false`",
            Rule::no_expression => "an affine expression",
            Rule::no_comparison => "`==`, `>=` or `<=`",
            Rule::no_integer => "an integer",
            Rule::no_name => "a name",
            Rule::no_x => "`x`",
            Rule::no_at => "`at`",
            Rule::no_offset => "`offset`",
            Rule::no_arrow => "`->`",
            Rule::no_colon => "`:`",
            Rule::no_comma => "`,`",
            Rule::no_open_round => "`(`",
            Rule::no_open_square => "`[`",
            Rule::no_open_angle => "`<`",
            Rule::no_close_round => "`)`",
            Rule::no_close_square => "`]`",
            Rule::no_close_angle => "`>`",
            Rule::no_close_curly => "`}`",
            _ => return None,
        })
    }
}

pub(crate) const A_TYPE: &str = "a type";
pub(crate) const AN_ATTRIBUTE: &str = "an attribute";
pub(crate) const A_VALUE: &str = "a value, such as `%x`";
pub(crate) const A_BLOCK: &str = "a block, such as `^next`";
pub(crate) const A_SYMBOL: &str = "a symbol, such as `@name`";
pub(crate) const AN_OP: &str = "an op";
