//! Makes the definition of an op.
//!
//! Each part gets its constraint alone, which is what documentation and formats go by. A rule then checks them together.

use super::details::{Details, Key};
use super::reader::{Body, Symbols, check_length};
use crate::constraints::{Checker, Constraint, Constraints, Variable};
use crate::ops::{Attributes, Operands, RegionOp, Regions, Results, Variadicity};
use koine_ir::definition::{
    AttrConstraint, Interface, OpDef, PartDef, PropertyDef, Store, Traits, TypeConstraint, ValueDef,
};
use koine_ir::{Attr, Context, Diagnostic, Op, Region, Text, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The types that a format need not spell, if a constraint allows nothing else.
const IMPLIED_TYPES: [TypeConstraint<'static>; 9] = [
    TypeConstraint::I1,
    TypeConstraint::only("`i8`", |_| Type::I8),
    TypeConstraint::only("`i16`", |_| Type::I16),
    TypeConstraint::only("`i32`", |_| Type::I32),
    TypeConstraint::only("`i64`", |_| Type::I64),
    TypeConstraint::only("`index`", |_| Type::INDEX),
    TypeConstraint::only("`f16`", |_| Type::F16),
    TypeConstraint::only("`f32`", |_| Type::F32),
    TypeConstraint::only("`f64`", |_| Type::F64),
];

/// An operand, a result or an attribute.
struct Part {
    name: String,
    variable: Variable,
    variadicity: Variadicity,
}

struct RegionRule {
    name: String,
    arguments: Option<Vec<Variable>>,
    block_count: Option<usize>,
}

/// All that an op must meet. Its definition holds this as an interface.
struct Rules {
    constraints: Arc<Constraints>,
    attributes: Vec<Part>,
    operands: Vec<Part>,
    results: Vec<Part>,
    regions: Vec<RegionRule>,
}

impl Interface for Rules {}

pub(super) fn build(
    definition: Op<'_>,
    name: String,
    symbols: &mut Symbols<'_, '_>,
) -> Result<OpDef, Diagnostic> {
    let keys = [Key::Summary, Key::Format, Key::Effects, Key::Traits];
    let details = Details::of(definition, &keys)?;
    let rules = Rules::read(definition, &Body::read(definition, symbols)?)?;
    let mut def = OpDef::new("", "")
        .traits(details.traits | Traits::PLAIN_ATTRIBUTES)
        .effects(details.effects);
    def = if rules.regions.is_empty() {
        def.verify_types(verify)
    } else {
        def.verify(|op, _| verify(op))
    };
    Ok(def.with_parts(|store, parts| {
        let rules = store.keep(rules);
        parts.name = store.text(name);
        parts.summary = store.text(details.summary.unwrap_or_default());
        parts.format = details.format.map(|format| store.text(format));
        parts.interfaces.push(rules);
        let mut values = value_defs(store, rules);
        parts.results = values.split_off(rules.operands.len());
        parts.operands = values;
        for attribute in &rules.attributes {
            let constraint = attr_constraint(store, &rules.constraints, attribute.variable);
            parts
                .properties
                .push(PropertyDef::new(&attribute.name, constraint));
        }
        for region in &rules.regions {
            parts.regions.push(PartDef::new(&region.name));
        }
    }))
}

/// The operands, and then the results.
fn value_defs<'d>(store: &'d Store, rules: &'d Rules) -> Vec<ValueDef<'d>> {
    let all = || rules.operands.iter().chain(&rules.results);
    // The first single value of each variable gives its type to the others.
    let mut sources = FxHashMap::default();
    for part in all() {
        if part.variadicity == Variadicity::Single && rules.constraints.ties_uses(part.variable) {
            sources.entry(part.variable).or_insert(part.name.as_str());
        }
    }
    let mut defs = Vec::new();
    for part in all() {
        let constraint = type_constraint(store, &rules.constraints, part.variable);
        let mut def = ValueDef::new(&part.name, constraint);
        if let Some(&source) = sources.get(&part.variable)
            && source != part.name
            && !constraint.is_single()
        {
            def = def.same_as(source);
        }
        defs.push(match part.variadicity {
            Variadicity::Single => def,
            Variadicity::Optional => def.optional(),
            Variadicity::Variadic => def.variadic(),
        });
    }
    defs
}

fn type_constraint<'d>(
    store: &'d Store,
    constraints: &Arc<Constraints>,
    variable: Variable,
) -> TypeConstraint<'d> {
    let description = constraints.describe(variable);
    if let Constraint::Is(_) = constraints.get(variable)
        && let Some(&implied) = IMPLIED_TYPES
            .iter()
            .find(|implied| implied.description() == description)
    {
        return implied;
    }
    let constraints = Arc::clone(constraints);
    let test = move |context: &Context, ty: Type| {
        constraints
            .checker(context)
            .allows(variable, Attr::of_type(context, ty))
    };
    TypeConstraint::matching(store.text(description), store.keep(test))
}

