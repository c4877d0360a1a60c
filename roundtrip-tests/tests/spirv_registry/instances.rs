//! Makes up a valid use of any op that stands for one instruction, from its definition alone.

use koine_ir::definition::{Arity, OpDef, PropertyDef, Traits, ValueDef};
use koine_ir::{Attr, BlockId, Body, Context, Location, Module, NewOp, Text, Type, ValueId};
use koine_spirv::attributes::{Requirements, Version};
use koine_spirv::grammar::{AddressingModel, Capability, FunctionControl, MemoryModel, op};
use koine_spirv::ops::{Func, SpirvModule};

const TYPES: &str = "f32; i32; i1; i16; f64; vector<4xf32>; vector<2xf32>; vector<4xi32>; vector<4xi1>; 
    !spirv.matrix<4 x vector<4xf32>>; !spirv.struct<(i32, i32)>; !spirv.struct<(f32, i32)>;
    !spirv.ptr<i32, Function>; !spirv.ptr<f32, Function>; !spirv.ptr<i32, Generic>;
    !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>;
    !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>;
    !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>";

const ATTRS: &str = r#"4 : i32; 1.5 : f32; "text"; [1 : i32]; [0 : i32, 1 : i32]; @callee; !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>"#;

/// An op, by the types of its operands and results and by its properties.
#[derive(Clone)]
pub(crate) struct Instance {
    pub(crate) def: &'static OpDef,
    operands: Vec<Vec<Type>>,
    results: Vec<Vec<Type>>,
    properties: Vec<(&'static str, Attr)>,
}

pub(crate) struct Generator<'c> {
    context: &'c Context,
    types: Vec<Type>,
    attrs: Vec<Attr>,
    state: u64,
}

impl<'c> Generator<'c> {
    pub(crate) fn new(context: &'c Context) -> Self {
        let types = TYPES
            .split(';')
            .map(|text| koine_parser::parse_type(context, text.trim()).unwrap())
            .collect();
        let attrs = ATTRS
            .split(';')
            .map(|text| koine_parser::parse_attribute(context, text.trim()).unwrap())
            .collect();
        Self {
            context,
            types,
            attrs,
            state: 1,
        }
    }

    /// A regular type, such as a sampler, takes an instruction out of its family's op and into its second form.
    pub(crate) fn use_regular_type(&mut self, is_used: bool) {
        let sampler = koine_spirv::types::regular(self.context, op::TypeSampler, &[]).unwrap();
        self.types.retain(|&ty| ty != sampler);
        if is_used {
            self.types.push(sampler);
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.below(choices.len())])
    }

    /// An instance that meets the constraints of `def`, though perhaps not its rule. With `is_full`,
    /// nothing optional is left out.
    pub(crate) fn guess(&mut self, def: &'static OpDef, is_full: bool) -> Option<Instance> {
        let context = self.context;
        let favourite = self.pick(&self.types.clone())?;
        let values: Vec<&ValueDef> = def.operand_defs().iter().chain(def.result_defs()).collect();
        let mut types = Vec::new();
        for value in &values {
            let allowed: Vec<_> = self
                .types
                .iter()
                .copied()
                .filter(|&ty| value.constraint().allows(context, ty))
                .collect();
            types.push(if allowed.contains(&favourite) && self.below(3) != 0 {
                favourite
            } else {
                self.pick(&allowed)?
            });
        }
        for (position, (derivation, source)) in values
            .iter()
            .enumerate()
            .filter_map(|(position, value)| Some((position, value.type_rule()?)))
        {
            types[position] = derivation.apply(
                context,
                types[values.iter().position(|value| value.name() == source)?],
            )?;
        }
        let count = |(value, ty): (&&ValueDef, Type)| match value.arity() {
            Arity::One => vec![ty],
            _ if is_declaration(def) => vec![],
            Arity::Optional => vec![ty; if is_full { 1 } else { self.below(2) }],
            Arity::Variadic => vec![ty; if is_full { 2 } else { self.below(3) }],
        };
        let mut operands: Vec<_> = values.iter().zip(types).map(count).collect();
        let results = operands.split_off(def.operand_defs().len());
        let properties = def
            .property_defs()
            .iter()
            .filter_map(|property| Some((property.name(), self.property(def, property, is_full)?)))
            .collect();
        Some(Instance {
            def,
            operands,
            results,
            properties,
        })
    }

    fn property(&mut self, def: &OpDef, property: &PropertyDef, is_full: bool) -> Option<Attr> {
        let context = self.context;
        let constraint = property.constraint();
        match (def.name(), property.name()) {
            (_, "sym_name") => return Some(Attr::string(context, def.name())),
            ("spirv.ExtInst", "set") => return Some(Attr::string(context, "NonSemantic.Example")),
            ("spirv.INTEL.SpecConstantCapabilities", "capabilities") => {
                return Some(Attr::array(context, [Capability::Shader.to_attr(context)]));
            }
            _ if property.is_optional() && !is_full && self.below(2) == 0 => return None,
            _ => {}
        }
        let choices: Vec<_> = match constraint.enum_def() {
            Some(def) => def
                .cases()
                .iter()
                .map(|case| Attr::enumerant(context, def, case.value()))
                .collect(),
            // Where anything goes, it is a reference to a constant.
            None if constraint.allows(context, Attr::UNIT) => self.attrs[..1].to_vec(),
            None => self
                .attrs
                .iter()
                .copied()
                .filter(|&attr| constraint.allows(context, attr))
                .collect(),
        };
        self.pick(&choices)
    }
}

