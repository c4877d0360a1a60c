//! Finds what a binary uses that its version, capabilities and extensions do not allow.

use crate::attributes::{Requirements, Version};
use crate::binary::Binary;
use crate::binary::{HEADER_WORDS, Inst, Piece, for_each_piece, instructions, string_bytes};
use crate::grammar::{
    ANY, BuiltIn, Capability, Class, FPEncoding, Kind, Needs, Opcode, Produces, enumerant_text, op,
};
use koine_ir::{Context, Diagnostic, Location, Text};
use rustc_hash::FxHashSet;

/// Something to add to a module's `requires`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Remedy {
    /// Any one of these.
    Capability(&'static [Capability]),
    /// This minor version, or any one of these extensions.
    Version(Option<u8>, &'static [&'static str]),
    /// A version no later than this minor one.
    OlderVersion(u8),
}

#[derive(Clone, Debug)]
struct Unmet {
    what: String,
    remedy: Remedy,
    location: Location,
}

#[derive(Default)]
struct Checker {
    minor: u8,
    capabilities: FxHashSet<Capability>,
    extensions: FxHashSet<Vec<u8>>,
    location: Location,
    /// Each remedy once, with the first place that needs it.
    unmet: Vec<Unmet>,
}

impl Binary {
    /// A warning for each capability, extension or version that the module needs and does not
    /// declare, at the first op that needs it.
    pub fn unmet_requirements(&self) -> Vec<Diagnostic> {
        let describe = |Unmet {
                            what,
                            remedy,
                            location,
                        }| {
            let choices = |names: Vec<String>| names.join(" or ");
            let remedy = match remedy {
                Remedy::Capability(any) => format!(
                    "the capability {}",
                    choices(
                        any.iter()
                            .map(|capability| format!("`{capability:?}`"))
                            .collect()
                    )
                ),
                Remedy::OlderVersion(minor) => format!("a version no later than v1.{minor}"),
                Remedy::Version(minor, extensions) => {
                    let extensions = extensions
                        .iter()
                        .map(|name| format!("the extension `{name}`"));
                    choices(
                        minor
                            .map(|minor| format!("v1.{minor}"))
                            .into_iter()
                            .chain(extensions)
                            .collect(),
                    )
                }
            };
            Diagnostic::warning(location, format!("{what} needs {remedy}"))
                .with_help("add that to the module's `requires`, or use `--update-vce`")
        };
        self.unmet().into_iter().map(describe).collect()
    }

    /// Adds to `requirements` what this binary lacks, and returns whether there was anything. What
    /// is added may need more in its turn.
    pub(crate) fn add_requirements(
        &self,
        context: &Context,
        requirements: &mut Requirements,
    ) -> bool {
        let before = requirements.clone();
        let mut remedies: Vec<_> = self.unmet().into_iter().map(|unmet| unmet.remedy).collect();
        // What has no alternative goes first, since it may settle a choice.
        remedies.sort_by_key(|remedy| {
            !matches!(remedy, Remedy::Capability([_]) | Remedy::Version(_, []))
        });
        for remedy in remedies {
            match remedy {
                Remedy::Capability(any) if any.len() > 1 && *requirements != before => {}
                Remedy::Capability(any) => {
                    // `Kernel` would make a shader something else, so it is the last choice.
                    let choice = any
                        .iter()
                        .min_by_key(|&&capability| capability == Capability::Kernel);
                    requirements.capabilities.extend(
                        choice.filter(|choice| !requirements.capabilities.contains(choice)),
                    );
                }
                Remedy::Version(Some(minor), _)
                    if u32::from(minor) <= requirements.version.value() => {}
                Remedy::Version(_, [extension, ..]) => {
                    let extension = Text::new(context, extension);
                    if !requirements.extensions.contains(&extension) {
                        requirements.extensions.push(extension);
                    }
                }
                Remedy::Version(minor, []) => {
                    requirements.version = minor
                        .and_then(|minor| Version::from_value(minor.into()))
                        .unwrap_or(requirements.version)
                }
                Remedy::OlderVersion(_) => {}
            }
        }
        *requirements != before
    }

