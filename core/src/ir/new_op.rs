//! The parts of an op, gathered before it is created.

use super::body::Extra;
use super::{BlockId, Body, InsertPoint, OpId, RegionId, ValueId};
use crate::definition::{
    Arity, Compiled, Inputs, OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS, Traits, TypedPart,
};
use crate::{Attr, Context, Location, NamedAttr, OpName, Type};
use smallvec::SmallVec;

/// An op under construction.
///
/// ```
/// # use koine_ir::{*, definition::Registry, dialects::func};
/// # let context = Context::new(&Registry::new());
/// # let mut body = Body::new();
/// # let region = body.add_root();
/// # let block = body.add_block(region);
/// let value = body.add_argument(block, Type::F32, Location::Unknown);
/// NewOp::new(&context, func::Return::DEF, Location::Unknown).operand(value).append(&mut body, block);
/// assert_eq!(body.uses(value).count(), 1);
/// ```
#[derive(Debug)]
pub struct NewOp<'c> {
    context: &'c Context,
    name: OpName,
    location: Location,
    operands: Groups<ValueId>,
    results: Groups<Type>,
    attributes: SmallVec<[NamedAttr; 4]>,
    extra: Option<Box<Extra>>,
}

/// Operands or result types, and how many each call added.
#[derive(Debug)]
struct Groups<T> {
    items: SmallVec<[T; 4]>,
    sizes: SmallVec<[u32; 4]>,
}

impl<T> Groups<T> {
    fn new() -> Self {
        Self {
            items: SmallVec::new(),
            sizes: SmallVec::new(),
        }
    }

    #[inline]
    fn add(&mut self, items: impl IntoIterator<Item = T>) {
        let before = self.items.len();
        for item in items {
            self.items.push(item);
        }
        self.sizes.push((self.items.len() - before) as u32);
    }
}

impl<'c> NewOp<'c> {
    /// Starts an op of a registered definition.
    pub fn new(context: &'c Context, def: &OpDef, location: Location) -> Self {
        Self::named(context, OpName::of(context, def), location)
    }

    /// Starts an op of any name.
    #[inline]
    pub fn named(context: &'c Context, name: OpName, location: Location) -> Self {
        let operands = Groups::new();
        let results = Groups::new();
        Self {
            context,
            name,
            location,
            operands,
            results,
            attributes: SmallVec::new(),
            extra: None,
        }
    }