/// Whether the op has named operands, and stands outside functions.
pub(crate) fn is_declaration(def: &OpDef) -> bool {
    def.format_text().is_none() && def.operand_defs().iter().map(ValueDef::name).eq(["values"])
}

impl Instance {
    fn append(&self, context: &Context, body: &mut Body, block: BlockId, arguments: &[ValueId]) {
        let mut op = NewOp::new(context, self.def, Location::Unknown);
        let mut arguments = arguments.iter().copied();
        for group in self.operands.iter() {
            op.operands(arguments.by_ref().take(group.len()));
        }
        for group in self.results.iter() {
            op.results(group.iter().copied());
        }
        for &(name, value) in self.properties.iter() {
            op.attr(name, value);
        }
        op.append(body, block);
    }
}

fn function<'c>(context: &'c Context, name: &str, instance: Option<&Instance>) -> NewOp<'c> {
    let mut body = Body::new();
    let inputs = instance
        .map(|instance| instance.operands.concat())
        .unwrap_or_default();
    let region = body.add_root();
    let block = body.add_block(region);
    let arguments: Vec<_> = inputs
        .iter()
        .map(|&ty| body.add_argument(block, ty, Location::Unknown))
        .collect();
    instance.inspect(|instance| instance.append(context, &mut body, block, &arguments));
    if !instance.is_some_and(|instance| instance.def.has(Traits::TERMINATOR)) {
        NewOp::new(
            context,
            context.registry().op("spirv.Return").unwrap(),
            Location::Unknown,
        )
        .append(&mut body, block);
    }
    let returns =
        instance.is_some_and(|instance| instance.def.name().ends_with(op::ReturnValue.name()));
    let ty = Type::function(context, &inputs, if returns { &inputs } else { &[] });
    let mut op = NewOp::new(context, Func::DEF, Location::Unknown);
    op.attr("sym_name", Attr::string(context, name))
        .attr("function_type", Attr::of_type(context, ty));
    op.attr("function_control", FunctionControl::None.to_attr(context))
        .inner(body);
    op
}

/// A module where each instance is a declaration, or is in a function named after its op.
pub(crate) fn module_of(context: &Context, instances: &[Instance]) -> Module {
    let mut body = Body::new();
    let region = body.add_root();
    let block = body.add_block(region);
    let (declarations, others): (Vec<_>, Vec<_>) = instances
        .iter()
        .partition(|instance| is_declaration(instance.def));
    for instance in declarations {
        instance.append(context, &mut body, block, &[]);
    }
    function(context, "callee", None).append(&mut body, block);
    for instance in others {
        function(context, instance.def.name(), Some(instance)).append(&mut body, block);
    }
    let requirements = Requirements {
        version: Version::V1_6,
        capabilities: vec![Capability::Kernel],
        extensions: Vec::<Text>::new(),
    };
    let mut op = NewOp::new(context, SpirvModule::DEF, Location::Unknown);
    op.attr(
        "addressing_model",
        AddressingModel::Physical64.to_attr(context),
    )
    .attr("memory_model", MemoryModel::OpenCL.to_attr(context));
    op.attr("vce_triple", requirements.to_attr(context))
        .inner(body);
    Module::build(context, Location::Unknown, |outer, block| {
        op.append(outer, block);
    })
}
