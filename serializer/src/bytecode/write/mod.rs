//! Writes bytecode in three steps: find what the ops use, number it, and encode the ops.
//!
//! The first and last steps take batches of [units](units) on several threads. A batch has a fixed
//! size and the results are joined in order, so the bytes do not depend on the threads.

mod attributes;
mod buffer;
mod entries;
mod ops;
mod properties;
mod resources;
mod shared;
mod survey;
mod tables;
mod tally;
mod types;
mod units;

use super::format::{MAGIC, Section, VERSION};
use buffer::Buffer;
use koine_ir::Module;
use koine_ir::limits::PARALLEL_FROM;
use rayon::prelude::*;
use std::io;
use survey::Survey;
use tables::Tables;
use units::Units;

/// It has no version, so that equal modules give equal files in every release.
const PRODUCER: &[u8] = b"Koine\0";

/// Writes `module`, which must be verified, as bytecode of version 6.
///
/// A module that the format cannot hold is an error of the kind `InvalidInput`, and nothing is written.
pub fn write(module: &Module, out: &mut dyn io::Write) -> io::Result<()> {
    let units = Units::of(module.top());
    let batches: Vec<_> = units.all().chunks(2 * PARALLEL_FROM).collect();
    let surveys = each(batches.len(), |batch| Survey::of(batches[batch]));
    let mut tables = Tables::new(module, &surveys);
    let indices = ops::Indices::of(&tables);
    let encoded = each(batches.len(), |batch| {
        ops::encode(
            batches[batch],
            &surveys[batch],
            &tables,
            &indices,
            tables.first_points[batch],
        )
    });
    let mut pieces = Vec::new();
    for batch in encoded {
        pieces.extend(batch.pieces);
        tables.attr_entries.append(batch.points);
    }
    let joined = units.join(&pieces);
    drop(pieces);
    let resources = resources::encode(module, &mut tables)?;

    let mut head = Buffer::default();
    head.bytes(MAGIC).number(VERSION).bytes(PRODUCER);
    head.section(Section::Dialects, &tables.dialect_section(&joined.marks));
    head.section(Section::Strings, &tables.string_section());
    head.section(Section::Properties, &tables.property_section());
    resources.write(&mut head);
    out.write_all(head.as_bytes())?;
    entries::write_sections(&tables.attr_entries, &tables.type_entries, out)?;
    write_section(Section::Ops, &[&joined.bytes], out)
}

/// Runs `job` for each batch. A single one starts no threads.
fn each<T: Send>(batches: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if batches == 1 {
        vec![job(0)]
    } else {
        (0..batches).into_par_iter().map(job).collect()
    }
}

/// Writes a large section without copying its parts together first.
fn write_section(section: Section, parts: &[&Buffer], out: &mut dyn io::Write) -> io::Result<()> {
    let length = parts.iter().map(|part| part.len()).sum();
    out.write_all(Buffer::default().section_header(section, length).as_bytes())?;
    for part in parts {
        out.write_all(part.as_bytes())?;
    }
    Ok(())
}
