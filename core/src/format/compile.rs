//! From the text of a format to its elements.

use super::{Argument, Element, Group, OpFormat, OptionalGroup, PropertyStyle, check, spacing};
use crate::definition::{
    Arity, Bare, EnumDef, FormatText, Hooks, OpDef, PartDef, TypeLink, TypedPart,
};

impl OpFormat {
    /// The error says what is wrong with the format.
    pub(crate) fn compile(def: &OpDef, text: &str, links: &[TypeLink]) -> Result<Self, String> {
        let mut reader = Reader {
            def,
            text: FormatText { rest: text },
        };
        let Sequence { elements, anchor } = reader.elements()?;
        if anchor.is_some() {
            return Err("its format has a `^` outside an optional group".into());
        }
        if !reader.text.rest.is_empty() {
            return Err(reader.text.expected("an element"));
        }
        let coverage = check::coverage(def, &elements, links)?;
        let plain_strings = plain_strings(def, &elements);
        Ok(Self {
            plain_strings,
            elements: spacing::space(elements),
            inferences: coverage.inferences,
            shown: coverage.shown,
            dict_properties: coverage.dict_properties,
            infers_results: coverage.infers_results,
            is_fixed: TypedPart::values(def).all(|(_, value)| value.arity == Arity::One),
        })
    }
}

/// The properties that can only be strings, and those that may be one and stand before a `:`.
fn plain_strings(def: &OpDef, elements: &[Element]) -> Vec<usize> {
    let mut found = Vec::new();
    for (index, property) in def.property_defs().iter().enumerate() {
        if matches!(property.constraint.bare, Bare::String) {
            found.push(index);
        }
    }
    let mut last_property = None;
    for element in elements {
        match element {
            Element::Property(index, _) => last_property = Some(*index),
            // These may print nothing.
            Element::AttrDict { .. } | Element::PropDict | Element::Space | Element::Glue => {}
            Element::Token(token) if &**token == ":" => {
                if let Some(index) = last_property.take() {
                    found.push(index);
                }
            }
            _ => last_property = None,
        }
    }
    found
}

struct Reader<'t> {
    def: &'t OpDef,
    text: FormatText<'t>,
}

/// Elements up to a closing bracket.
struct Sequence {
    elements: Vec<Element>,
    /// The one among them that is marked `^`.
    anchor: Option<Element>,
}

