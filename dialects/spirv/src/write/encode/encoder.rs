//! The state in which one function or graph is encoded.

use super::flow::Flow;
use super::roles::{Role, Roles};
use super::strays::Strays;
use crate::instruction::Operand;
use crate::write::code::{Code, Word};
use crate::write::lines::Line;
use crate::write::options::WriteOptions;
use koine_ir::syntax::without_suffix;
use koine_ir::{Context, Location, Op, Text, Type, Value};
pub(crate) struct Encoder<'a> {
    pub(crate) context: &'a Context,
    pub(crate) function: Op<'a>,
    pub(crate) code: Code,
    pub(crate) flow: Flow,
    pub(crate) strays: Strays<'a>,
    pub(crate) options: WriteOptions,
    pub(crate) roles: &'a Roles<'a>,
    /// By value.
    pub(crate) ids: Vec<Option<u32>>,
    /// The line in force.
    pub(crate) line: Option<Line>,
    /// Only saves an allocation for each op.
    pub(crate) operands: Vec<Operand>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(function: Op<'a>, options: WriteOptions, roles: &'a Roles<'a>) -> Self {
        let body = function.region(0).body();
        Self {
            context: function.context(),
            function,
            code: Code::for_body(body),
            flow: Flow::new(body),
            strays: Strays::default(),
            options,
            roles,
            ids: vec![None; body.value_capacity()],
            line: None,
            operands: Vec::with_capacity(8),
        }
    }

    #[inline]
    pub(crate) fn type_word(&mut self, ty: Type, location: Location) -> Word {
        Word::Id(self.code.request_type(ty, location))
    }

    #[inline]
    pub(crate) fn role(&self, op: Op<'_>) -> Role<'a> {
        self.roles.of(op.op_name())
    }

    pub(crate) fn name_of(&self, value: Value<'_>) -> Option<Text> {
        value.name().map(|name| self.without_suffix(name))
    }

    pub(crate) fn without_suffix(&self, name: Text) -> Text {
        let whole = name.as_str(self.context);
        let base = without_suffix(whole);
        if base.len() < whole.len() {
            Text::new(self.context, base)
        } else {
            name
        }
    }
}
