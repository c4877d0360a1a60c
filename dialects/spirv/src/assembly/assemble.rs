//! From assembly to words.

use super::numbers::NumberType;
use super::tokens::{Token, tokens};
use crate::attributes::Version;
use crate::binary::{Binary, MAGIC, MAX_INSTRUCTION_WORDS, string_to_words};
use crate::grammar::{
    Enumeration, Kind, OPCODE_ALIASES, Opcode, OperandRow, Produces, SETS, SPELLINGS, Set, op,
};
use koine_ir::definition::Arity;
use koine_ir::{Context, Diagnostic, Location, Text, closest_name};
use rustc_hash::FxHashMap;

/// Assembles `text`, whose first line has the number `first_line` in `file_name`.
///
/// Without a `version`, it is the one that a comment `; Version: 1.3` gives, and otherwise the latest.
pub fn assemble(
    context: &Context,
    file_name: &str,
    text: &str,
    first_line: u32,
    version: Option<Version>,
) -> Result<Binary, Diagnostic> {
    let tokens = tokens(Text::new(context, file_name), text, first_line)?;
    let version = version
        .or_else(|| version_in_comment(text))
        .unwrap_or(Version::V1_6);
    let mut assembler = Assembler {
        words: vec![MAGIC, 1 << 16 | version.value() << 8, 0, 0, 0],
        ..Assembler::default()
    };
    for row in SETS[0].rows {
        assembler.opcodes.insert(row.opcode.name(), row.opcode);
    }
    assembler.opcodes.extend(OPCODE_ALIASES.iter().copied());
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        let (instruction, later) = rest.split_at(instruction_length(rest));
        assembler.instruction(instruction)?;
        rest = later;
    }
    let undefined = assembler
        .ids
        .iter()
        .filter(|(_, id)| !id.is_defined)
        .min_by_key(|(_, id)| id.number);
    if let Some((name, id)) = undefined {
        return Err(Token {
            text: name,
            location: id.first_use,
        }
        .error(format!("`{name}` is not defined")));
    }
    assembler.words[3] = assembler.ids.len() as u32 + 1;
    Ok(Binary {
        symbol_ids: FxHashMap::default(),
        words: assembler.words,
        locations: assembler.locations,
    })
}

/// The version that a comment such as `; Version: 1.3` gives, at the top of the assembly `text`.
pub fn version_in_comment(text: &str) -> Option<Version> {
    let mut comments = text
        .lines()
        .map_while(|line| line.trim_start().strip_prefix(';'));
    let minor = comments.find_map(|comment| comment.trim().strip_prefix("Version: 1."))?;
    Version::from_value(minor.parse().ok()?)
}

/// How many of `tokens` come before the second instruction.
fn instruction_length(tokens: &[Token<'_>]) -> usize {
    let has_result_at = |position: usize| {
        tokens
            .get(position + 1)
            .is_some_and(|next| next.text == "=")
    };
    let mut length = if has_result_at(0) { 3 } else { 1 };
    while length < tokens.len() && !tokens[length].is_opcode() && !has_result_at(length) {
        length += 1;
    }
    length.min(tokens.len())
}

struct Id {
    number: u32,
    first_use: Location,
    is_defined: bool,
}

#[derive(Default)]
struct Assembler<'t> {
    words: Vec<u32>,
    locations: Vec<Location>,
    opcodes: FxHashMap<&'static str, Opcode>,
    ids: FxHashMap<&'t str, Id>,
    /// For each numeric type, and each value of one.
    number_types: FxHashMap<u32, NumberType>,
    sets: FxHashMap<u32, &'static Set>,
}

/// The operands of one instruction that have not been read yet.
struct Operands<'o, 't> {
    opcode: Token<'t>,
    rest: &'o [Token<'t>],
}

impl<'t> Operands<'_, 't> {
    fn take(&mut self, name: &str) -> Result<Token<'t>, Diagnostic> {
        let opcode = self.opcode;
        self.rest
            .split_off_first()
            .copied()
            .ok_or_else(|| opcode.error(format!("`{}` lacks its operand `{name}`", opcode.text)))
    }
}

