//! Instructions and constant expressions. Every form is gathered alike, from the parts that its rule matched.

use super::globals::named_by;
use super::{Pair, Reader, Rule, child, children, keywords};
use crate::shape::Shape;
use crate::tree::{Access, Instruction, Kind, Operand, Value};
use crate::types::{ADDRESS_SPACES, Definition, Ty};
use koine_ir::Diagnostic;
use koine_ir::Text;

impl<'t> Reader<'_, 't> {
    /// The instruction that is called `word`, and goes on with `rest`.
    pub(super) fn instruction(
        &mut self,
        word: &'t str,
        rest: &'t str,
    ) -> Result<Instruction, Diagnostic> {
        let Some((rule, kind)) = keywords::instruction(word) else {
            return Err(self
                .statement
                .error(word, format!("the instruction `{word}` is not supported")));
        };
        let pair = self.statement.matched(rule, rest, &format!("`{word}`"))?;
        let mut instruction = self.gather(kind, pair.clone())?;
        if kind == Kind::CompareExchange {
            let members = vec![instruction.operands[1].ty, Ty::Number(Shape::BOOL)];
            instruction.ty = self.define(
                &pair,
                Definition::Struct {
                    members,
                    is_packed: false,
                },
            )?;
        }
        Ok(instruction)
    }

    pub(super) fn expression(&mut self, pair: Pair<'t>) -> Result<Instruction, Diagnostic> {
        let [word] = children(pair.clone());
        let (rule, kind) = keywords::instruction(word.as_str())
            .expect("an operator is the name of an instruction");
        let expression = self.gather(kind, pair.clone())?;
        let is_whole = match (rule, expression.operands.len()) {
            (Rule::addressing, count) => count != 0,
            (Rule::cast, count) => count == 1,
            (Rule::triple, count) => count == 3,
            (_, count) => count == 2,
        };
        let has_local = expression
            .operands
            .iter()
            .any(|operand| matches!(operand.value, Value::Local(_)));
        if !is_whole || has_local {
            return Err(self.error(
                &pair,
                format!(
                    "these are not the operands of a constant `{}`",
                    word.as_str()
                ),
            ));
        }
        Ok(expression)
    }

    fn gather(&mut self, kind: Kind, pair: Pair<'t>) -> Result<Instruction, Diagnostic> {
        let mut whole = Instruction {
            kind,
            location: self.statement.location(),
            result: None,
            ty: Ty::Void,
            operands: Vec::new(),
            labels: Vec::new(),
            indices: Vec::new(),
            access: Access::PLAIN,
            decorations: None,
        };
        for part in pair.into_inner() {
            self.add_part(&mut whole, part)?;
        }
        whole.operands.shrink_to_fit();
        Ok(whole)
    }

    fn add_part(&mut self, whole: &mut Instruction, part: Pair<'t>) -> Result<(), Diagnostic> {
        let text = part.as_str();
        let statement = self.statement;
        let unknown = |what: &str| statement.error(text, format!("this {what} is not supported"));
        match part.as_rule() {
            Rule::ty => whole.ty = self.ty(part)?,
            Rule::typed => whole.operands.push(self.typed(part)?),
            Rule::argument => {
                let align = match child(&part, Rule::align) {
                    Some(align) => self.align(align)?,
                    None => 1,
                };
                let argument = self.typed(part)?;
                if argument.ty.is_pointer() && whole.access.align.is_none_or(|least| align < least)
                {
                    whole.access.align = Some(align);
                }
                whole.operands.push(argument);
            }
            Rule::local
            | Rule::global
            | Rule::number
            | Rule::literal
            | Rule::bytes
            | Rule::splat
            | Rule::parts
            | Rule::expression => {
                let ty = whole.operands.last().map_or(whole.ty, |last| last.ty);
                whole.operands.push(self.operand(part, ty)?);
            }
            Rule::callee => {
                let [callee] = children(part);
                let mut callee = self.operand(callee, Ty::Pointer(ADDRESS_SPACES[0]))?;
                if let Some(id) = named_by(&callee.value) {
                    callee.value = Value::Global(id);
                }
                whole.operands.push(callee);
            }
            Rule::described => {
                let [_, node] = children(part);
                let text = node
                    .as_str()
                    .strip_prefix("!\"")
                    .map(|text| Text::new(self.context, text.trim_end_matches('"')));
                whole.operands.push(Operand {
                    ty: Ty::Void,
                    value: Value::Metadata(text),
                });
            }
            Rule::block => whole
                .labels
                .push(self.locals.mention(self.name(&text[1..])?)),
            Rule::index => whole.indices.push(self.integer(&part)?),
            Rule::variant => {
                whole.kind =
                    keywords::variant(whole.kind, text).ok_or_else(|| unknown("operation"))?
            }
            Rule::align if whole.kind != Kind::Call => whole.access.align = Some(self.align(part)?),
            Rule::flag => {
                whole.access.is_volatile |= text == "volatile";
                whole.access.is_in_bounds |= text == "inbounds";
            }
            Rule::ordering if whole.access.order.is_some() => {
                whole.access.failure_order = Some(keywords::order(text))
            }
            Rule::ordering => whole.access.order = Some(keywords::order(text)),
            Rule::scope => {
                let [name] = children(part);
                whole.access.scope = keywords::scope(name.as_str().trim_matches('"'))
                    .ok_or_else(|| unknown("scope"))?;
            }
            Rule::space if self.pointer(Some(part.clone()))? != Ty::Pointer(ADDRESS_SPACES[0]) => {
                return Err(unknown("address space"));
            }
            Rule::attachment if text.starts_with("!spirv.Decorations") => {
                whole.decorations = Some(Box::new(self.attachment(part)?.node));
            }
            _ => {}
        }
        Ok(())
    }
}
