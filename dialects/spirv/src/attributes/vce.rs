//! `#spirv.vce<v1.0, [Shader], [SPV_KHR_16bit_storage]>`

use crate::grammar::Capability;
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, Context, Param, Text};

koine_ir::enums! {
    /// A version of SPIR-V.
    pub Version = "spirv.version" {
        V1_0 as "v1.0", V1_1 as "v1.1", V1_2 as "v1.2", V1_3 as "v1.3", V1_4 as "v1.4", V1_5 as "v1.5", V1_6 as "v1.6",
    }
}

pub(crate) static VCE: DataDef =
    DataDef::new("spirv.vce", "a version, capabilities and extensions")
        .params(&[
            ParamDef::new("version", ParamKind::Enum(Version::DEF)),
            ParamDef::new(
                "capabilities",
                ParamKind::List(&ParamKind::Enum(Capability::DEF)),
            ),
            ParamDef::new("extensions", ParamKind::List(&ParamKind::Text)),
        ])
        .syntax(parse, print);

/// `#spirv.vce`: what a module declares that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The version.
    pub version: Version,
    /// The capabilities, in order.
    pub capabilities: Vec<Capability>,
    /// The extensions, in order.
    pub extensions: Vec<Text>,
}

impl Requirements {
    /// The parts of `attr`, if it is a `#spirv.vce`.
    pub fn of(context: &Context, attr: Attr) -> Option<Self> {
        Self::from_params(attr.params_of(context, &VCE)?)
    }

    fn from_params(params: &[Param]) -> Option<Self> {
        let [version, capabilities, extensions] = params else {
            return None;
        };
        Some(Self {
            version: Version::from_value(version.as_enum()?)?,
            capabilities: capabilities
                .items()
                .iter()
                .filter_map(Param::as_enum)
                .map(Capability)
                .collect(),
            extensions: extensions
                .items()
                .iter()
                .filter_map(Param::as_text)
                .collect(),
        })
    }

    /// The attribute.
    pub fn to_attr(&self, context: &Context) -> Attr {
        let capabilities = self
            .capabilities
            .iter()
            .map(|capability| Param::Enum(capability.0))
            .collect();
        let extensions = self.extensions.iter().copied().map(Param::Text).collect();
        Attr::dialect(
            context,
            &VCE,
            [Param::Enum(self.version.value()), capabilities, extensions],
        )
    }
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let mut capabilities = Vec::new();
    let mut extensions = Vec::new();
    parser.expect("<")?;
    let version = parser.enumerant(Version::DEF)?;
    parser.expect(",")?;
    parser.list("[", "]", &mut |parser| {
        capabilities.push(Param::Enum(parser.enumerant(Capability::DEF)?));
        Ok(())
    })?;
    parser.expect(",")?;
    parser.list("[", "]", &mut |parser| {
        let name = if parser.peek() == Token::String {
            parser.string()?
        } else {
            Text::new(parser.context(), parser.keyword()?)
        };
        extensions.push(Param::Text(name));
        Ok(())
    })?;
    parser.expect(">")?;
    Ok(vec![
        Param::Enum(version),
        Param::List(capabilities.into()),
        Param::List(extensions.into()),
    ])
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(Requirements {
        version,
        capabilities,
        extensions,
    }) = Requirements::from_params(params)
    else {
        return;
    };
    printer
        .text("<")
        .enumerant(Version::DEF, version.value())
        .text(", [");
    printer.list(capabilities, |printer, capability| {
        printer.enumerant(Capability::DEF, capability.0)
    });
    printer
        .text("], [")
        .list(extensions, Printer::keyword_or_string)
        .text("]>");
}