    /// The context that the op's types and attributes are in.
    pub fn context(&self) -> &'c Context {
        self.context
    }

    /// The op's name.
    pub fn name(&self) -> OpName {
        self.name
    }

    /// The op's location.
    pub fn location(&self) -> Location {
        self.location
    }

    /// Changes the location.
    pub fn at(&mut self, location: Location) -> &mut Self {
        self.location = location;
        self
    }

    /// Adds the next operand of the definition.
    #[inline]
    pub fn operand(&mut self, value: ValueId) -> &mut Self {
        self.operands.items.push(value);
        self.operands.sizes.push(1);
        self
    }

    /// Adds operands. If the definition has several that are optional or variadic, give each
    /// operand of the definition its own call, and `operandSegmentSizes` is worked out.
    #[inline]
    pub fn operands(&mut self, values: impl IntoIterator<Item = ValueId>) -> &mut Self {
        self.operands.add(values);
        self
    }

    /// Adds the next result of the definition.
    #[inline]
    pub fn result(&mut self, ty: Type) -> &mut Self {
        self.results([ty])
    }

    /// Adds results, in the way of [`operands`](Self::operands).
    #[inline]
    pub fn results(&mut self, types: impl IntoIterator<Item = Type>) -> &mut Self {
        self.results.add(types);
        self
    }

    /// Sets a property, or another attribute. `None` sets nothing.
    #[inline]
    pub fn attr(&mut self, name: &str, value: impl Into<Option<Attr>>) -> &mut Self {
        if let Some(value) = value.into() {
            self.attributes
                .push(NamedAttr::new(self.context, name, value));
        }
        self
    }

    /// Sets several properties or attributes.
    #[inline]
    pub fn attrs(&mut self, entries: impl IntoIterator<Item = NamedAttr>) -> &mut Self {
        for entry in entries {
            self.attributes.push(entry);
        }
        self
    }

    /// The value that `name` has been set to.
    pub fn get_attr(&self, name: &str) -> Option<Attr> {
        let entry = self
            .attributes
            .iter()
            .rfind(|entry| entry.name.as_str(self.context) == name);
        entry.map(|entry| entry.value)
    }

    /// Sets the `<...>` of an op that is not registered.
    pub fn opaque_properties(&mut self, properties: Attr) -> &mut Self {
        self.extra.get_or_insert_default().opaque_properties = Some(properties);
        self
    }

    /// Adds a successor.
    pub fn successor(&mut self, block: BlockId) -> &mut Self {
        self.extra.get_or_insert_default().successors.push(block);
        self
    }

    /// Adds successors.
    pub fn successors(&mut self, blocks: impl IntoIterator<Item = BlockId>) -> &mut Self {
        for block in blocks {
            self.successor(block);
        }
        self
    }

    /// Adds a region that no op has, to an op that is not isolated.
    pub fn region(&mut self, region: RegionId) -> &mut Self {
        self.extra.get_or_insert_default().regions.push(region);
        self
    }

    /// The attributes that have been set.
    pub(crate) fn entries(&self) -> &[NamedAttr] {
        &self.attributes
    }

    /// The region that was added last.
    pub fn last_region(&self) -> Option<RegionId> {
        self.extra.as_ref()?.regions.last().copied()
    }

    /// The regions that have been added.
    pub(crate) fn regions_mut(&mut self) -> &mut [RegionId] {
        match &mut self.extra {
            Some(extra) => &mut extra.regions,
            None => &mut [],
        }
    }

    /// What result types are inferred from. Each operand of the definition must have had a call of its own.
    pub(crate) fn inputs(&self, body: &Body) -> Inputs<'_> {
        let mut inputs = Inputs::new(self.context, &self.attributes);
        let mut operands = self.operands.items.iter();
        for &size in &self.operands.sizes {
            let group = operands.by_ref().take(size as usize);
            inputs.add_operand(group.map(|&operand| body.value_type(operand)));
        }
        inputs
    }

    /// Gives an isolated op the body whose [roots](Body::roots) are its regions.
    pub fn inner(&mut self, body: Body) -> &mut Self {
        self.extra.get_or_insert_default().inner = Some(Box::new(body));
        self
    }

    /// Whether the op's regions belong in a body of its own.
    pub fn is_isolated(&self) -> bool {
        self.name.traits().contains(Traits::ISOLATED)
    }

    /// The dictionary that the op gets: what has been set, with any defaults and segment sizes.
    #[inline]
    pub fn attributes(&mut self) -> Attr {
        let Some(compiled) = self.name.compiled(self.context) else {
            return self.dictionary();
        };
        if !compiled.has_implied_properties {
            return self.dictionary();
        }
        let has_segments = compiled.segments_operands || compiled.segments_results;
        let has_only_defaults = self.attributes.is_empty() && !has_segments;
        let mut complete = || {
            self.add_implied_properties(compiled);
            self.dictionary()
        };
        if has_only_defaults {
            *compiled.default_attributes.get_or_init(complete)
        } else {
            complete()
        }
    }

    #[inline]
    fn dictionary(&self) -> Attr {
        match *self.attributes {
            [] => Attr::EMPTY_DICTIONARY,
            ref entries => Attr::dictionary(self.context, entries.iter().copied()),
        }
    }

    /// Creates the op, in no block. Its successors and regions move out of `self`.
    pub fn create(&mut self, body: &mut Body) -> OpId {
        let attributes = self.attributes();
        let op = body.create_op(
            self.name,
            self.location,
            &self.operands.items,
            &self.results.items,
            attributes,
        );
        if let Some(extra) = self.extra.take() {
            for &region in extra.regions.iter() {
                body.regions[region].op = Some(op);
            }
            body.ops[op].extra = Some(body.extras.push(*extra));
        }
        op
    }

    /// Creates the op at `point`.
    #[inline]
    pub fn insert(&mut self, body: &mut Body, point: InsertPoint) -> OpId {
        let op = self.create(body);
        body.insert(op, point);
        op
    }

    /// Creates the op at the end of `block`.
    #[inline]
    pub fn append(&mut self, body: &mut Body, block: BlockId) -> OpId {
        self.insert(body, InsertPoint::End(block))
    }

    /// The type that `def` gives result `index`. Each operand must have had a call of its own, and
    /// `given` has the result types that are known.
    pub(crate) fn implied_result_type(
        &self,
        body: &Body,
        def: &OpDef,
        index: usize,
        given: &[Option<&[Type]>],
    ) -> Option<Type> {
        let result = &def.result_defs()[index];
        let Some((derivation, source)) = result.derivation else {
            let build = result.constraint.builder()?;
            return Some(build(self.context));
        };
        let source = match TypedPart::named(def, source)? {
            TypedPart::Operand(group) => {
                let position: u32 = self.operands.sizes[..group].iter().sum();
                body.value_type(*self.operands.items.get(position as usize)?)
            }
            TypedPart::Result(group) => match given[group] {
                Some(types) => *types.first()?,
                None if group < index => self.implied_result_type(body, def, group, given)?,
                None => return None,
            },
            TypedPart::Property(_) => {
                TypedPart::property_type(self.context, self.get_attr(source)?)?
            }
        };
        derivation.apply(self.context, source)
    }

    fn add_implied_properties(&mut self, compiled: &Compiled) {
        let context = self.context;
        let def = &compiled.def;
        let sizes = |sizes: &[u32]| Attr::i32_array(context, sizes.iter().map(|&size| size as i32));
        if compiled.segments_operands
            && self.operands.sizes.len() == def.operand_defs().len()
            && self.get_attr(OPERAND_SEGMENTS).is_none()
        {
            self.attr(OPERAND_SEGMENTS, sizes(&self.operands.sizes));
        }
        if compiled.segments_results
            && self.results.sizes.len() == def.result_defs().len()
            && self.get_attr(RESULT_SEGMENTS).is_none()
        {
            self.attr(RESULT_SEGMENTS, sizes(&self.results.sizes));
        }
        for (index, property) in def.property_defs().iter().enumerate() {
            let name = compiled.property_name(index);
            if let Some(default) = property.default
                && self.attributes.iter().all(|entry| entry.name != name)
            {
                let value = default(context);
                self.attributes.push(NamedAttr { name, value });
            }
        }
    }
}

impl Body {
    /// Ends the last block of `region` with a `terminator` that holds nothing, unless it has one.
    /// An op that is not registered is taken for none, as in MLIR.
    pub fn ensure_terminator(
        &mut self,
        context: &Context,
        region: RegionId,
        terminator: &OpDef,
        location: Location,
    ) {
        let Some(block) = self.region(context, region).last_block() else {
            return;
        };
        if block
            .last_op()
            .is_some_and(|last| last.has(Traits::TERMINATOR))
        {
            return;
        }
        let block = block.id();
        let mut op = NewOp::new(context, terminator, location);
        for part in terminator.region_defs() {
            if part.arity() == Arity::One {
                let inner = self.create_region();
                self.add_block(inner);
                op.region(inner);
            }
        }
        op.append(self, block);
    }
}