    fn unmet(&self) -> Vec<Unmet> {
        let words = self.words();
        let all = instructions(words, HEADER_WORDS, words.len());
        let mut checker = Checker {
            minor: (words[1] >> 8) as u8,
            ..Checker::default()
        };
        for inst in all.take_while(|inst| inst.opcode != op::MemoryModel) {
            match (inst.opcode, inst.operands) {
                (op::Capability, &[capability])
                | (op::ConditionalCapabilityINTEL, &[_, capability]) => {
                    checker.declare(Capability(capability))
                }
                (op::Extension, name) | (op::ConditionalExtensionINTEL, [_, name @ ..]) => {
                    _ = checker.extensions.insert(string_bytes(name).into())
                }
                _ => {}
            }
        }
        for &(offset, location) in &self.samples {
            checker.location = location;
            if let Ok(inst) = Inst::at(words, offset) {
                checker.instruction(inst);
            }
        }
        checker.unmet
    }
}

impl Checker {
    fn declare(&mut self, capability: Capability) {
        if self.capabilities.insert(capability) {
            for &implied in Capability::ROWS
                .rows_of(capability.0)
                .flat_map(|row| row.needs.capabilities)
            {
                self.declare(implied);
            }
        }
    }

    #[inline]
    fn instruction(&mut self, inst: Inst<'_>) {
        let row = inst.opcode.row();
        // Where a capability allows an instruction, it is the capability that needs a version or an extension.
        let is_by_capability =
            !row.needs.capabilities.is_empty() && inst.opcode != op::TerminateInvocation;
        self.check(
            if is_by_capability {
                ANY.with(row.needs.capabilities)
            } else {
                row.needs
            },
            || format!("`{}`", inst.opcode),
        );
        if let Some((needs, what)) = beyond_the_grammar(inst) {
            self.check(needs, || what.into());
        }
        if row
            .operands
            .iter()
            .any(|operand| matches!(operand.kind, Kind::Enum(_)))
        {
            // The writer has made this instruction, so it fits the grammar as far as that is checked here.
            _ = for_each_piece(inst, row.operands, inst.operands, &mut |piece| {
                self.enumerant(inst, piece);
                Ok(())
            });
        }
    }

    fn enumerant(&mut self, inst: Inst<'_>, piece: Piece<'_>) {
        let Piece::Enum(rows, value) = piece else {
            return;
        };
        // A block may have these members without the stage using them.
        let is_optional = rows.def() == BuiltIn::DEF
            && matches!(
                BuiltIn(value),
                BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
            );
        for row in rows.rows_of(value).filter(|_| !is_optional) {
            let needs = if inst.opcode == op::Capability {
                row.needs.with(&[])
            } else {
                row.needs
            };
            self.check(needs, || {
                format!("`{}`", enumerant_text(rows.def(), row.value))
            });
        }
    }

    #[inline]
    fn check(&mut self, needs: Needs, what: impl Fn() -> String) {
        if !needs.capabilities.is_empty()
            && !needs
                .capabilities
                .iter()
                .any(|capability| self.capabilities.contains(capability))
        {
            self.report(Remedy::Capability(needs.capabilities), &what);
        }
        let is_too_old = needs
            .since
            .map_or(!needs.extensions.is_empty(), |since| since > self.minor);
        if is_too_old
            && !needs
                .extensions
                .iter()
                .any(|extension| self.extensions.contains(extension.as_bytes()))
        {
            self.report(Remedy::Version(needs.since, needs.extensions), &what);
        }
        if let Some(until) = needs.until.filter(|&until| until < self.minor) {
            self.report(Remedy::OlderVersion(until), &what);
        }
    }

    #[cold]
    fn report(&mut self, remedy: Remedy, what: &dyn Fn() -> String) {
        if self.unmet.iter().all(|unmet| unmet.remedy != remedy) {
            self.unmet.push(Unmet {
                what: what(),
                remedy,
                location: self.location,
            });
        }
    }
}

