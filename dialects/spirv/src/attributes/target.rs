//! The attributes with which MLIR describes a target and an ABI. They are kept, and never written to binary.

use crate::grammar::{Scope, StorageClass};
use koine_ir::Param;
use koine_ir::definition::ParamKind::{Attr, Enum, Int, Type};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token, parse_enum_attr};

koine_ir::enums! {
    /// An API that runs SPIR-V.
    pub(super) ClientApi = "spirv.client_api" { Metal, OpenCL, Vulkan, WebGPU, Unknown = u32::MAX }

    /// A maker of GPUs.
    pub(super) Vendor = "spirv.vendor" {
        Amd as "AMD", Apple, Arm as "ARM", Broadcom, Imagination, Intel, Nvidia as "NVIDIA", Qualcomm, SwiftShader,
        Unknown = u32::MAX,
    }

    /// A kind of device.
    pub(super) DeviceType = "spirv.device_type" { Cpu as "CPU", DiscreteGPU, IntegratedGPU, Other, Unknown = u32::MAX }
}

const fn optional(name: &'static str, kind: ParamKind) -> ParamDef<'static> {
    ParamDef::new(name, kind).optional()
}

pub(super) static TARGET_ENV: DataDef = DataDef::new("spirv.target_env", "what a target supports")
    .params(&[
        ParamDef::new("vce", Attr),
        optional("api", Enum(ClientApi::DEF)),
        optional("vendor", Enum(Vendor::DEF)),
        optional("device_type", Enum(DeviceType::DEF)),
        optional("device_id", Int),
        ParamDef::new("limits", Attr),
    ])
    .syntax(parse_target_env, print_target_env);

fn parse_target_env(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let mut params = vec![Param::Absent; 6];
    parser.expect("<")?;
    params[0] = Param::Attr(parser.attribute()?);
    parser.expect(",")?;
    if parser.eat("api") {
        parser.expect("=")?;
        params[1] = Param::Enum(parser.enumerant(ClientApi::DEF)?);
        parser.expect(",")?;
    }
    if parser.peek() == Token::Keyword {
        params[2] = Param::Enum(parser.enumerant(Vendor::DEF)?);
        if parser.eat(":") {
            params[3] = Param::Enum(parser.enumerant(DeviceType::DEF)?);
            if parser.eat(":") {
                params[4] = Param::Int(parser.unsigned()?.into());
            }
        }
        parser.expect(",")?;
    }
    params[5] = Param::Attr(parser.attribute()?);
    parser.expect(">")?;
    Ok(params)
}

fn print_target_env(printer: &mut Printer<'_>, params: &[Param]) {
    let [vce, api, vendor, device_type, device_id, limits] = params else {
        return;
    };
    printer.text("<").optional(vce.as_attr(), Printer::attr);
    if let Some(api) = api.as_enum() {
        printer.text(", api=").enumerant(ClientApi::DEF, api);
    }
    if let Some(vendor) = vendor.as_enum() {
        printer.text(", ").enumerant(Vendor::DEF, vendor);
        if let Some(device_type) = device_type.as_enum() {
            printer.text(":").enumerant(DeviceType::DEF, device_type);
            if let Some(id) = device_id.as_int() {
                printer.text(":").integer(id);
            }
        }
    }
    printer
        .text(", ")
        .optional(limits.as_attr(), Printer::attr)
        .text(">");
}

koine_ir::attrs! {
    /// Where a parameter of a kernel is bound.
    pub InterfaceVarAbi = "spirv.interface_var_abi"(descriptor_set: i64, binding: i64, storage_class: Option<StorageClass>) {
        format("`<` `(` $descriptor_set `,` $binding `)` (`,` $storage_class^)? `>`"),
    }

    /// How an entry point is launched.
    pub EntryPointAbi = "spirv.entry_point_abi"(workgroup_size: Option<Vec<i64>>, subgroup_size: Option<i64>, target_width: Option<i64>) {
        format("`<` struct(params) `>`"),
    }
}

pub(super) static RESOURCE_LIMITS: DataDef =
    DataDef::new("spirv.resource_limits", "the limits of a target")
        .params(&[
            optional("max_compute_shared_memory_size", Int),
            optional("max_compute_workgroup_invocations", Int),
            optional("max_compute_workgroup_size", Attr),
            optional("subgroup_size", Int),
            optional("min_subgroup_size", Int),
            optional("max_subgroup_size", Int),
            optional("cooperative_matrix_properties_khr", Attr),
            optional("cooperative_matrix_properties_nv", Attr),
        ])
        .format("`<` struct(params) `>`");

/// Declares a cooperative matrix configuration. Its `scope` is written `<Subgroup>`.
macro_rules! configuration {
    ($def:ident = $name:literal $(, $extra:literal)?) => {
        pub(super) static $def: DataDef = DataDef::new($name, "a cooperative matrix configuration that a target has")
            .params(&[
                ParamDef::new("m_size", Int),
                ParamDef::new("n_size", Int),
                ParamDef::new("k_size", Int),
                ParamDef::new("a_type", Type),
                ParamDef::new("b_type", Type),
                ParamDef::new("c_type", Type),
                ParamDef::new("result_type", Type),
                $(ParamDef::new($extra, Attr),)?
                ParamDef::new("scope", Enum(Scope::DEF)),
            ])
            .syntax(|parser| parse_fields(parser, &$def), |printer, params| print_fields(printer, &$def, params));
    };
}

configuration!(
    COOPERATIVE_MATRIX_KHR = "spirv.coop_matrix_props_khr",
    "acc_sat"
);
configuration!(COOPERATIVE_MATRIX_NV = "spirv.coop_matrix_props_nv");

/// Reads `<name = value, ...>` in any order, with each enumerant in its own angle brackets.
pub(super) fn parse_fields(parser: &mut dyn Parser<'_>, def: &DataDef) -> Parsed<Vec<Param>> {
    let defs = def.param_defs();
    let mut params = vec![Param::Absent; defs.len()];
    parser.list("<", ">", &mut |parser| {
        let index = (0..defs.len())
            .find(|&index| params[index] == Param::Absent && parser.eat(defs[index].name()));
        let index = index.ok_or_else(|| parser.expected("the name of a parameter"))?;
        parser.expect("=")?;
        params[index] = match defs[index].kind() {
            Int => Param::Int(parser.unsigned()?.into()),
            Type => Param::Type(parser.ty()?),
            Enum(def) => {
                let attr = if parser.at("<") {
                    parse_enum_attr(parser, def)?
                } else {
                    parser.attribute()?
                };
                attr.as_enum(parser.context(), def)
                    .map_or(Param::Attr(attr), Param::Enum)
            }
            ParamKind::Text => Param::Text(parser.string()?),
            _ => Param::Attr(parser.attribute()?),
        };
        Ok(())
    })?;
    Ok(params)
}

pub(super) fn print_fields(printer: &mut Printer<'_>, def: &DataDef, params: &[Param]) {
    printer.text("<").list(
        def.param_defs().iter().zip(params),
        |printer, (field, param)| {
            printer.text(field.name()).text(" = ");
            match (field.kind(), param) {
                (Enum(def), &Param::Enum(value)) => {
                    printer.text("<").enumerant(def, value).text(">")
                }
                (_, &Param::Int(value)) => printer.integer(value),
                (_, &Param::Type(ty)) => printer.ty(ty),
                (_, &Param::Text(text)) => printer.string(text),
                _ => printer.optional(param.as_attr(), Printer::attr),
            }
        },
    );
    printer.text(">");
}