impl<'t> Assembler<'t> {
    fn instruction(&mut self, tokens: &[Token<'t>]) -> Result<(), Diagnostic> {
        let (result, mut operands) = match *tokens {
            [result, equals, opcode, ref rest @ ..] if equals.text == "=" => {
                (Some(result), Operands { opcode, rest })
            }
            [opcode, ref rest @ ..] => (None, Operands { opcode, rest }),
            [] => return Ok(()),
        };
        let name = operands.opcode;
        let opcode = self.opcode(name, name.text.strip_prefix("Op").unwrap_or(""))?;
        let start = self.words.len();
        self.words.push(0);
        let mut number_type = None;
        if opcode.row().produces == Produces::Typed {
            let ty = self.id(operands.take("result type")?)?;
            number_type = self.number_types.get(&ty).copied();
        }
        let id = match (result, opcode.has_result()) {
            (Some(result), true) => self.define(result)?,
            (None, false) => 0,
            (Some(result), false) => {
                return Err(result.error(format!("`{opcode}` gives no result")));
            }
            (None, true) => {
                return Err(name.error(format!(
                    "`{opcode}` gives a result, so it needs `%name =` before it"
                )));
            }
        };
        let first_operand = self.words.len();
        self.operands(opcode, number_type, &mut operands)?;
        if let Some(extra) = operands.rest.first() {
            return Err(extra.error(format!(
                "`{opcode}` has no more operands, so an instruction should start here"
            )));
        }
        let count = self.words.len() - start;
        if count > MAX_INSTRUCTION_WORDS {
            return Err(name.error(format!(
                "this takes {count} words, and the most is {MAX_INSTRUCTION_WORDS}"
            )));
        }
        self.words[start] = (count as u32) << 16 | u32::from(opcode.number());
        self.locations.push(result.unwrap_or(name).location);
        let written = &self.words[first_operand..];
        if let Some(ty) = NumberType::declared_by(opcode, written).or(number_type) {
            self.number_types.insert(id, ty);
        }
        if opcode == op::ExtInstImport
            && let Some(set) = Set::imported_as(&String::from_utf8_lossy(
                &crate::binary::string_bytes(written),
            ))
        {
            self.sets.insert(id, set);
        }
        Ok(())
    }

    /// `name` is the part of `token` after any `Op`.
    fn opcode(&self, token: Token<'_>, name: &str) -> Result<Opcode, Diagnostic> {
        match self.opcodes.get(name) {
            Some(&opcode) => Ok(opcode),
            None => Err(unknown(
                token,
                "an instruction",
                closest_name(name, SETS[0].rows.iter().map(|row| row.opcode.name())),
            )),
        }
    }

    fn operands(
        &mut self,
        opcode: Opcode,
        result: Option<NumberType>,
        operands: &mut Operands<'_, 't>,
    ) -> Result<(), Diagnostic> {
        match opcode {
            op::Constant | op::SpecConstant => {
                let ty = result.ok_or_else(|| {
                    operands.opcode.error(format!(
                        "`{opcode}` needs an integer or float type of at most 64 bits"
                    ))
                })?;
                self.number(operands.take("value")?, ty)?;
                // Words that are spelled one by one.
                while operands
                    .rest
                    .first()
                    .is_some_and(|next| next.text.starts_with('!'))
                {
                    self.number(operands.take("value")?, ty)?;
                }
                Ok(())
            }
            op::Switch => {
                let selector = operands.take("selector")?;
                let id = self.id(selector)?;
                let ty = self.number_types.get(&id).copied().ok_or_else(|| {
                    selector.error("a selector must be an integer that is defined before it")
                })?;
                self.id(operands.take("default")?)?;
                while !operands.rest.is_empty() {
                    self.number(operands.take("literal")?, ty)?;
                    self.id(operands.take("label")?)?;
                }
                Ok(())
            }
            op::SpecConstantOp => {
                let name = operands.take("opcode")?;
                let wrapped = self.opcode(name, name.text)?;
                self.words.push(wrapped.number().into());
                self.rows(wrapped.operands(), operands)
            }
            op::ExtInst | op::ExtInstWithForwardRefsKHR => self.extended(operands),
            _ => self.rows(opcode.operands(), operands),
        }
    }

    fn extended(&mut self, operands: &mut Operands<'_, 't>) -> Result<(), Diagnostic> {
        let import = self.id(operands.take("set")?)?;
        let name = operands.take("instruction")?;
        let set = self.sets.get(&import).copied();
        if let Some(opcode) = set.and_then(|set| set.named(name.text)) {
            self.words.push(opcode.number().into());
            self.rows(opcode.operands(), operands)?;
        } else if NumberType::WORD.parse(name.text).is_ok() {
            self.number(name, NumberType::WORD)?;
        } else {
            let names = set
                .into_iter()
                .flat_map(|set| set.rows)
                .map(|row| row.opcode.name());
            return Err(unknown(
                name,
                "an instruction of this set",
                closest_name(name.text, names),
            ));
        }
        // A later revision of a non-semantic set may have more operands.
        while set.is_none_or(Set::is_non_semantic) && !operands.rest.is_empty() {
            self.id(operands.take("operand")?)?;
        }
        Ok(())
    }

    fn rows<'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r OperandRow>,
        operands: &mut Operands<'_, 't>,
    ) -> Result<(), Diagnostic> {
        for row in rows {
            if row.arity == Arity::One || row.arity == Arity::Optional && !operands.rest.is_empty()
            {
                self.operand(row, operands)?;
            }
            while row.arity == Arity::Variadic && !operands.rest.is_empty() {
                self.operand(row, operands)?;
            }
        }
        Ok(())
    }

