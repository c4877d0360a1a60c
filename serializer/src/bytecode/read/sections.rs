//! Reads the header of a file, and finds its sections.

use super::cursor::Cursor;
use crate::bytecode::format::{Code, MAGIC, Section, VERSION};
use koine_ir::Diagnostic;

pub(super) struct Sections<'a> {
    pub(super) version: u64,
    pub(super) file_size: usize,
    pub(super) strings: Cursor<'a>,
    pub(super) dialects: Cursor<'a>,
    pub(super) entries: Cursor<'a>,
    pub(super) entry_sizes: Cursor<'a>,
    pub(super) ops: Cursor<'a>,
    pub(super) resources: Option<ResourceSections<'a>>,
    pub(super) properties: Option<Cursor<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct ResourceSections<'a> {
    pub(super) sizes: Cursor<'a>,
    pub(super) contents: Cursor<'a>,
}

impl<'a> Sections<'a> {
    pub(super) fn read(mut file: Cursor<'a>) -> Result<Self, Diagnostic> {
        let version = header(&mut file)?;
        let mut found = [None; Section::ALL.len()];
        while !file.rest().is_empty() {
            let start = file;
            let (section, contents) = file.section()?;
            if found[section as usize].replace(contents).is_some() {
                return Err(start.error(format_args!("section {} comes twice", section.number())));
            }
        }
        let optional = |section: Section| found[section as usize];
        let required = |section: Section| {
            optional(section).ok_or_else(|| {
                file.error(format_args!(
                    "the file ends without section {}",
                    section.number()
                ))
            })
        };
        let mut sections = Self {
            version,
            file_size: file.offset(),
            strings: required(Section::Strings)?,
            dialects: required(Section::Dialects)?,
            entries: required(Section::Entries)?,
            entry_sizes: required(Section::EntrySizes)?,
            ops: required(Section::Ops)?,
            resources: None,
            properties: optional(Section::Properties),
        };
        if optional(Section::Resources).is_some() || optional(Section::ResourceSizes).is_some() {
            sections.resources = Some(ResourceSections {
                sizes: required(Section::ResourceSizes)?,
                contents: required(Section::Resources)?,
            });
        }
        Ok(sections)
    }
}

/// Gives the version.
fn header(file: &mut Cursor<'_>) -> Result<u64, Diagnostic> {
    if !file.rest().starts_with(MAGIC) {
        return Err(file.error("this is not MLIR bytecode: it does not start with `ML\\xEFR`"));
    }
    if u32::try_from(file.rest().len()).is_err() {
        return Err(file.error("bytecode of 4 GiB or more cannot be read"));
    }
    file.part(MAGIC.len() as u64)?;
    let start = *file;
    let version = file.number()?;
    if version > VERSION {
        let error = start.error(format_args!(
            "this is bytecode version {version}, and the newest known is {VERSION}"
        ));
        return Err(error.with_help(format!(
            "have it written with `--emit-bytecode-version={VERSION}`"
        )));
    }
    // The producer's name says nothing about the contents.
    while file.byte()? != 0 {}
    Ok(version)
}
