//! From words to assembly.

use super::friendly_names::FriendlyNames;
use super::numbers::NumberType;
use crate::binary::{
    Binary, Fault, HEADER_WORDS, Index, Inst, Piece, for_each_piece, instructions, string_bytes,
};
use crate::grammar::{Kind, OperandRow, debug_break, debug_printf, op, spelling};
use koine_ir::input::without_lone_returns;
use koine_ir::{Context, Diagnostic};
use std::fmt::Write;

/// Where each opcode starts on its line, if its result's name leaves room.
const OPCODE_COLUMN: usize = 15;

impl Binary {
    /// The module as `spirv-dis` would show it, with friendly names. The bytes are UTF-8.
    pub fn to_assembly(&self, context: &Context) -> Result<Vec<u8>, Diagnostic> {
        disassemble(context, self.words())
            .map_err(|fault| Diagnostic::error(self.location_at(fault.offset()), fault.message()))
    }
}

fn disassemble(context: &Context, words: &[u32]) -> Result<Vec<u8>, Fault> {
    let index = Index::new(words)?;
    let header = format!(
        "; SPIR-V\n; Version: 1.{}\n; Generator: Koine\n; Bound: {}\n; Schema: 0\n",
        words[1] >> 8 & 0xff,
        words[3]
    );
    let mut writer = Writer {
        index: &index,
        names: FriendlyNames::new(context, &index),
        text: header.into_bytes(),
        word: String::new(),
    };
    for inst in instructions(words, HEADER_WORDS, words.len()) {
        writer.instruction(inst)?;
    }
    Ok(writer.text)
}

/// Whether reading a text file gives these bytes back. Strings in assembly have no escape for a byte.
fn survives_as_text(bytes: &[u8]) -> bool {
    match str::from_utf8(bytes) {
        Ok(text) => without_lone_returns(text.into()) == text,
        Err(_) => false,
    }
}

struct Writer<'a> {
    index: &'a Index<'a>,
    names: FriendlyNames<'a>,
    text: Vec<u8>,
    /// Room to format one word in.
    word: String,
}

impl<'a> Writer<'a> {
    fn instruction(&mut self, inst: Inst<'a>) -> Result<(), Fault> {
        let result = if inst.id == 0 {
            String::new()
        } else {
            format!("%{} =", self.names.of(inst.id))
        };
        self.text.extend(
            format!(
                "{result:>width$} {}",
                inst.opcode,
                width = OPCODE_COLUMN - 1
            )
            .bytes(),
        );
        if inst.type_id != 0 {
            self.id(inst.type_id);
        }
        match inst.opcode {
            op::Constant | op::SpecConstant => self.number(inst, inst.type_id, inst.operands)?,
            op::Switch => {
                self.id(inst.word(0));
                self.id(inst.word(1));
                let selector = self.index.require(inst, inst.word(0))?;
                for (literal, label) in self.index.cases(inst)? {
                    self.number(inst, selector.type_id, literal)?;
                    self.id(label);
                }
            }
            op::SpecConstantOp => {
                let (opcode, operands) = Index::wrapped(inst)?;
                self.add(opcode.name());
                self.operands(inst, opcode.operands(), operands)?;
            }
            _ => {
                let resolved = self.index.resolve(inst)?;
                if resolved.opcode.import().is_some() {
                    self.id(inst.word(0));
                    // `spirv-as` knows the one instruction of each of these sets only by its number.
                    if matches!(
                        resolved.opcode,
                        debug_printf::DebugPrintf | debug_break::DebugBreak
                    ) {
                        self.add(resolved.opcode.number());
                    } else {
                        self.add(resolved.opcode.name());
                    }
                }
                self.operands(inst, resolved.opcode.operands(), resolved.operands)?;
            }
        }
        self.text.push(b'\n');
        Ok(())
    }

    fn operands(
        &mut self,
        inst: Inst<'a>,
        rows: &[OperandRow],
        words: &'a [u32],
    ) -> Result<(), Fault> {
        // The only floats are parameters of an enumerant, and each is the only parameter.
        let mut has_float_parameter = false;
        // After a word that is spelled with `!`, `spirv-as` knows no enumerant by its name.
        let mut follows_raw_word = false;
        for_each_piece(inst, rows, words, &mut |piece| {
            match piece {
                Piece::Id(id) => self.id(id),
                Piece::Literal(bits) if has_float_parameter => {
                    self.add(NumberType::single().print(&[bits]))
                }
                Piece::Literal(word) => self.add(word),
                Piece::Text(words) => {
                    let bytes = string_bytes(words);
                    if survives_as_text(&bytes) {
                        self.string(&bytes);
                    } else {
                        follows_raw_word = true;
                        for word in words {
                            self.add(format_args!("!{word:#010x}"));
                        }
                    }
                }
                Piece::Enum(_, value) if follows_raw_word => self.add(format_args!("!{value}")),
                Piece::Enum(rows, value) => {
                    has_float_parameter = rows
                        .parameters(value)
                        .any(|parameter| matches!(parameter.kind, Kind::Float));
                    self.add(spelling(rows.def(), value));
                }
            }
            Ok(())
        })
    }

    /// Adds a space and `word`.
    fn add(&mut self, word: impl std::fmt::Display) {
        self.word.clear();
        write!(self.word, " {word}").expect("a string takes any text");
        self.text.extend(self.word.bytes());
    }

    fn id(&mut self, id: u32) {
        let name = format!("%{}", self.names.of(id));
        self.add(name);
    }

    fn number(&mut self, inst: Inst<'_>, type_id: u32, words: &[u32]) -> Result<(), Fault> {
        let ty = self.index.require(inst, type_id)?;
        let ty = NumberType::declared_by(ty.opcode, ty.operands)
            .ok_or_else(|| inst.fault("assembly has no spelling for a number of this type"))?;
        self.add(ty.print(words));
        Ok(())
    }

    fn string(&mut self, bytes: &[u8]) {
        self.text.extend(b" \"");
        for &byte in bytes {
            if byte == b'"' || byte == b'\\' {
                self.text.push(b'\\');
            }
            self.text.push(byte);
        }
        self.text.push(b'"');
    }
}
