//! Reads an op by its format.

use super::found::Found;
use super::inference::Inference;
use super::{Argument, Element, Group, OpFormat, PropertyStyle, property};
use crate::definition::{
    Arity, Compiled, Derivation, Directive, Hooks, Inputs, OpDef, ReadPart, TypedPart, ValueDef,
};
use crate::syntax::{self, OpParser, Parsed, Span, Token};
use crate::{Attr, NamedAttr, NewOp, Type, ValueId};
use smallvec::SmallVec;

impl OpFormat {
    pub(crate) fn parse<'c>(
        &self,
        compiled: &Compiled,
        parser: &mut impl OpParser<'c>,
        op: &mut NewOp<'c>,
        name: Span,
    ) -> Parsed<()> {
        let def = &compiled.def;
        let mut parsing = Parsing {
            compiled,
            def,
            plain_strings: &self.plain_strings,
            parser,
            op,
            name,
            operands: Found::new(def),
            types: Found::new(def),
            region_parts: SmallVec::new(),
            has_signature: false,
        };
        parsing.elements(&self.elements)?;
        if !parsing.has_signature {
            for inferred in &self.inferences {
                parsing.infer(inferred.part, inferred.inference)?;
            }
        }
        parsing.add_operands()?;
        if !parsing.region_parts.is_sorted() {
            parsing.sort_regions();
        }
        if self.infers_results {
            return parsing.add_inferred_results();
        }
        parsing.add_results();
        Ok(())
    }
}

/// How many of `total` values each of `defs` takes, if at most one of those is not single.
fn sizes(defs: &[ValueDef], total: usize) -> impl Iterator<Item = usize> {
    defs.iter().map(move |def| {
        if def.arity == Arity::One {
            1
        } else {
            (total + 1).saturating_sub(defs.len())
        }
    })
}

struct Parsing<'a, 'c, P> {
    compiled: &'a Compiled,
    def: &'a OpDef,
    plain_strings: &'a [usize],
    parser: &'a mut P,
    op: &'a mut NewOp<'c>,
    name: Span,
    operands: Found<Span>,
    types: Found<Type>,
    /// For each region of the op so far, the region of the definition that it stands for.
    region_parts: SmallVec<[usize; 2]>,
    has_signature: bool,
}

impl<'c, P: OpParser<'c>> Parsing<'_, 'c, P> {
    fn elements(&mut self, elements: &[Element]) -> Parsed<()> {
        for element in elements {
            match *element {
                Element::Space | Element::Glue | Element::Newline => {}
                Element::Token(ref token) => self.parser.expect(token)?,
                Element::Operands(group) => self.read_operands(group)?,
                Element::Types(group) => self.read_types(group)?,
                Element::FunctionalType(inputs, results) => {
                    self.read_function_type(inputs, results)?
                }
                Element::Property(index, style) => self.read_property(index, style)?,
                Element::AttrDict { has_keyword: false } => self.parser.attr_dict(self.op)?,
                Element::AttrDict { has_keyword: true } => {
                    self.parser.attr_dict_with_keyword(self.op)?
                }
                Element::Region(index) => {
                    self.repeat(self.def.region_defs()[index].arity, element, |this| {
                        this.parser.region(this.op, &[])
                    })?;
                    self.note_regions(index);
                }
                Element::PropDict => self.read_prop_dict()?,
                Element::Clauses(ref clauses) => self.read_clauses(clauses)?,
                Element::Custom(directive, ref arguments) => {
                    self.read_custom(directive, arguments)?
                }
                Element::Successor(index) => {
                    self.repeat(self.def.successor_defs()[index].arity, element, |this| {
                        this.op.successor(this.parser.successor()?);
                        Ok(())
                    })?
                }
                Element::SignatureOr(_) if self.parser.at("(") => {
                    self.has_signature = true;
                    self.read_function_type(Group::Operands, Group::Results)?;
                }
                Element::SignatureOr(ref inside) => self.elements(inside)?,
                Element::Optional(ref group)
                    if group.first().is_some_and(|first| self.is_next(first)) =>
                {
                    self.elements(&group.present)?
                }
                Element::Optional(ref group) => {
                    self.skip_regions(&group.present);
                    self.elements(&group.absent)?;
                }
            }
        }
        Ok(())
    }

    fn is_next(&mut self, element: &Element) -> bool {
        let parser = &mut *self.parser;
        match *element {
            Element::Token(ref token) => parser.at(token),
            Element::Operands(_) => parser.at_operand(),
            Element::Types(_) => parser.at_type(),
            Element::Custom(..) => true,
            Element::Region(_) => parser.at("{"),
            Element::Successor(_) => parser.peek() == Token::Block,
            Element::Property(index, style) => {
                property::is_next(parser, &self.def.property_defs()[index], style)
            }
            _ => false,
        }
    }

    /// A region in an optional group that is not there is still a region of the op, with no blocks.
    fn skip_regions(&mut self, elements: &[Element]) {
        for element in elements {
            match element {
                Element::Region(index) if self.def.region_defs()[*index].arity == Arity::One => {
                    self.parser.empty_region(self.op);
                    self.note_regions(*index);
                }
                Element::Optional(group) => self.skip_regions(&group.present),
                _ => {}
            }
        }
    }

