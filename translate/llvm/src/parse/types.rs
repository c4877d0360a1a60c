//! Types. A named one is read when it is first needed, since it may be used before it is defined.

use super::statements::Statement;
use super::{Pair, Parsed, Reader, Rule, child, children};
use crate::types::{ADDRESS_SPACES, DEPTH, Definition, MOST_LANES, Shape, Ty};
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
    pub(super) fn note_type(&mut self, statement: Statement<'t>) -> Parsed {
        self.statement = statement;
        let head = statement.matched(Rule::type_name, statement.text, "type definition")?;
        let body = statement.text[head.as_span().end()..].trim_start();
        let [name] = children(head);
        match self.named_types.insert(
            self.name(&name.as_str()[1..])?,
            NamedType::Unread(statement, body),
        ) {
            Some(_) => Err(self.error(&name, format!("`{}` is defined twice", name.as_str()))),
            None => Ok(()),
        }
    }

    /// The type that `pair` spells. For that of a function, it is the result's.
    pub(super) fn ty(&mut self, pair: Pair<'t>) -> Parsed<Ty> {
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
    pub(super) fn pointer(&mut self, space: Option<Pair<'t>>) -> Parsed<Ty> {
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

    fn base_type(&mut self, pair: Pair<'t>) -> Parsed<Ty> {
        let definition = match pair.as_rule() {
            Rule::local => return self.named_type(&pair),
            Rule::pointer => return self.pointer(child(&pair, Rule::space)),
            Rule::primitive => match primitive(pair.as_str()) {
                Some(ty) => return Ok(ty),
                None => pair.as_str()[1..]
                    .parse()
                    .ok()
                    .filter(|width| (65..=128).contains(width))
                    .map(|width| Definition::WideInt { width, lanes: 1 }),
            },
            Rule::vector if child(&pair, Rule::scalable).is_some() => None,
            Rule::vector => {
                let [lanes, element] = children(pair.clone());
                let lanes = self.integer(&lanes)?;
                let element = self.ty(element)?;
                match (
                    element.shape().filter(|lane| lane.lanes == 1),
                    self.unit.types.definition(element),
                ) {
                    (Some(lane), _) if (1..=MOST_LANES).contains(&lanes) => {
                        return Ok(Ty::of_shape(lane.times(lanes)));
                    }
                    (_, Some(&Definition::WideInt { width, lanes: 1 }))
                        if Shape::LANES.contains(&lanes) =>
                    {
                        Some(Definition::WideInt { width, lanes })
                    }
                    _ => None,
                }
            }
            Rule::array => {
                let [length, element] = children(pair.clone());
                Some(Definition::Array {
                    length: self.integer(&length)?,
                    element: self.ty(element)?,
                })
            }
            Rule::handle => self.handle(pair.clone())?,
            rule => {
                let list = child(&pair, Rule::members).unwrap_or_else(|| pair.clone());
                let members = list
                    .into_inner()
                    .map(|member| self.ty(member))
                    .collect::<Parsed<_>>()?;
                Some(Definition::Struct {
                    members,
                    is_packed: rule == Rule::packed,
                })
            }
        };
        let unsupported = || Definition::Unsupported(pair.as_str().chars().take(60).collect());
        self.define(&pair, definition.unwrap_or_else(unsupported))
    }

    fn handle(&mut self, pair: Pair<'t>) -> Parsed<Option<Definition>> {
        let mut name = None;
        let mut types = Vec::new();
        let mut numbers = Vec::new();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::string => name = part.as_str().trim_matches('"').strip_prefix("spirv."),
                Rule::integer => numbers.push(self.integer(&part)?),
                _ => types.push(self.ty(part)?),
            }
        }
        Ok(name.map(|name| Definition::Handle {
            name: name.into(),
            types,
            numbers,
        }))
    }

    pub(super) fn define(&mut self, pair: &Pair<'t>, definition: Definition) -> Parsed<Ty> {
        self.unit
            .types
            .define(definition)
            .map_err(|message| self.error(pair, message))
    }

    fn named_type(&mut self, pair: &Pair<'t>) -> Parsed<Ty> {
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

fn primitive(word: &str) -> Option<Ty> {
    Some(Ty::Number(match word {
        "void" => return Some(Ty::Void),
        "half" => Shape::HALF,
        "float" => Shape::float(32),
        "double" => Shape::float(64),
        _ => Shape::int(
            word.strip_prefix('i')?
                .parse()
                .ok()
                .filter(|width| (1..=64).contains(width))?,
        ),
    }))
}