    fn operand(
        &mut self,
        row: &OperandRow,
        operands: &mut Operands<'_, 't>,
    ) -> Result<(), Diagnostic> {
        let token = operands.take(row.name)?;
        match row.kind {
            Kind::Special if !token.text.starts_with('%') => self.number(token, NumberType::WORD),
            Kind::Id | Kind::Special => {
                self.id(token)?;
                Ok(())
            }
            Kind::Integer if row.arity == Arity::Variadic && token.string().is_some() => {
                self.string(token)
            }
            Kind::Integer => self.number(token, NumberType::WORD),
            Kind::Float => self.number(token, NumberType::single()),
            Kind::String if token.text.starts_with('!') => self.raw_string(token, operands),
            Kind::String => self.string(token),
            Kind::Enum(rows) => {
                let value = enumerant(rows, token)?;
                self.words.push(value);
                self.rows(rows.parameters(value), operands)
            }
        }
    }

    fn string(&mut self, token: Token<'_>) -> Result<(), Diagnostic> {
        let bytes = token
            .string()
            .ok_or_else(|| token.error("expected a string in double quotes"))?;
        if bytes.contains(&0) {
            return Err(token.error("this string has a NUL in it, which SPIR-V cannot hold"));
        }
        self.words.extend(string_to_words(&bytes));
        Ok(())
    }

    /// A string that is spelled word by word, up to the one that holds its NUL.
    fn raw_string(
        &mut self,
        first: Token<'t>,
        operands: &mut Operands<'_, 't>,
    ) -> Result<(), Diagnostic> {
        let mut token = first;
        loop {
            self.number(token, NumberType::WORD)?;
            let word = self.words[self.words.len() - 1];
            if word.to_le_bytes().contains(&0) {
                return Ok(());
            }
            token = match operands.rest.split_off_first() {
                Some(&next) if next.text.starts_with('!') => next,
                _ => return Err(token.error("this string has no end: no word holds a zero byte")),
            };
        }
    }

    fn number(&mut self, token: Token<'_>, ty: NumberType) -> Result<(), Diagnostic> {
        // After `!` comes one word, whatever the type.
        let (text, ty) = token
            .text
            .strip_prefix('!')
            .map_or((token.text, ty), |word| (word, NumberType::WORD));
        let bits = ty
            .parse(text)
            .map_err(|expected| token.error(format!("expected {expected}")))?;
        self.words
            .extend(&[bits as u32, (bits >> 32) as u32][..ty.word_count()]);
        Ok(())
    }

    /// Appends the number of the id `token`, and gives it.
    fn id(&mut self, token: Token<'t>) -> Result<u32, Diagnostic> {
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        if !token.text.strip_prefix('%').is_some_and(is_name) {
            return Err(token.error("expected an id: `%`, and then letters, digits and `_`"));
        }
        let number = self.ids.len() as u32 + 1;
        let id = self.ids.entry(token.text).or_insert(Id {
            number,
            first_use: token.location,
            is_defined: false,
        });
        self.words.push(id.number);
        Ok(id.number)
    }

    fn define(&mut self, token: Token<'t>) -> Result<u32, Diagnostic> {
        let number = self.id(token)?;
        let id = self
            .ids
            .get_mut(token.text)
            .expect("it has just been numbered");
        if id.is_defined {
            return Err(token
                .error(format!("`{}` is already defined", token.text))
                .with_label(id.first_use, "it first appears here"));
        }
        id.is_defined = true;
        Ok(number)
    }
}

/// The value of a name, or of flags joined by `|`.
fn enumerant(rows: &Enumeration, token: Token<'_>) -> Result<u32, Diagnostic> {
    let def = rows.def();
    if let Some(Ok(word)) = token
        .text
        .strip_prefix('!')
        .map(|word| NumberType::WORD.parse(word))
    {
        return Ok(word as u32);
    }
    let mut value = 0;
    for name in token
        .text
        .splitn(if def.is_flags() { usize::MAX } else { 1 }, '|')
    {
        let respelled = || {
            SPELLINGS
                .iter()
                .find(|spelling| spelling.def == def && spelling.name == name)
        };
        value |= match def.value_of(name).or_else(|| Some(respelled()?.value)) {
            Some(part) => part,
            None => {
                return Err(unknown(
                    token,
                    def.summary(),
                    closest_name(name, def.cases().iter().map(|case| case.name())),
                ));
            }
        };
    }
    Ok(value)
}

fn unknown(token: Token<'_>, what: &str, nearest: Option<&str>) -> Diagnostic {
    let error = token.error(format!("`{}` is not known as {what}", token.text));
    let prefix = if token.is_opcode() { "Op" } else { "" };
    match nearest {
        Some(nearest) => error.with_help(format!("did you mean `{prefix}{nearest}`?")),
        None => error,
    }
}
