//! Inputs that grow without end in one direction: by nesting, by a chain of names, or by doubling at each step.

mod llvm;
mod serialized;
mod spirv;
mod standard;
mod text;
mod tint;

use super::Reader;
use std::fmt;

/// One way for an input to grow. It shows as a file name.
#[derive(Clone, Copy)]
pub struct Extreme {
    reader: Reader,
    row: Row,
}

/// A name, the greatest number of steps that is read, and what makes the input of so many steps.
type Row = (&'static str, usize, fn(usize) -> Vec<u8>);

/// The number of steps for a shape that no limit bounds.
const ANY: usize = usize::MAX;

impl Extreme {
    /// The reader that it is for.
    pub fn reader(self) -> Reader {
        self.reader
    }

    /// The greatest number of steps that is read, if there is one.
    pub fn most(self) -> Option<usize> {
        if self.row.1 == ANY {
            None
        } else {
            Some(self.row.1)
        }
    }

    /// Whether each step doubles what the input stands for.
    pub fn doubles(self) -> bool {
        self.row.0.contains("doubling")
    }

    /// A number of steps that is far past every limit. A chain that has no limit is only a large module, and has fewer.
    pub fn far(self) -> usize {
        match self.row.0 {
            _ if self.doubles() => 1100,
            name if name.contains("chain") && self.most().is_none() => 10_000,
            _ => 100_000,
        }
    }

    /// The input of so many steps.
    pub fn build(self, steps: usize) -> Vec<u8> {
        self.row.2(steps)
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.row.0, self.reader.format())
    }
}

impl Reader {
    /// The ways in which its input can grow.
    pub fn extremes(self) -> impl Iterator<Item = Extreme> {
        let tables: &[&[Row]] = match self {
            Self::Text => &[text::ROWS, standard::ROWS],
            Self::Spirv => &[spirv::ROWS],
            Self::Bytecode => &[serialized::BYTECODE],
            Self::Json => &[serialized::JSON],
            Self::Tint => &[tint::ROWS],
            Self::Llvm => &[llvm::ROWS],
            Self::Unknown | Self::Irdl => &[],
        };
        let rows = tables.concat().into_iter();
        rows.map(move |row| Extreme { reader: self, row })
    }
}

fn nested(open: &str, inside: &str, close: &str, steps: usize) -> String {
    [open.repeat(steps), inside.into(), close.repeat(steps)].concat()
}

/// `link` for each step, with its number for `THIS` and the number before for `LAST`.
fn chain(link: &str, steps: usize) -> String {
    (1..=steps)
        .map(|step| {
            link.replace("THIS", &step.to_string())
                .replace("LAST", &(step - 1).to_string())
        })
        .collect()
}
