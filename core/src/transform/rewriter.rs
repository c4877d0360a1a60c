//! Edits that keep uses, names and locations right.

use crate::verify::{EMPTY_SCOPE, Scope};
use crate::{
    Attr, BlockId, Body, Builder, Context, InsertPoint, Op, OpId, Text, Use, Value, ValueId,
};
use std::ops::{Deref, DerefMut};

/// Tries to rewrite one op. New ops go before it and get its location.
///
/// It returns `None` if it does not apply, and must then have changed nothing. So match first,
/// with `?`, and keep the ids that the edits need.
pub type Pattern = fn(&mut Rewriter<'_>, OpId) -> Option<()>;

/// A [`Builder`] that also replaces and erases, and remembers which ops that may have affected.
#[derive(Debug)]
pub struct Rewriter<'a> {
    builder: Builder<'a>,
    owner: Option<Op<'a>>,
    scope: &'a Scope<'a>,
    /// Ops that are worth another look, while a driver is listening.
    pub(super) touched: Option<Vec<OpId>>,
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for Rewriter<'a> {
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}

/// Reading.
impl<'a> Rewriter<'a> {
    /// A rewriter of `body` that knows nothing around it. Passes get theirs from
    /// [`for_each_function`](super::for_each_function) or [`for_each_body`](super::for_each_body).
    pub fn new(context: &'a Context, body: &'a mut Body) -> Self {
        Self {
            builder: Builder::unplaced(context, body),
            owner: None,
            scope: &EMPTY_SCOPE,
            touched: None,
        }
    }

    pub(super) fn within(owner: Op<'a>, body: &'a mut Body, scope: &'a Scope<'a>) -> Self {
        Self {
            owner: Some(owner),
            scope,
            ..Self::new(owner.context(), body)
        }
    }

    /// The function or module whose body this is. Its regions are not there: read them here.
    pub fn owner(&self) -> Option<Op<'a>> {
        self.owner
    }

    /// What stands around the body. An op found through it can be held across edits.
    pub fn scope(&self) -> &'a Scope<'a> {
        self.scope
    }

    /// The first block of the body.
    pub fn entry(&self) -> Option<BlockId> {
        self.body().block_ids(*self.body().roots().first()?).next()
    }

    /// Every op of the body as it is now, in order, each before those inside it.
    /// Ask [`is_erased`](Self::is_erased) if an edit may have removed a later one.
    pub fn ops(&self) -> Vec<OpId> {
        self.body().all_ops()
    }

    /// Whether `op` is no longer in a block.
    pub fn is_erased(&self, op: OpId) -> bool {
        self.op(op).block().is_none()
    }

    /// The operands of `op`.
    pub fn operands(&self, op: OpId) -> Vec<ValueId> {
        self.op(op).operands().ids().collect()
    }

    /// The results of `op`.
    pub fn results(&self, op: OpId) -> Vec<ValueId> {
        self.op(op).results().ids().collect()
    }
}

/// Editing.
impl Rewriter<'_> {
    /// Replaces each result of `op` by the value in its place, and erases `op`.
    ///
    /// # Panics
    /// If there is not one value for each result.
    pub fn replace(&mut self, op: OpId, values: impl IntoIterator<Item = ValueId>) {
        let results = self.results(op);
        let values = Vec::from_iter(values);
        assert_eq!(
            results.len(),
            values.len(),
            "`{}` needs one new value for each result",
            self.op(op).name()
        );
        for (old, new) in results.into_iter().zip(values) {
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Replaces `op` by the results of `new`.
    pub fn replace_with_op(&mut self, op: OpId, new: OpId) {
        self.replace(op, self.results(new));
    }

    /// Makes every use of `old` a use of `new`. If `new` has no name and was made after `old`,
    /// it stands in for it and takes its name.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        self.pass_name(old, new);
        if let Some(touched) = &mut self.touched {
            touched.extend(self.builder.body().uses(old).map(|used| used.op));
        }
        self.touch_definition(old);
        self.body_mut().replace_uses(old, new);
    }

    /// Makes the uses of `old` that `pick` accepts uses of `new`.
    pub fn replace_uses_if(
        &mut self,
        old: ValueId,
        new: ValueId,
        mut pick: impl FnMut(Op<'_>) -> bool,
    ) {
        let picked: Vec<Use> = self
            .body()
            .uses(old)
            .filter(|used| pick(self.op(used.op)))
            .collect();
        for used in picked {
            self.set_operand(used.op, used.index, new);
        }
    }

    /// Removes `op` and all that is inside it. If new ops went beside it, they go where it was.
    pub fn erase(&mut self, op: OpId) {
        if self.touched.is_some() {
            for inner in self.body().ops_inside(op) {
                self.touch_sources(inner);
            }
            self.touch_sources(op);
        }
        let view = self.op(op);
        if let Some(InsertPoint::Before(beside) | InsertPoint::After(beside)) = self.point
            && beside == op
            && let Some(block) = view.block()
        {
            self.point = Some(match view.next() {
                Some(next) => InsertPoint::Before(next.id()),
                None => InsertPoint::End(block.id()),
            });
        }
        self.body_mut().erase(op);
    }

    /// Makes operand `index` of `op` use `value`.
    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        self.touch_definition(self.op(op).operand(index).id());
        self.touch(op);
        self.body_mut().set_operand(op, index, value);
    }

    /// Sets the property or attribute `name` of `op`. `None` removes it.
    pub fn set_attr(&mut self, op: OpId, name: &str, value: impl Into<Option<Attr>>) {
        let context = self.context();
        self.touch(op);
        self.body_mut().set_attr(context, op, name, value.into());
    }

    /// Names `value`. Names need not be unique.
    pub fn set_name(&mut self, value: ValueId, name: &str) {
        let name = Text::new(self.context(), name);
        self.body_mut().set_value_name(value, Some(name));
    }

    pub(super) fn pass_name(&mut self, old: ValueId, new: ValueId) {
        if new.index() > old.index() && !self.value(new).has_name() {
            self.body_mut().copy_value_name(new, old);
        }
    }

    pub(super) fn touch(&mut self, op: OpId) {
        if let Some(touched) = &mut self.touched {
            touched.push(op);
        }
    }

    /// Touches the ops that give `op` its operands.
    pub(super) fn touch_sources(&mut self, op: OpId) {
        if let Some(touched) = &mut self.touched {
            let sources = self
                .builder
                .op(op)
                .operands()
                .filter_map(Value::defining_op);
            touched.extend(sources.map(Op::id));
        }
    }

    fn touch_definition(&mut self, value: ValueId) {
        if let Some(op) = self.value(value).defining_op() {
            self.touch(op.id());
        }
    }
}
