//! Types. A named one is read when it is first needed, since it may be used before it is defined.

use super::statements::Statement;
use super::{Pair, Reader, Rule, child, children};
use crate::shape::Shape;
use crate::types::{ADDRESS_SPACES, DEPTH, Definition, MOST_LANES, Ty};
use koine_ir::Diagnostic;
use koine_ir::limits::with_stack;

#[derive(Clone, Copy)]
pub(super) enum NamedType<'t> {
    /// Its statement, and the part of that after `type`.
    Unread(Statement<'t>, &'t str),
    Begun,
    Read(Ty),
}

impl<'t> Reader<'_, 't> {
    /// Takes note of `%name = type ...`.
    pub(super) fn note_type(&mut self, statement: Statement<'t>) -> Result<(), Diagnostic> {
        self.statement = statement;
        let head = statement.matched(Rule::type_name, statement.text, "type definition")?;
        let body = statement.text[head.as_span().end()..].trim_start();
        let [name] = children(head);
        let key = self.name(&name.as_str()[1..])?;
        let earlier = self
            .named_types
            .insert(key, NamedType::Unread(statement, body));
        if earlier.is_some() {
            return Err(self.error(&name, format!("`{}` is defined twice", name.as_str())));
        }
        Ok(())
    }

    /// The type that `pair` spells. For that of a function, it is the result's.
    pub(super) fn ty(&mut self, pair: Pair<'t>) -> Result<Ty, Diagnostic> {
        if let Some(star) = pair
            .clone()
            .into_inner()
            .rfind(|suffix| suffix.as_rule() == Rule::star)
        {
            return self.pointer(child(&star, Rule::space));
        }
        if self.type_depth > 2 * DEPTH {
            return Err(self.error(&pair, format!("types nest more than {DEPTH} deep here")));
        }
        let [base] = children(pair);
        self.type_depth += 1;
        let ty = with_stack(|| self.base_type(base));
        self.type_depth -= 1;
        ty
    }

    /// A pointer into `addrspace(N)`, or else into address space 0.
    pub(super) fn pointer(&mut self, space: Option<Pair<'t>>) -> Result<Ty, Diagnostic> {
        let Some([number]) = space.map(children) else {
            return Ok(Ty::Pointer(ADDRESS_SPACES[0]));
        };
        match ADDRESS_SPACES.get(self.integer(&number)? as usize) {
            Some(&class) => Ok(Ty::Pointer(class)),
            None => self.define(
                &number,
                Definition::Unsupported(format!("ptr addrspace({})", number.as_str())),
            ),
        }
    }

    fn base_type(&mut self, pair: Pair<'t>) -> Result<Ty, Diagnostic> {
        match pair.as_rule() {
            Rule::local => self.named_type(&pair),
            Rule::pointer => self.pointer(child(&pair, Rule::space)),
            Rule::primitive => self.primitive(&pair),
            Rule::vector => self.vector(&pair),
            Rule::handle => self.handle(&pair),
            Rule::array => {
                let [length, element] = children(pair.clone());
                let length = self.integer(&length)?;
                let element = self.ty(element)?;
                self.define(&pair, Definition::Array { element, length })
            }
            rule => {
                let list = child(&pair, Rule::members).unwrap_or_else(|| pair.clone());
                let mut members = Vec::new();
                for member in list.into_inner() {
                    members.push(self.ty(member)?);
                }
                self.define(
                    &pair,
                    Definition::Struct {
                        members,
                        is_packed: rule == Rule::packed,
                    },
                )
            }
        }
    }

    fn primitive(&mut self, pair: &Pair<'t>) -> Result<Ty, Diagnostic> {
        let shape = match pair.as_str() {
            "void" => return Ok(Ty::Void),
            "half" => Shape::HALF,
            "float" => Shape::float(32),
            "double" => Shape::float(64),
            word => match word.trim_start_matches('i').parse() {
                Ok(width @ 1..=64) => Shape::int(width),
                Ok(width @ 65..=128) => {
                    return self.define(pair, Definition::WideInt { width, lanes: 1 });
                }
                _ => return self.unsupported(pair),
            },
        };
        Ok(Ty::Number(shape))
    }

    fn vector(&mut self, pair: &Pair<'t>) -> Result<Ty, Diagnostic> {
        if child(pair, Rule::scalable).is_some() {
            return self.unsupported(pair);
        }
        let [lanes, element] = children(pair.clone());
        let lanes = self.integer(&lanes)?;
        let element = self.ty(element)?;
        match (element, self.unit.types.definition(element)) {
            (Ty::Number(lane), _) if lane.lanes == 1 && (1..=MOST_LANES).contains(&lanes) => {
                Ok(Ty::of_shape(lane.times(lanes)))
            }
            (_, Some(&Definition::WideInt { width, lanes: 1 }))
                if Shape::LANES.contains(&lanes) =>
            {
                self.define(pair, Definition::WideInt { width, lanes })
            }
            _ => self.unsupported(pair),
        }
    }

    /// A type that SPIR-V lacks. It is an error only where it is used.
    fn unsupported(&mut self, pair: &Pair<'t>) -> Result<Ty, Diagnostic> {
        let written = pair.as_str().chars().take(60).collect();
        self.define(pair, Definition::Unsupported(written))
    }

    fn handle(&mut self, pair: &Pair<'t>) -> Result<Ty, Diagnostic> {
        let mut name = None;
        let mut types = Vec::new();
        let mut numbers = Vec::new();
        for part in pair.clone().into_inner() {
            match part.as_rule() {
                Rule::string => name = part.as_str().trim_matches('"').strip_prefix("spirv."),
                Rule::integer => numbers.push(self.integer(&part)?),
                _ => types.push(self.ty(part)?),
            }
        }
        match name {
            Some(name) => self.define(
                pair,
                Definition::Handle {
                    name: name.into(),
                    types,
                    numbers,
                },
            ),
            None => self.unsupported(pair),
        }
    }

    pub(super) fn define(
        &mut self,
        pair: &Pair<'t>,
        definition: Definition,
    ) -> Result<Ty, Diagnostic> {
        self.unit
            .types
            .define(definition)
            .map_err(|message| self.error(pair, message))
    }

    fn named_type(&mut self, pair: &Pair<'t>) -> Result<Ty, Diagnostic> {
        let written = pair.as_str();
        let name = self.name(&pair.as_str()[1..])?;
        let (statement, body) = match self.named_types.get(&name) {
            Some(&NamedType::Read(ty)) => return Ok(ty),
            Some(&NamedType::Unread(statement, body)) => (statement, body),
            Some(NamedType::Begun) => {
                return Err(self.error(pair, format!("the type `{written}` holds itself")));
            }
            None => return Err(self.error(pair, format!("the type `{written}` is not defined"))),
        };
        self.named_types.insert(name, NamedType::Begun);
        let user = std::mem::replace(&mut self.statement, statement);
        let ty = match children(statement.matched(Rule::type_body, body, "type")?) {
            [body] if body.as_rule() == Rule::opaque => {
                self.define(&body, Definition::Unsupported(written.into()))?
            }
            [body] => self.ty(body)?,
        };
        self.statement = user;
        self.named_types.insert(name, NamedType::Read(ty));
        Ok(ty)
    }
}