impl Reader<'_> {
    fn elements(&mut self) -> Result<Sequence, String> {
        let mut elements = Vec::new();
        let mut anchor = None;
        while !self.text.is_at_close() && !self.text.rest.starts_with('|') {
            let element = self.element()?;
            if self.text.eat("^") {
                if anchor.is_some() {
                    return Err("its format has two `^` in one group".into());
                }
                anchor = Some(element.clone());
            }
            elements.push(element);
        }
        Ok(Sequence { elements, anchor })
    }

    fn element(&mut self) -> Result<Element, String> {
        if let Some(token) = self.text.literal()? {
            return Ok(match token {
                "" => Element::Glue,
                " " => Element::Space,
                "\n" | "\\n" => Element::Newline,
                _ => Element::Token(token.into()),
            });
        }
        if self.text.eat("$") {
            return self.variable();
        }
        if self.text.eat("(") {
            return self.optional_group();
        }
        self.directive()
    }

    fn variable(&mut self) -> Result<Element, String> {
        let name = self.text.word();
        let part = |parts: &[PartDef]| parts.iter().position(|part| part.name == name);
        match TypedPart::named(self.def, name) {
            Some(TypedPart::Property(index)) => {
                let bare = self.def.property_defs()[index].constraint.bare;
                let style = match bare {
                    Bare::Everything if self.text.rest.starts_with('^') => PropertyStyle::Flag,
                    Bare::EnumName(def) if def.is_unbracketed => PropertyStyle::Keyword(def),
                    _ => PropertyStyle::Bare,
                };
                Ok(Element::Property(index, style))
            }
            Some(part @ TypedPart::Operand(_)) => Ok(Element::Operands(Group::One(part))),
            Some(TypedPart::Result(_)) => Err(format!(
                "its format has the result `${name}` outside `type(...)`"
            )),
            None => {
                if let Some(index) = part(self.def.region_defs()) {
                    return Ok(Element::Region(index));
                }
                match part(self.def.successor_defs()) {
                    Some(index) => Ok(Element::Successor(index)),
                    None => Err(unknown(name)),
                }
            }
        }
    }

    fn optional_group(&mut self) -> Result<Element, String> {
        let Sequence {
            elements: present,
            anchor,
        } = self.elements()?;
        self.text.expect(")")?;
        let absent = if self.text.eat(":") {
            self.parenthesized(Self::elements)?.elements
        } else {
            Vec::new()
        };
        self.text.expect("?")?;
        let anchor = anchor.ok_or("its format has an optional group with no `^`")?;
        Ok(Element::Optional(Box::new(OptionalGroup {
            anchor,
            present,
            absent,
        })))
    }

    fn directive(&mut self) -> Result<Element, String> {
        let start = self.text.rest;
        Ok(match self.text.word() {
            "attr-dict" => Element::AttrDict { has_keyword: false },
            "attr-dict-with-keyword" => Element::AttrDict { has_keyword: true },
            "prop-dict" => Element::PropDict,
            "qualified" => match self.parenthesized(Self::element)? {
                Element::Property(index, _) => Element::Property(index, PropertyStyle::Qualified),
                types @ Element::Types(_) => types,
                _ => return Err("its format needs a property or a type in `qualified`".into()),
            },
            "oilist" => Element::Clauses(self.parenthesized(Self::clauses)?),
            "operands" => Element::Operands(Group::Operands),
            "type" => Element::Types(self.parenthesized(Self::group)?),
            "functional-type" => self.parenthesized(|reader| {
                let inputs = reader.group()?;
                reader.text.expect(",")?;
                Ok(Element::FunctionalType(inputs, reader.group()?))
            })?,
            "signature-or" => Element::SignatureOr(self.parenthesized(Self::elements)?.elements),
            "symbol" => {
                Element::Property(self.parenthesized(Self::property)?, PropertyStyle::Symbol)
            }
            "keyword" => self.enumerant("keyword", PropertyStyle::Keyword)?,
            "quoted" => self.enumerant("quoted", PropertyStyle::Quoted)?,
            "custom" => self.custom()?,
            _ => {
                self.text.rest = start;
                return Err(self.text.expected("an element"));
            }
        })
    }

    /// What follows `keyword` or `quoted`.
    fn enumerant(
        &mut self,
        directive: &str,
        style: fn(&'static EnumDef) -> PropertyStyle,
    ) -> Result<Element, String> {
        let index = self.parenthesized(Self::property)?;
        let property = &self.def.property_defs()[index];
        let Some(def) = property.constraint.enum_def() else {
            return Err(format!(
                "its format has `{directive}` around `${}`, which is no enumeration",
                property.name
            ));
        };
        Ok(Element::Property(index, style(def)))
    }

    /// What follows `custom`.
    fn custom(&mut self) -> Result<Element, String> {
        self.text.expect("<")?;
        let name = self.text.word();
        let directives = self.def.directives;
        let Some(directive) = directives.iter().find(|directive| directive.name == name) else {
            return Err(format!(
                "its format calls `{name}`, which is not among its directives"
            ));
        };
        self.text.expect(">")?;
        let arguments = self.parenthesized(Self::arguments)?;
        let is_one_property = matches!(
            arguments[..],
            [Argument {
                part: Element::Property(..),
                is_reference: false
            }]
        );
        if matches!(directive.hooks, Hooks::Property(..)) && !is_one_property {
            return Err(format!("its format must pass one property to `{name}`"));
        }
        Ok(Element::Custom(directive, arguments))
    }

    fn arguments(&mut self) -> Result<Vec<Argument>, String> {
        if self.text.rest.starts_with(')') {
            return Ok(Vec::new());
        }
        let mut arguments = Vec::new();
        loop {
            let is_reference = self.text.eat("ref(");
            let part = self.element()?;
            if is_reference {
                self.text.expect(")")?;
            }
            match part {
                Element::Operands(Group::One(_))
                | Element::Types(Group::One(_))
                | Element::Property(..)
                | Element::Region(_)
                | Element::Successor(_) => arguments.push(Argument { part, is_reference }),
                _ => {
                    return Err(
                        "its format can pass only `$name` and `type($name)` to a directive".into(),
                    );
                }
            }
            if !self.text.eat(",") {
                return Ok(arguments);
            }
        }
    }

    /// What is inside `oilist(...)`.
    fn clauses(&mut self) -> Result<Vec<Vec<Element>>, String> {
        let mut clauses = Vec::new();
        loop {
            let mut clause = self.elements()?.elements;
            if !matches!(clause[..], [Element::Token(_), ..]) {
                return Err("each clause of its `oilist` must start with a token".into());
            }
            for element in &mut clause {
                if let Element::Property(index, style) = element
                    && let Bare::Everything = self.def.property_defs()[*index].constraint.bare
                {
                    *style = PropertyStyle::Flag;
                }
            }
            clauses.push(clause);
            if !self.text.eat("|") {
                return Ok(clauses);
            }
        }
    }

    fn parenthesized<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        self.text.expect("(")?;
        let value = inside(self)?;
        self.text.expect(")")?;
        Ok(value)
    }

    fn part(&mut self) -> Result<TypedPart, String> {
        self.text.expect("$")?;
        let name = self.text.word();
        TypedPart::named(self.def, name).ok_or_else(|| unknown(name))
    }

    fn property(&mut self) -> Result<usize, String> {
        match self.part()? {
            TypedPart::Property(index) => Ok(index),
            part => Err(format!(
                "its format needs a property where it has `${}`",
                part.name(self.def)
            )),
        }
    }

    fn group(&mut self) -> Result<Group, String> {
        if self.text.eat("operands") {
            return Ok(Group::Operands);
        }
        if self.text.eat("results") {
            return Ok(Group::Results);
        }
        match self.part()? {
            part @ TypedPart::Property(_) => Err(format!(
                "its format asks for the type of the property `${}`",
                part.name(self.def)
            )),
            part => Ok(Group::One(part)),
        }
    }
}

fn unknown(name: &str) -> String {
    format!("its format has `${name}`, but it has no part of that name")
}