    /// Notes that the regions which have just been read stand for region `index` of the definition.
    fn note_regions(&mut self, index: usize) {
        self.region_parts.resize(self.op.regions_mut().len(), index);
    }

    /// Puts the regions in the order of the definition, from that of the text.
    fn sort_regions(&mut self) {
        let read = self.op.regions_mut().to_vec();
        let mut order: Vec<usize> = (0..self.region_parts.len()).collect();
        order.sort_by_key(|&position| self.region_parts[position]);
        for (region, position) in self.op.regions_mut().iter_mut().zip(order) {
            *region = read[position];
        }
    }

    fn read_prop_dict(&mut self) -> Parsed<()> {
        if !self.parser.eat("<") {
            return Ok(());
        }
        self.parser.attr_dict(self.op)?;
        self.parser.expect(">")
    }

    fn read_clauses(&mut self, clauses: &[Vec<Element>]) -> Parsed<()> {
        let mut unread: Vec<&[Element]> = clauses.iter().map(Vec::as_slice).collect();
        while let Some(next) = unread.iter().position(|clause| self.is_clause_next(clause)) {
            self.elements(unread.remove(next))?;
        }
        for clause in unread {
            self.skip_regions(clause);
        }
        Ok(())
    }

    fn is_clause_next(&mut self, clause: &[Element]) -> bool {
        let first = clause
            .iter()
            .find(|element| matches!(element, Element::Token(_)));
        first.is_some_and(|token| self.is_next(token))
    }

    fn read_custom(&mut self, directive: &Directive, arguments: &[Argument]) -> Parsed<()> {
        let mut parts = SmallVec::<[ReadPart; 2]>::new();
        for argument in arguments {
            parts.push(self.read_so_far(&argument.part));
        }
        match directive.hooks {
            Hooks::Property(parse, _) => parts[0].attr = parse(self.parser)?,
            Hooks::Parts(parse, _) => parse(self.parser, self.op, &mut parts)?,
        }
        for (argument, part) in arguments.iter().zip(parts) {
            if !argument.is_reference {
                self.keep(&argument.part, part)?;
            }
        }
        Ok(())
    }

    fn read_so_far(&self, element: &Element) -> ReadPart {
        let mut read = ReadPart::default();
        match *element {
            Element::Operands(Group::One(part)) => read.operands = self.operands.of(part).to_vec(),
            Element::Types(Group::One(part)) => read.types = self.types.of(part).to_vec(),
            Element::Property(index, _) => {
                read.attr = self.op.get_attr(self.def.property_defs()[index].name)
            }
            _ => {}
        }
        read
    }