fn attr_constraint<'d>(
    store: &'d Store,
    constraints: &Arc<Constraints>,
    variable: Variable,
) -> AttrConstraint<'d> {
    let description = store.text(constraints.describe(variable));
    let constraints = Arc::clone(constraints);
    let test =
        move |context: &Context, attr: Attr| constraints.checker(context).allows(variable, attr);
    AttrConstraint::matching(description, store.keep(test))
}

impl Rules {
    fn read(definition: Op<'_>, body: &Body) -> Result<Self, Diagnostic> {
        let mut rules = Self {
            constraints: Arc::clone(&body.constraints),
            attributes: Vec::new(),
            operands: Vec::new(),
            results: Vec::new(),
            regions: Vec::new(),
        };
        for op in definition.children() {
            if let Some(list) = Attributes::of(op) {
                rules.attributes = read_parts(op, body, &list.names(), &[])?;
            } else if let Some(list) = Operands::of(op) {
                rules.operands = read_parts(op, body, &list.names(), &list.variadicity().items)?;
            } else if let Some(list) = Results::of(op) {
                rules.results = read_parts(op, body, &list.names(), &list.variadicity().items)?;
            } else if let Some(list) = Regions::of(op) {
                rules.regions = read_regions(list, body)?;
            }
        }
        // IRDL lets an attribute share its name with another part, and a definition does not.
        let attributes: FxHashSet<&str> = rules
            .attributes
            .iter()
            .map(|part| part.name.as_str())
            .collect();
        let values = rules
            .operands
            .iter_mut()
            .chain(&mut rules.results)
            .map(|part| &mut part.name);
        for name in values.chain(rules.regions.iter_mut().map(|region| &mut region.name)) {
            if attributes.contains(name.as_str()) {
                name.push('_');
            }
        }
        Ok(rules)
    }
}

fn read_parts(
    list: Op<'_>,
    body: &Body,
    names: &[Text],
    variadicities: &[Variadicity],
) -> Result<Vec<Part>, Diagnostic> {
    let mut parts = Vec::new();
    for (name, variable) in names.iter().zip(body.variables(list)?) {
        parts.push(Part {
            name: name.as_str(list.context()).into(),
            variable,
            variadicity: variadicities
                .get(parts.len())
                .copied()
                .unwrap_or(Variadicity::Single),
        });
    }
    Ok(parts)
}

fn read_regions(list: Regions<'_>, body: &Body) -> Result<Vec<RegionRule>, Diagnostic> {
    check_length(*list)?;
    let mut regions = Vec::new();
    for (name, constraint) in list.names().into_iter().zip(list.args()) {
        let mut rule = RegionRule {
            name: name.as_str(list.context()).into(),
            arguments: None,
            block_count: None,
        };
        if let Some(region) = RegionOp::defining(constraint) {
            rule.block_count = region.block_count().map(|count| count as usize);
            if region.has_arguments() {
                rule.arguments = Some(body.variables(*region)?);
            }
        }
        regions.push(rule);
    }
    Ok(regions)
}

fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let Some(rules) = op.interface::<Rules>() else {
        return Ok(());
    };
    let mut checker = rules.constraints.checker(context);
    let mut check = |part: &Part, attr: Attr| {
        let checked = checker.check(part.variable, attr);
        checked.map_err(|wanted| op.error(format_args!("needs `{}` to be {wanted}", part.name)))
    };
    for part in &rules.attributes {
        if let Some(attr) = op.attr(&part.name) {
            check(part, attr)?;
        }
    }
    for (group, part) in rules.operands.iter().enumerate() {
        for ty in op.operand_group(group).types() {
            check(part, Attr::of_type(context, ty))?;
        }
    }
    for (group, part) in rules.results.iter().enumerate() {
        for ty in op.result_group(group).types() {
            check(part, Attr::of_type(context, ty))?;
        }
    }
    for (rule, region) in rules.regions.iter().zip(op.regions()) {
        verify_region(op, rule, region, &mut checker)?;
    }
    Ok(())
}

fn verify_region(
    op: Op<'_>,
    rule: &RegionRule,
    region: Region<'_>,
    checker: &mut Checker<'_>,
) -> Result<(), Diagnostic> {
    let name = &rule.name;
    let blocks = region.blocks().count();
    if let Some(wanted) = rule.block_count {
        let message =
            format_args!("needs the number of blocks in `{name}` to be {wanted}, not {blocks}");
        op.require(blocks == wanted, message)?;
    }
    let Some(variables) = &rule.arguments else {
        return Ok(());
    };
    let types: Vec<Type> = region
        .entry()
        .iter()
        .flat_map(|entry| entry.arguments().types())
        .collect();
    op.require(
        types.len() == variables.len(),
        format_args!(
            "needs the number of arguments of `{name}` to be {}, not {}",
            variables.len(),
            types.len()
        ),
    )?;
    for (position, (&variable, ty)) in variables.iter().zip(types).enumerate() {
        let checked = checker.check(variable, Attr::of_type(op.context(), ty));
        checked.map_err(|wanted| {
            op.error(format_args!(
                "needs argument {position} of `{name}` to be {wanted}"
            ))
        })?;
    }
    Ok(())
}