/// Those instructions of a section that may be the first to need something. Of most opcodes, one stands for all.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    /// Each with its offset.
    pub(crate) found: Vec<(usize, Location)>,
    /// By opcode: up to how many words an instruction needs no more than one that has been found.
    settled: Vec<u16>,
}

impl Samples {
    /// Considers the next instruction, which is a core one of `count` words.
    #[inline]
    pub(crate) fn offer(
        &mut self,
        opcode: Opcode,
        offset: usize,
        count: usize,
        location: Location,
    ) {
        if self
            .settled
            .get(opcode.index())
            .is_none_or(|&settled| count > usize::from(settled))
        {
            self.settled
                .resize(self.settled.len().max(opcode.index() + 1), 0);
            self.settled[opcode.index()] = words_without_needs(opcode);
            self.found.push((offset, location));
        }
    }
}

/// Up to how many words an instruction has no operand that could need anything.
#[inline(never)]
fn words_without_needs(opcode: Opcode) -> u16 {
    let row = opcode.row();
    if row.class == Class::Type || opcode == op::ExtInstImport {
        return 0;
    }
    let head = 1 + usize::from(row.produces == Produces::Typed) + usize::from(opcode.has_result());
    let first_enum = row
        .operands
        .iter()
        .position(|operand| matches!(operand.kind, Kind::Enum(_)));
    first_enum.map_or(u16::MAX, |position| (head + position) as u16)
}

/// What the specification's prose asks of an instruction for its literal operands.
#[inline]
fn beyond_the_grammar(inst: Inst<'_>) -> Option<(Needs, &'static str)> {
    use Capability as C;
    const WIDE: C = C::ArbitraryPrecisionIntegersINTEL;
    let (capabilities, what): (&'static [Capability], _) = match (inst.opcode, inst.operands) {
        (op::TypeInt, [8, _]) => (
            &[
                C::Int8,
                C::StorageBuffer8BitAccess,
                C::StoragePushConstant8,
                C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
            ],
            "an 8-bit integer",
        ),
        (op::TypeInt, [16, _]) => (
            &[
                C::Int16,
                C::StorageBuffer16BitAccess,
                C::StoragePushConstant16,
                C::StorageInputOutput16,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ],
            "a 16-bit integer",
        ),
        (op::TypeInt, [64, _]) => (&[C::Int64], "a 64-bit integer"),
        (op::TypeInt, [4, _]) => (&[C::Int4TypeINTEL, WIDE], "a 4-bit integer"),
        (op::TypeInt, &[width, _]) if width != 32 => (&[WIDE], "an integer of this width"),
        (op::TypeFloat, [16]) => (
            &[
                C::Float16,
                C::Float16Buffer,
                C::StorageBuffer16BitAccess,
                C::StoragePushConstant16,
                C::StorageInputOutput16,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ],
            "`f16`",
        ),
        (op::TypeFloat, [64]) => (&[C::Float64], "`f64`"),
        (op::TypeFloat, &[_, encoding]) if FPEncoding(encoding) == FPEncoding::BFloat16KHR => {
            (&[C::BFloat16TypeKHR], "`bf16`")
        }
        (op::TypeVector, [_, 8 | 16]) => {
            (&[C::Vector16, C::LongVectorEXT], "a vector of this length")
        }
        (op::TypeVector, [_, 5..=u32::MAX]) => (
            &[C::LongVectorEXT, C::VectorAnyINTEL],
            "a vector of this length",
        ),
        (op::ExtInstImport, name) if string_bytes(name).starts_with(b"NonSemantic.") => {
            return Some((
                Needs {
                    since: Some(6),
                    extensions: &["SPV_KHR_non_semantic_info"],
                    ..ANY
                },
                "a non-semantic instruction",
            ));
        }
        _ => return None,
    };
    Some((ANY.with(capabilities), what))
}
