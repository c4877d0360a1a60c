//! `spirv.func`

use super::inlining::CALLABLE;
use super::module::SpirvModule;
use crate::attributes::LinkageAttributes;
use crate::grammar::{FunctionControl, LinkageType};
use koine_ir::definition::AttrConstraint;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, function};
use koine_ir::transform::Linkage;
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Text, Type};

/// On a parameter: its one decoration, if that has no parameters of its own.
pub const PARAMETER_DECORATION: &str = "spirv.decoration";

/// On a parameter: a dictionary of any decorations and names. MLIR refuses a key of the spirv
/// dialect that it does not know, but keeps one of another.
pub const PARAMETER_DECORATIONS: &str = "koine.decorations";

/// On a function: how many of its last parameters have no `OpFunctionParameter`. `spirv-val` allows that.
pub(crate) const OMITTED_PARAMETERS: &str = "omitted_parameters";

pub(super) const LINKAGE: AttrConstraint = AttrConstraint::of(LinkageAttributes::DEF);
pub(super) const DICTIONARIES: AttrConstraint = AttrConstraint::DICTIONARIES;

koine_ir::ops! {
    /// Defines a function, or declares one that another module defines.
    pub Func = "spirv.func"() {
        properties(
            sym_name: Text,
            function_type: Type where AttrConstraint::FUNCTION_TYPE,
            function_control: FunctionControl,
            linkage_attributes: Option<Attr> where LINKAGE,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
        ),
        regions(body),
        traits(ISOLATED | SYMBOL | FUNCTION | FIXED_BLOCKS),
        implements(CALLABLE, Linkage { is_discardable: |op| Func::LINKAGE_ATTRIBUTES_KEY.get(op).is_none() }),
        syntax(parse, print),
        fits_syntax(function::fits_syntax),
        verify(verify),
    }
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let signature = function::parse_signature(parser, op)?;
    Func::FUNCTION_TYPE_KEY.set_on(
        op,
        Type::function(context, &signature.inputs, &signature.results),
    );
    Func::FUNCTION_CONTROL_KEY.set_on(op, FunctionControl(parser.enumerant(FunctionControl::DEF)?));
    function::parse_rest(parser, op, &signature)
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    function::print_signature(printer, op, inputs, results);
    if let Some(control) = Func::FUNCTION_CONTROL_KEY.read(op) {
        printer
            .text(" ")
            .quoted_enumerant(FunctionControl::DEF, control.0);
    }
    function::print_rest(printer, op, &[Func::FUNCTION_CONTROL_KEY.name()]);
}

fn verify(op: Func<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let (inputs, results) = function::signature(*op).unwrap_or_default();
    op.require(results.len() <= 1, "can have only one result")?;
    if op.body().entry().is_none()
        && scope
            .symbol_table()
            .is_some_and(|table| table.is(SpirvModule::DEF))
    {
        let linkage = op
            .linkage_attributes()
            .and_then(|linkage| LinkageAttributes::of(op.context(), linkage));
        let is_imported = linkage.is_some_and(|linkage| linkage.linkage == LinkageType::Import);
        op.require(
            is_imported,
            "has no body, so it needs `linkage_attributes` of the type `Import`",
        )?;
    }
    function::verify_signature(*op, inputs, results)
}
