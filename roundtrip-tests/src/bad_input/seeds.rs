//! The inputs that mutation starts from: the project's own test files, in each reader's format.

use super::Reader;
use crate::{files, sample};
use koine_cli::Driver;
use koine_parser::editing::sections;
use std::fs;
use std::path::Path;

/// The folders that hold test files and examples, relative to this crate.
const FOLDERS: &[&str] = &[".", "../examples"];

impl Reader {
    /// Each test file in this format, section by section, each section of text that converts to it, and the
    /// first steps of its [extremes](Self::extremes).
    pub fn seeds(self) -> Vec<Vec<u8>> {
        let mut seeds = match self {
            Self::Unknown => own_files(self, &["files/unknown"]),
            Self::Irdl => return super::irdl::seeds(),
            _ => own_files(self, FOLDERS),
        };
        seeds.extend(
            self.extremes()
                .filter(|extreme| !extreme.doubles())
                .map(|extreme| extreme.build(2)),
        );
        if matches!(self, Self::Spirv | Self::Bytecode | Self::Json) {
            let driver = Driver::standard().dialect(&sample::DIALECT);
            let command = [
                "translate",
                "--allow-unregistered-dialect",
                "--to",
                self.format(),
            ];
            let runs = own_files(Self::Text, FOLDERS)
                .into_iter()
                .map(|text| driver.capture(command, &text));
            seeds.extend(runs.filter(|run| run.status == 0).map(|run| run.stdout));
        }
        seeds
    }
}

fn own_files(reader: Reader, folders: &[&str]) -> Vec<Vec<u8>> {
    let folders = folders
        .iter()
        .map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let mut seeds = Vec::new();
    for path in folders.flat_map(|folder| files(folder, &[reader.format(), "mlir"])) {
        if path
            .extension()
            .is_some_and(|extension| extension == reader.format())
        {
            let bytes = fs::read(path).expect("a test file can be read");
            match std::str::from_utf8(&bytes) {
                Ok(text) => seeds.extend(sections(text).iter().map(|section| section.text.into())),
                Err(_) => seeds.push(bytes),
            }
        }
    }
    seeds
}
