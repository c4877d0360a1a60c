//! Global variables and the headers of functions, with their names and linkage.

use super::constants::word;
use super::{Lowered, Shared, built_ins, function};
use crate::tree::{Function, GlobalId, GlobalKind, Name, Parameter, Value, Variable};
use crate::types::Ty;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Body, NewOp, Text, Type};
use koine_spirv::attributes::{LinkageAttributes, NAME, decoration_key};
use koine_spirv::grammar::{Decoration, FunctionControl, LinkageType, StorageClass};
use koine_spirv::ops::{Func, GlobalVariable, INITIAL_VALUE};

/// Variables that only guide LLVM's own tools.
const IGNORED: [&str; 3] = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];

impl<'a> Shared<'a> {
    /// Declares the variables, and returns the functions. Only what is used is imported.
    pub(super) fn symbols(&mut self) -> Lowered<Vec<NewOp<'a>>> {
        let unit = self.unit;
        let mut imports = Vec::new();
        let mut functions = Vec::new();
        for &id in &unit.order {
            let global = &unit.globals[id.0];
            self.location = global.location;
            match &global.kind {
                GlobalKind::Function(source) if !source.blocks.is_empty() => {
                    functions.push(function::lower(self, id, source)?)
                }
                GlobalKind::Variable(variable) if variable.initializer.is_some() => {
                    self.variable(id, variable)?
                }
                &GlobalKind::Alias(target) if global.is_visible => {
                    let mut op = function::forwarder(self, id, target)?;
                    self.identify(&mut op, id, Some(LinkageType::Export));
                    functions.push(op);
                }
                _ => {}
            }
        }
        for &id in &unit.order {
            self.location = unit.globals[id.0].location;
            match &unit.globals[id.0].kind {
                _ if !self.is_used[id.0] => {}
                GlobalKind::Variable(variable) if variable.initializer.is_none() => {
                    self.variable(id, variable)?
                }
                GlobalKind::Function(source) if source.blocks.is_empty() => {
                    let mut op = self.header(id, source)?;
                    self.identify(op.inner(Body::with_roots(1)), id, Some(LinkageType::Import));
                    imports.push(op);
                }
                _ => {}
            }
        }
        imports.extend(functions);
        Ok(imports)
    }

    /// Its own name, if the spirv dialect takes that as it is, and otherwise an automatic one.
    pub(super) fn symbol(&self, id: GlobalId) -> Text {
        let global = &self.unit.globals[id.0];
        let is_plain = |name: &str| {
            without_suffix(name) == name
                && !name.starts_with("spirv_")
                && !name.starts_with(built_ins::PREFIX)
        };
        match (global.name, &global.kind) {
            (Name::Given(name), _) if is_plain(name.as_str(self.context)) => name,
            (_, GlobalKind::Variable(_)) => Text::new(self.context, format!("spirv_var_{}", id.0)),
            _ => Text::new(self.context, format!("spirv_fn_{}", id.0)),
        }
    }

    /// Gives `op` the name of `id`. What has none cannot be exported.
    pub(super) fn identify(
        &mut self,
        op: &mut NewOp<'_>,
        id: GlobalId,
        linkage: Option<LinkageType>,
    ) {
        let context = self.context;
        let symbol = self.symbol(id);
        op.attr("sym_name", Attr::text(context, symbol));
        let name = match self.unit.globals[id.0].name {
            Name::Given(name) => name,
            Name::Number(_) if linkage == Some(LinkageType::Import) => symbol,
            Name::Number(_) => return,
        };
        op.attr(NAME, (name != symbol).then(|| Attr::text(context, name)));
        op.attr(
            "linkage_attributes",
            linkage.map(|linkage| LinkageAttributes { name, linkage }.to_attr(context)),
        );
    }

    /// The symbol of the variable `id`, and the type of its address in SPIR-V and in LLVM.
    pub(super) fn variable_address(&mut self, id: GlobalId) -> Lowered<(Attr, Type, Ty)> {
        let id = self.unit.resolved(id);
        let GlobalKind::Variable(variable) = &self.unit.globals[id.0].kind else {
            return Err(self.error("SPIR-V has no pointers to functions"));
        };
        self.require(
            !self.is_special(id),
            "this variable can only be loaded from, at a constant offset",
        )?;
        self.is_used[id.0] = true;
        Ok((
            Attr::symbol(self.context, self.symbol(id)),
            self.variable_type(id, variable)?,
            variable.pointer,
        ))
    }

    fn is_special(&self, id: GlobalId) -> bool {
        let name = self.unit.globals[id.0].name.given(self.context);
        name.is_some_and(|name| name.starts_with("llvm.") || name.starts_with(built_ins::PREFIX))
    }

    fn variable_type(&mut self, id: GlobalId, variable: &Variable) -> Lowered<Type> {
        let class = match variable.pointer {
            // SPIR-V has no private variable outside functions. A pointer to this one cannot be passed as private.
            Ty::Pointer(StorageClass::Function) => StorageClass::CrossWorkgroup,
            Ty::Pointer(class)
                if class != StorageClass::Generic && class != StorageClass::Input =>
            {
                class
            }
            _ => {
                return Err(
                    self.error("a global variable must be in global, constant or local memory")
                );
            }
        };
        let is_blank = variable
            .initializer
            .as_ref()
            .is_none_or(|value| matches!(value.value, Value::Null | Value::Undefined));
        let pointee =
            self.deduced_contents(variable.ty, is_blank.then(|| self.pointees.global(id)))?;
        Ok(self.pointer(pointee, class))
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) -> Lowered {
        let context = self.context;
        let global = &self.unit.globals[id.0];
        if global
            .name
            .given(context)
            .is_some_and(|name| IGNORED.contains(&name))
            || self.as_built_in(id).is_some()
        {
            return Ok(());
        }
        self.require(
            !self.is_special(id),
            "this special variable is not supported",
        )?;
        let mut op = NewOp::new(context, GlobalVariable::DEF, self.location);
        op.attr(
            "type",
            Attr::of_type(context, self.variable_type(id, variable)?),
        );
        op.attr(
            decoration_key(Decoration::Constant),
            variable.is_constant.then_some(Attr::UNIT),
        );
        op.attr(
            decoration_key(Decoration::Alignment),
            variable.align.map(|align| word(context, align)),
        );
        if let Some(initializer) = variable
            .initializer
            .as_ref()
            .filter(|value| !matches!(value.value, Value::Undefined))
        {
            if !matches!(initializer.value, Value::Null | Value::Splat(0)) {
                self.check_layout(variable.ty)?;
            }
            let value = self.constant(initializer)?;
            op.attr(
                if value.as_symbol(context).is_some() {
                    "initializer"
                } else {
                    INITIAL_VALUE
                },
                value,
            );
        }
        let linkage = if variable.initializer.is_none() {
            LinkageType::Import
        } else {
            LinkageType::Export
        };
        self.identify(
            &mut op,
            id,
            (global.is_visible || variable.initializer.is_none()).then_some(linkage),
        );
        self.declarations.push(op);
        self.variable_count += 1;
        self.limit(
            self.variable_count + self.built_ins.len(),
            65_535,
            "global variables",
        )
    }

    /// Refuses a type whose bytes in memory would not be those that LLVM gives it.
    pub(super) fn check_layout(&mut self, ty: Ty) -> Lowered {
        self.check_sized(ty)?;
        let message = "SPIR-V cannot lay this type out: it holds an array of length 0, or a vector of packed bits or of an odd length";
        self.require(self.unit.types.layout(ty).is_exact, message)
    }

    /// The types of the parameters and of the result of the function `id`.
    pub(super) fn signature(
        &mut self,
        id: GlobalId,
        source: &Function,
    ) -> Lowered<(Vec<Type>, Option<Type>)> {
        self.require(
            !source.is_variadic,
            "SPIR-V has no functions with a variable number of arguments",
        )?;
        self.limit(source.parameters.len(), 255, "parameters")?;
        let input = |parameter: &Parameter| match (parameter.ty, parameter.pointee) {
            (Ty::Pointer(class), Some(pointee)) => {
                self.ty(parameter.ty)?;
                self.deduced_contents(pointee, None)
                    .map(|pointee| self.pointer(pointee, class))
            }
            (ty, _) => self.deduced(ty, Some(self.pointees.local(id, parameter.local))),
        };
        let inputs = source
            .parameters
            .iter()
            .map(input)
            .collect::<Lowered<_>>()?;
        let result = (source.result != Ty::Void)
            .then(|| self.deduced(source.result, Some(self.pointees.global(id))));
        Ok((inputs, result.transpose()?))
    }

    /// The op of a function like `id`, without its name or its body.
    pub(super) fn header(&mut self, id: GlobalId, source: &Function) -> Lowered<NewOp<'a>> {
        let context = self.context;
        let (inputs, result) = self.signature(id, source)?;
        let mut op = NewOp::new(context, Func::DEF, self.location);
        op.attr(
            "function_type",
            Attr::of_type(context, Type::function(context, &inputs, result.as_slice())),
        );
        op.attr("function_control", FunctionControl(0).to_attr(context));
        let attrs: Vec<_> = source
            .parameters
            .iter()
            .map(|parameter| self.parameter_attrs(source, parameter))
            .collect();
        op.attr(
            "arg_attrs",
            attrs
                .iter()
                .any(|&one| one != Attr::EMPTY_DICTIONARY)
                .then(|| Attr::array(context, attrs)),
        );
        Ok(op)
    }

    fn parameter_attrs(&self, source: &Function, parameter: &Parameter) -> Attr {
        let context = self.context;
        let is_extended = parameter
            .ty
            .shape()
            .is_some_and(|shape| shape.is_native() && !shape.is_float());
        let passing = parameter
            .passing
            .filter(|_| is_extended || parameter.pointee.is_some());
        let align = parameter.align.filter(|_| parameter.pointee.is_some());
        let name = self
            .explicit_name(source.names[parameter.local.0])
            .filter(|_| !source.blocks.is_empty());
        let notes = Attr::EMPTY_DICTIONARY
            .with_entry(
                context,
                decoration_key(Decoration::FuncParamAttr),
                passing.map(|passing| passing.to_attr(context)),
            )
            .with_entry(
                context,
                decoration_key(Decoration::Alignment),
                align.map(|align| word(context, align)),
            )
            .with_entry(context, NAME, name);
        Attr::EMPTY_DICTIONARY.with_entry(
            context,
            "koine.decorations",
            (notes != Attr::EMPTY_DICTIONARY).then_some(notes),
        )
    }
}
