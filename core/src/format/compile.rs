//! From the text of a format to its elements.

use super::{Element, Format, Group, OptionalGroup, PropertyStyle, check, spacing};
use crate::definition::{Arity, Bare, FormatText, OpDef, PartDef, Place, TypeLink};

type Compiling<T> = Result<T, String>;

impl Format {
    /// The error says what is wrong with the format.
    pub(crate) fn compile(def: &OpDef, text: &str, links: &[TypeLink]) -> Compiling<Self> {
        let mut reader = Reader {
            def,
            text: FormatText { rest: text },
        };
        let (elements, anchor) = reader.elements()?;
        if anchor.is_some() {
            return Err("its format has a `^` outside an optional group".into());
        }
        if !reader.text.rest.is_empty() {
            return Err(reader.text.expected("an element"));
        }
        let (inferences, shown) = check::coverage(def, &elements, links)?;
        Ok(Self {
            elements: spacing::space(elements),
            inferences,
            shown,
            is_fixed: Place::values(def).all(|(_, value)| value.arity == Arity::One),
        })
    }
}

struct Reader<'t> {
    def: &'t OpDef,
    text: FormatText<'t>,
}

impl Reader<'_> {
    /// Elements up to a closing bracket, and the one among them that is marked `^`.
    fn elements(&mut self) -> Compiling<(Vec<Element>, Option<Element>)> {
        let mut elements = Vec::new();
        let mut anchor = None;
        loop {
            if self.text.is_at_close() {
                return Ok((elements, anchor));
            }
            let element = self.element()?;
            if self.text.eat("^") && anchor.replace(element.clone()).is_some() {
                return Err("its format has two `^` in one group".into());
            }
            elements.push(element);
        }
    }

    fn element(&mut self) -> Compiling<Element> {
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

    fn variable(&mut self) -> Compiling<Element> {
        let name = self.text.word();
        let part = |parts: &[PartDef]| parts.iter().position(|part| part.name == name);
        match Place::named(self.def, name) {
            Some(Place::Property(index)) => {
                let is_flag = matches!(
                    self.def.property_defs()[index].constraint.bare,
                    Bare::Everything
                ) && self.text.rest.starts_with('^');
                Ok(Element::Property(
                    index,
                    if is_flag {
                        PropertyStyle::Flag
                    } else {
                        PropertyStyle::Bare
                    },
                ))
            }
            Some(place @ Place::Operand(_)) => Ok(Element::Operands(Group::One(place))),
            Some(Place::Result(_)) => Err(format!(
                "its format has the result `${name}` outside `type(...)`"
            )),
            None => (part(self.def.region_defs()).map(Element::Region))
                .or_else(|| part(self.def.successor_defs()).map(Element::Successor))
                .ok_or_else(|| unknown(name)),
        }
    }

    fn optional_group(&mut self) -> Compiling<Element> {
        let (present, anchor) = self.elements()?;
        self.text.expect(")")?;
        let absent = if self.text.eat(":") {
            self.parenthesized(Self::elements)?.0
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

    fn directive(&mut self) -> Compiling<Element> {
        let start = self.text.rest;
        Ok(match self.text.word() {
            "attr-dict" => Element::AttrDict { has_keyword: false },
            "attr-dict-with-keyword" => Element::AttrDict { has_keyword: true },
            "operands" => Element::Operands(Group::Operands),
            "type" => Element::Types(self.parenthesized(Self::group)?),
            "functional-type" => self.parenthesized(|reader| {
                let inputs = reader.group()?;
                reader.text.expect(",")?;
                Ok(Element::FunctionalType(inputs, reader.group()?))
            })?,
            "signature-or" => Element::SignatureOr(self.parenthesized(Self::elements)?.0),
            "symbol" => {
                Element::Property(self.parenthesized(Self::property)?, PropertyStyle::Symbol)
            }
            style @ ("keyword" | "quoted") => {
                let index = self.parenthesized(Self::property)?;
                let property = &self.def.property_defs()[index];
                let def = property.constraint.enum_def();
                let def = def.ok_or_else(|| {
                    format!(
                        "its format has `{style}` around `${}`, which is no enumeration",
                        property.name
                    )
                })?;
                Element::Property(
                    index,
                    if style == "quoted" {
                        PropertyStyle::Quoted(def)
                    } else {
                        PropertyStyle::Keyword(def)
                    },
                )
            }
            "custom" => {
                self.text.expect("<")?;
                let name = self.text.word();
                let directive = self
                    .def
                    .directives
                    .iter()
                    .find(|directive| directive.name == name);
                let directive = directive.ok_or_else(|| {
                    format!("its format calls `{name}`, which is not among its directives")
                })?;
                self.text.expect(">")?;
                Element::Property(
                    self.parenthesized(Self::property)?,
                    PropertyStyle::Custom(directive),
                )
            }
            _ => {
                self.text.rest = start;
                return Err(self.text.expected("an element"));
            }
        })
    }

    fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Compiling<T>) -> Compiling<T> {
        self.text.expect("(")?;
        let value = inside(self)?;
        self.text.expect(")").map(|()| value)
    }

    fn place(&mut self) -> Compiling<Place> {
        self.text.expect("$")?;
        let name = self.text.word();
        Place::named(self.def, name).ok_or_else(|| unknown(name))
    }

    fn property(&mut self) -> Compiling<usize> {
        match self.place()? {
            Place::Property(index) => Ok(index),
            place => Err(format!(
                "its format needs a property where it has `${}`",
                place.name(self.def)
            )),
        }
    }

    fn group(&mut self) -> Compiling<Group> {
        if self.text.eat("operands") {
            return Ok(Group::Operands);
        }
        if self.text.eat("results") {
            return Ok(Group::Results);
        }
        match self.place()? {
            place @ Place::Property(_) => Err(format!(
                "its format asks for the type of the property `${}`",
                place.name(self.def)
            )),
            place => Ok(Group::One(place)),
        }
    }
}

fn unknown(name: &str) -> String {
    format!("its format has `${name}`, but it has no part of that name")
}
