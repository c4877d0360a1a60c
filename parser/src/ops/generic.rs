//! The generic form: `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use crate::cursor::{Cursor, quote};
use crate::grammar::Rule;
use crate::scan::Piece;
use koine_ir::syntax::{Parsed, Parser, Span};
use koine_ir::{NewOp, closest_name};
use smallvec::SmallVec;

impl<'c> Cursor<'c> {
    pub(super) fn generic_form(&mut self, op: &mut NewOp<'c>) -> Parsed<()> {
        let mut operands = SmallVec::<[Span; 4]>::new();
        self.by_grammar(
            Rule::generic_head,
            &Piece {
                end: self.source.text.len(),
                depth: 0,
            },
            |cursor, head| {
                for part in head.children().skip(1) {
                    match part.rule() {
                        Rule::value_name => operands.push(part.span()),
                        _ => {
                            op.successor(cursor.use_block(part.span()));
                        }
                    }
                }
                Ok(())
            },
        )?;
        if self.sees("<") {
            self.properties(op)?;
        }
        if self.sees("(") {
            self.advance();
            self.generic_region(op)?;
            while self.eat(",") {
                self.generic_region(op)?;
            }
            self.expect(")")?;
        }
        if self.sees("{") {
            op.attrs(
                self.attribute()?
                    .as_dictionary(self.context)
                    .unwrap_or(&[])
                    .iter()
                    .copied(),
            );
        }
        self.expect(":")?;
        let start = self.next.span;
        let (inputs, results) = self.function_type()?;
        if inputs.len() != operands.len() {
            return Err(self.fail(
                self.span_from(start),
                koine_ir::syntax::count_mismatch(operands.len(), inputs.len()),
            ));
        }
        op.operands(
            operands
                .iter()
                .zip(inputs)
                .map(|(&name, &ty)| self.use_value(name, ty)),
        );
        op.results(results.iter().copied());
        Ok(())
    }

    fn properties(&mut self, op: &mut NewOp<'c>) -> Parsed<()> {
        self.advance();
        let context = self.context;
        let start = self.next.span;
        let properties = self.attribute()?;
        let span = self.span_from(start);
        self.expect(">")?;
        let Some(def) = op.name().def(context) else {
            op.opaque_properties(properties);
            return Ok(());
        };
        let entries = properties.as_dictionary(context);
        let entries = entries.ok_or_else(|| {
            self.fail(
                span,
                format!("the properties of `{}` are a dictionary", def.name()),
            )
        })?;
        if let Some(name) = entries
            .iter()
            .map(|entry| entry.name.as_str(context))
            .find(|name| !def.is_property(name))
        {
            let help = match closest_name(
                name,
                def.property_defs().iter().map(|property| property.name()),
            ) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "other attributes go in `{...}`, after any regions".into(),
            };
            self.report(
                self.source
                    .error(
                        span,
                        format!("`{}` has no property {}", def.name(), quote(name)),
                    )
                    .with_help(help),
            );
        }
        op.attrs(entries.iter().copied());
        Ok(())
    }
}
