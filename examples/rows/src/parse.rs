//! Reads source text straight into the dialect.

use crate::dialect::{Add, Call, Constant, Count, Mul, Numbers, Print, Row, Stretch, Sum, length};
use crate::lines::{Line, lines};
use koine::ir::dialects::func::Func;
use koine::ir::limits::with_stack;
use koine::ir::{Builder, Context, Diagnostic, Location, Module, Text, Type, ValueId};
use std::collections::HashMap;

type Parsed<T> = Result<T, Diagnostic>;

#[derive(Default)]
struct Names<'t> {
    /// The type that each function gives.
    functions: HashMap<&'t str, Type>,
    parameters: HashMap<&'t str, ValueId>,
}

pub(crate) fn parse(context: &Context, file: Text, first: u32, text: &str) -> Parsed<Module> {
    let mut names = Names::default();
    Module::try_build(context, Location::point(file, first, 1), |module| {
        let mut statements = Vec::new();
        for mut line in lines(file, first, text) {
            if line.eat("fn") {
                names.function(module, &mut line)?;
            } else if !line.peek().is_empty() {
                statements.push(line);
            }
        }
        Func::define(module, "main", &[], |main, _| {
            for mut line in statements {
                line.expect("print")?;
                let row = names.whole_expression(main, &mut line)?;
                Print::build(main, row);
            }
            Ok(Vec::new())
        })?;
        Ok(())
    })
}

fn name<'t>(line: &mut Line<'t>) -> Parsed<&'t str> {
    line.take("a name", |token| is_name(token).then_some(token))
}

fn is_name(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

fn row_type(context: &Context, line: &Line<'_>, length: u32) -> Parsed<Type> {
    let ty = Row { length }.try_build(context);
    ty.map_err(|why| Diagnostic::error(line.location(), why))
}

fn row_of_length(context: &Context, line: &mut Line<'_>) -> Parsed<Type> {
    let length = line.take("a length", |token| token.parse().ok())?;
    row_type(context, line, length)
}

impl<'t> Names<'t> {
    fn function(&mut self, module: &mut Builder<'_>, line: &mut Line<'t>) -> Parsed<()> {
        module.set_location(line.location());
        let function = name(line)?;
        let mut parameters = Vec::new();
        let mut inputs = Vec::new();
        line.expect("(")?;
        while inputs.is_empty() || line.eat(",") {
            parameters.push(name(line)?);
            line.expect(":")?;
            inputs.push(row_of_length(module.context(), line)?);
        }
        line.expect(")")?;
        line.expect("=")?;
        let op = Func::define(module, function, &inputs, |body, arguments| {
            self.parameters = parameters.into_iter().zip(arguments.to_vec()).collect();
            let result = self.whole_expression(body, line)?;
            self.functions.insert(function, body.value(result).ty());
            Ok(vec![result])
        })?;
        self.parameters.clear();
        let private = Text::new(module.context(), "private");
        Func::SYM_VISIBILITY_KEY.set_in(module.context(), module.body_mut(), op, Some(private));
        Ok(())
    }

    fn whole_expression(&self, builder: &mut Builder<'_>, line: &mut Line<'t>) -> Parsed<ValueId> {
        let row = self.expression(builder, line)?;
        line.take("no more", |token| token.is_empty().then_some(row))
    }

    fn expression(&self, builder: &mut Builder<'_>, line: &mut Line<'t>) -> Parsed<ValueId> {
        let lhs = with_stack(|| self.atom(builder, line))?;
        let location = line.location();
        let is_sum = line.eat("+");
        if !is_sum && !line.eat("*") {
            return Ok(lhs);
        }
        let rhs = with_stack(|| self.expression(builder, line))?;
        builder.set_location(location);
        let lhs = stretched(builder, lhs, rhs);
        let rhs = stretched(builder, rhs, lhs);
        let build = if is_sum { Add::build } else { Mul::build };
        Ok(build(builder, lhs, rhs))
    }

    fn atom(&self, builder: &mut Builder<'_>, line: &mut Line<'t>) -> Parsed<ValueId> {
        let location = line.location();
        builder.set_location(location);
        if !is_name(line.peek()) {
            let is_list = line.eat("[");
            let mut values = Vec::new();
            while values.is_empty() || (is_list && !line.eat("]")) {
                values.push(line.take("a number", |token| token.parse().ok())?);
            }
            let ty = row_type(builder.context(), line, values.len() as u32)?;
            return Ok(Constant::build(builder, ty, Numbers { values }));
        }
        let name = name(line)?;
        let unknown = || Diagnostic::error(location, format!("`{name}` is not defined"));
        if !line.eat("(") {
            return self.parameters.get(name).copied().ok_or_else(unknown);
        }
        let row = if name == "count" {
            Count::build(builder, row_of_length(builder.context(), line)?)
        } else if name == "sum" {
            let row = self.expression(builder, line)?;
            Sum::build(builder, row)
        } else {
            let ty = *self.functions.get(name).ok_or_else(unknown)?;
            let mut arguments = Vec::new();
            while arguments.is_empty() || line.eat(",") {
                arguments.push(self.expression(builder, line)?);
            }
            builder.set_location(location);
            Call::build(builder, &arguments, ty, Text::new(builder.context(), name))
        };
        line.expect(")")?;
        Ok(row)
    }
}

/// `row`, repeated to the length of `other` if it is one number. The verifier reports any other mismatch.
fn stretched(builder: &mut Builder<'_>, row: ValueId, other: ValueId) -> ValueId {
    if length(builder.value(row)) > 1 || length(builder.value(other)) == 1 {
        return row;
    }
    Stretch::build(builder, row, builder.value(other).ty())
}
