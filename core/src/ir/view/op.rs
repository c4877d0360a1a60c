//! Reading an op.

use super::{Block, Op, Region, Value};
use crate::definition::{
    OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS, SYMBOL_NAME, Traits, group_range,
};
use crate::interfaces::{BranchLike, Edge};
use crate::ir::values::Source;
use crate::limits::with_stack;
use crate::{Attr, Diagnostic, Location, NamedAttr, OpName, RegionId, Text, Values};

impl<'a> Op<'a> {
    /// The interned name.
    #[inline]
    pub fn op_name(self) -> OpName {
        self.body.ops[self.id].name
    }

    /// The full name, such as `func.call`.
    #[inline]
    pub fn name(self) -> &'a str {
        self.op_name().as_str(self.context())
    }

    /// The definition, if the op is registered.
    #[inline]
    pub fn def(self) -> Option<&'a OpDef> {
        self.op_name().def(self.context())
    }

    /// Whether `def` defines this op.
    #[inline(always)]
    pub fn is(self, def: &OpDef) -> bool {
        self.op_name().may_be(def) && self.has_def(def)
    }

    #[inline(never)]
    fn has_def(self, def: &OpDef) -> bool {
        self.def() == Some(def)
    }

    /// Whether the op has all of `traits`. One that is not registered has none.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.op_name().traits().contains(traits)
    }

    /// Whether the order of the ops means nothing in a region of one block, as it may in an op that is not registered.
    pub fn holds_graphs(self) -> bool {
        self.def().is_none_or(|def| def.has(Traits::GRAPH_REGIONS))
    }

    /// Where the op came from.
    #[inline]
    pub fn location(self) -> Location {
        self.body.locations[self.id]
    }

    /// An error at this op. `message` is the rest of a sentence that starts with the op's name.
    #[cold]
    pub fn error(self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.location(), format!("`{}` {message}", self.name()))
    }

    /// An [`error`](Self::error) unless `condition` holds.
    #[inline]
    pub fn require(
        self,
        condition: bool,
        message: impl std::fmt::Display,
    ) -> Result<(), Diagnostic> {
        if condition {
            Ok(())
        } else {
            Err(self.error(message))
        }
    }

    /// All the operands.
    #[inline]
    pub fn operands(self) -> Values<'a> {
        Values::new(self.body, Source::Operands, self.body.ops[self.id].operands)
    }

    /// Operand `index`.
    ///
    /// # Panics
    /// If there is none. A verified op has every operand that its definition requires.
    #[inline]
    pub fn operand(self, index: usize) -> Value<'a> {
        self.operands()
            .get(index)
            .expect("the op has no operand at this index")
    }

    /// The operands that stand for operand `index` of the definition, which may be optional or variadic.
    #[inline]
    pub fn operand_group(self, index: usize) -> Values<'a> {
        let all = self.operands();
        match self.op_name().compiled(self.context()) {
            Some(compiled) if !compiled.has_single_operands() => {
                let groups = compiled.def.operand_defs();
                all.slice(group_range(
                    self,
                    groups,
                    OPERAND_SEGMENTS,
                    all.len(),
                    index,
                ))
            }
            _ => all.slice(index..index + 1),
        }
    }

    /// All the results.
    #[inline]
    pub fn results(self) -> Values<'a> {
        Values::new(self.body, Source::Results, self.body.ops[self.id].results)
    }

    /// Result `index`.
    ///
    /// # Panics
    /// If there is none. A verified op has every result that its definition requires.
    #[inline]
    pub fn result(self, index: usize) -> Value<'a> {
        Value::new(self.body, self.body.result(self.id, index))
    }

    /// The results that stand for result `index` of the definition, which may be optional or variadic.
    #[inline]
    pub fn result_group(self, index: usize) -> Values<'a> {
        let all = self.results();
        match self.op_name().compiled(self.context()) {
            Some(compiled) if !compiled.has_single_results() => {
                let groups = compiled.def.result_defs();
                all.slice(group_range(self, groups, RESULT_SEGMENTS, all.len(), index))
            }
            _ => all.slice(index..index + 1),
        }
    }

    /// The dictionary of the op's attributes, with its properties if it is registered.
    /// [`OpDef::is_property`] tells the two apart.
    #[inline]
    pub fn attributes(self) -> Attr {
        self.body.ops[self.id].attributes
    }

    /// The entries of [`attributes`](Self::attributes), sorted by name.
    #[inline]
    pub fn attrs(self) -> &'a [NamedAttr] {
        self.attributes()
            .as_dictionary(self.context())
            .unwrap_or(&[])
    }

    /// Those of [`attrs`](Self::attrs) that are not properties.
    #[inline]
    pub fn other_attrs(self) -> impl Iterator<Item = &'a NamedAttr> {
        let attrs = self.attrs();
        let compiled = if attrs.is_empty() {
            None
        } else {
            self.op_name().compiled(self.context())
        };
        attrs
            .iter()
            .filter(move |entry| compiled.is_none_or(|compiled| !compiled.is_property(entry.name)))
    }

    /// The property or attribute called `name`.
    #[inline]
    pub fn attr(self, name: &str) -> Option<Attr> {
        self.attributes().get(self.context(), name)
    }

    /// The `<...>` of an op that is not registered.
    pub fn opaque_properties(self) -> Option<Attr> {
        self.body.extra(self.id)?.opaque_properties
    }

    /// The name of the symbol that the op defines.
    pub fn symbol_name(self) -> Option<Text> {
        self.attr(SYMBOL_NAME)?.as_text(self.context())
    }

    /// The successors that control may go to after this op, without those that it
    /// [only mentions](OpDef::successor_operands).
    pub fn branch_targets(
        self,
    ) -> impl ExactSizeIterator<Item = Block<'a>> + DoubleEndedIterator + Clone {
        let count = self.successors().len();
        // The verifier asks for dominance before it has reached every branch, and hooks trust the definition.
        let may_mention = count > 1
            && self.def().map(OpDef::required_successors) < Some(count)
            && crate::verify::has_parts(self);
        let mut targets = count;
        if may_mention && let Some(lists) = self.successor_operands() {
            targets = lists.len().max(1);
        }
        self.successors().take(targets)
    }

    /// The blocks that the op names.
    #[inline]
    pub fn successors(
        self,
    ) -> impl ExactSizeIterator<Item = Block<'a>> + DoubleEndedIterator + Clone {
        let successors = self
            .body
            .extra(self.id)
            .map_or(&[][..], |extra| &extra.successors);
        successors
            .iter()
            .map(move |&block| Block::new(self.body, block))
    }

    /// The values that become the arguments of each successor, if the definition says which they are.
    pub fn successor_operands(self) -> Option<Vec<Values<'a>>> {
        if let Some(find) = self.def()?.successor_operands {
            return Some(find(self));
        }
        let edges = self.interface::<BranchLike>()?.edges(self);
        let passed = |edge: Edge| self.operands().slice(edge.operands);
        Some(edges.into_iter().map(passed).collect())
    }

    /// The regions.
    #[inline]
    pub fn regions(
        self,
    ) -> impl ExactSizeIterator<Item = Region<'a>> + DoubleEndedIterator + Clone {
        let mut body = self.body;
        let mut regions: &[RegionId] = &[];
        if let Some(extra) = self.body.extra(self.id) {
            regions = &extra.regions;
            if let Some(inner) = &extra.inner {
                inner.note_context(self.context());
                body = inner;
                regions = inner.roots();
            }
        }
        regions.iter().map(move |&region| Region::new(body, region))
    }

    /// Whether it surely has no regions or successors, as most ops. That is quicker to ask than either.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self.body.ops[self.id].extra.is_none()
    }

    /// Region `index`.
    ///
    /// # Panics
    /// If there is none. A verified op has every region that its definition requires.
    pub fn region(self, index: usize) -> Region<'a> {
        self.regions()
            .nth(index)
            .expect("the op has no region at this index")
    }

    /// The ops directly inside this one, in order.
    pub fn children(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.regions().flat_map(Region::blocks).flat_map(Block::ops)
    }

    /// Calls `visit` on this op and then on every op inside it, in order.
    #[inline(always)]
    pub fn walk(self, visit: &mut impl FnMut(Op<'a>)) {
        visit(self);
        if !self.is_plain() && self.regions().len() != 0 {
            with_stack(|| self.walk_inside(visit));
        }
    }

    fn walk_inside(self, visit: &mut impl FnMut(Op<'a>)) {
        if let Some(inner) = self.body.inner(self.id) {
            inner.fetch_ops();
        }
        for region in self.regions() {
            for block in region.blocks() {
                for child in block.ops() {
                    child.walk(visit);
                }
            }
        }
    }

    /// The block that the op is in.
    #[inline]
    pub fn block(self) -> Option<Block<'a>> {
        self.body.ops[self.id]
            .block
            .map(|block| Block::new(self.body, block))
    }

    /// The op around this one, unless that is isolated. [`Scope`](crate::verify::Scope) sees further.
    pub fn parent(self) -> Option<Op<'a>> {
        self.block()?.region()?.op()
    }

    /// The op before this one in its block.
    #[inline]
    pub fn previous(self) -> Option<Op<'a>> {
        self.body.ops[self.id]
            .links
            .previous
            .map(|id| Op { id, ..self })
    }

    /// The op after this one in its block.
    #[inline]
    pub fn next(self) -> Option<Op<'a>> {
        self.body.ops[self.id]
            .links
            .next
            .map(|id| Op { id, ..self })
    }
}