    fn keep(&mut self, element: &Element, read: ReadPart) -> Parsed<()> {
        match *element {
            Element::Operands(group) => {
                let start = self.operands.items.len();
                self.operands.items.extend(read.operands);
                self.operands.close(group, start);
            }
            Element::Types(group) => self.add_types(group, &read.types)?,
            Element::Property(index, _) => {
                self.op
                    .attr(self.def.property_defs()[index].name, read.attr);
            }
            Element::Region(index) => self.note_regions(index),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn repeat(
        &mut self,
        arity: Arity,
        element: &Element,
        mut read: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        if arity == Arity::One || self.is_next(element) {
            read(self)?;
            while arity == Arity::Variadic && self.parser.eat(",") {
                read(self)?;
            }
        }
        Ok(())
    }

    fn arity(&self, group: Group) -> Arity {
        match group {
            Group::One(part) => part.arity(self.def),
            Group::Operands | Group::Results => Arity::Variadic,
        }
    }

    fn read_operands(&mut self, group: Group) -> Parsed<()> {
        let start = self.operands.items.len();
        self.repeat(self.arity(group), &Element::Operands(group), |this| {
            this.operands.items.push(this.parser.operand()?);
            Ok(())
        })?;
        self.operands.close(group, start);
        if group == Group::Operands {
            let count = self.operands.items.len() - start;
            crate::verify::check_count(self.def.operand_defs(), count, "operand")
                .map_err(|mistake| self.fail(mistake))?;
            self.operands.share(
                start,
                TypedPart::Operand,
                sizes(self.def.operand_defs(), count),
            );
        }
        Ok(())
    }

    fn read_types(&mut self, group: Group) -> Parsed<()> {
        let start = self.types.items.len();
        let has_operands = match group {
            Group::One(part) => {
                part.arity(self.def) != Arity::One && !self.operands.of(part).is_empty()
            }
            Group::Operands => !self.operands.items.is_empty(),
            Group::Results => false,
        };
        if has_operands && !self.parser.at_type() {
            return Err(self.parser.expected("a type"));
        }
        self.repeat(self.arity(group), &Element::Types(group), |this| {
            this.types.items.push(this.parser.ty()?);
            Ok(())
        })?;
        self.close_types(group, start)
    }

    fn read_function_type(&mut self, input_group: Group, result_group: Group) -> Parsed<()> {
        let (inputs, results) = self.parser.function_type()?;
        self.add_types(input_group, inputs)?;
        self.add_types(result_group, results)
    }

    #[inline]
    fn add_types(&mut self, group: Group, types: &[Type]) -> Parsed<()> {
        let start = self.types.items.len();
        self.types.items.extend_from_slice(types);
        self.close_types(group, start)
    }

    fn close_types(&mut self, group: Group, start: usize) -> Parsed<()> {
        let def = self.def;
        let count = self.types.items.len() - start;
        self.types.close(group, start);
        match group {
            Group::One(_) => {}
            Group::Operands if count != self.operands.items.len() => {
                let mistake = syntax::count_mismatch(self.operands.items.len(), count);
                return Err(self.parser.error(self.parser.span_from(self.name), mistake));
            }
            Group::Operands => {
                let found = |index| self.operands.of(TypedPart::Operand(index)).len();
                self.types.share(
                    start,
                    TypedPart::Operand,
                    (0..def.operand_defs().len()).map(found),
                );
            }
            Group::Results => {
                crate::verify::check_count(def.result_defs(), count, "result")
                    .map_err(|mistake| self.fail(mistake))?;
                self.types
                    .share(start, TypedPart::Result, sizes(def.result_defs(), count));
            }
        }
        Ok(())
    }

    fn read_property(&mut self, index: usize, style: PropertyStyle) -> Parsed<()> {
        let property = &self.def.property_defs()[index];
        let is_plain_string = matches!(style, PropertyStyle::Bare | PropertyStyle::Qualified)
            && self.plain_strings.contains(&index)
            && self.parser.peek() == Token::String;
        let value = if is_plain_string {
            let text = self.parser.string()?;
            Attr::text(self.parser.context(), text)
        } else {
            property::read(self.parser, property, style)?
        };
        let name = self.compiled.property_name(index);
        self.op.attrs([NamedAttr { name, value }]);
        Ok(())
    }

    fn infer(&mut self, part: TypedPart, inference: Inference) -> Parsed<()> {
        let context = self.parser.context();
        let ty = match inference {
            Inference::Build(build) => build(context),
            Inference::Derive(derivation, source) => self.derive(derivation, source)?,
        };
        let count = if let TypedPart::Operand(_) = part {
            self.operands.of(part).len()
        } else {
            1
        };
        let start = self.types.items.len();
        for _ in 0..count {
            self.types.items.push(ty);
        }
        self.types.close(Group::One(part), start);
        Ok(())
    }

    #[inline]
    fn derive(&mut self, derivation: Derivation, source: TypedPart) -> Parsed<Type> {
        let context = self.parser.context();
        let known = match source {
            TypedPart::Property(_) => self
                .op
                .get_attr(source.name(self.def))
                .and_then(|value| TypedPart::property_type(context, value)),
            _ => self.types.of(source).first().copied(),
        };
        if let Some(known) = known
            && let Some(derived) = derivation.apply(context, known)
        {
            return Ok(derived);
        }
        let found = match known {
            Some(ty) => format!("is `{}`", ty.display(context)),
            None => "has no type".to_owned(),
        };
        let rule = derivation.description();
        let source = source.name(self.def);
        Err(self.fail(format!("needs {rule} `{source}`, but `{source}` {found}")))
    }

    fn add_operands(&mut self) -> Parsed<()> {
        for index in 0..self.def.operand_defs().len() {
            let operands = self.operands.of(TypedPart::Operand(index));
            let types = self.types.of(TypedPart::Operand(index));
            if let (&[operand], &[ty]) = (operands, types) {
                self.op.operand(self.parser.resolve(operand, ty)?);
                continue;
            }
            if operands.len() != types.len() {
                return Err(self.parser.error(
                    self.parser.span_from(self.name),
                    syntax::count_mismatch(operands.len(), types.len()),
                ));
            }
            let mut values = SmallVec::<[ValueId; 8]>::new();
            for (&operand, &ty) in operands.iter().zip(types) {
                values.push(self.parser.resolve(operand, ty)?);
            }
            self.op.operands(values);
        }
        Ok(())
    }

    fn add_inferred_results(&mut self) -> Parsed<()> {
        let Some(infer) = self.def.infer_results else {
            return Ok(());
        };
        // A value that has an error of its own still has the type that the text gives it here.
        let mut inputs = Inputs::new(self.op.context(), self.op.entries());
        for index in 0..self.def.operand_defs().len() {
            inputs.add_operand(self.types.of(TypedPart::Operand(index)).iter().copied());
        }
        let inferred = infer(&inputs);
        drop(inputs);
        let types = inferred.map_err(|mistake| self.fail(mistake))?;
        self.op.results(types);
        Ok(())
    }

    fn add_results(&mut self) {
        for index in 0..self.def.result_defs().len() {
            self.op
                .results(self.types.of(TypedPart::Result(index)).iter().copied());
        }
    }

    fn fail(&mut self, mistake: String) -> syntax::Failed {
        self.parser
            .error(self.name, format!("`{}` {mistake}", self.def.name()))
    }
}
