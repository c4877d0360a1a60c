//! Writes the globals and functions of a module.

use crate::code::{Code, Needs, OWN_PREFIX, Operand, quoted, string_symbol, symbol};
use crate::constants::constant;
use crate::convention::Signature;
use crate::function::Function;
use crate::ops::{Rules, print_value, refusal};
use crate::types::{I32, LlvmType, comma_separated, lowered};
use koine_ir::declare::{Flag, Key};
use koine_ir::dialects::{builtin, func};
use koine_ir::syntax::function::signature;
use koine_ir::{Attr, Context, Diagnostic, Module, Op, Text, Type};
use koine_standard::common::Shaped;
use koine_standard::memref;
use rustc_hash::FxHashSet;

const C_INTERFACE: Key<Flag> = Key::new("llvm.emit_c_interface");

/// The functions of the C library that ops become calls of, here or in LLVM. A module may have its own meaning for them.
const RESERVED: &[&str] = &[
    "malloc", "calloc", "free", "memcpy", "memmove", "memset", "printf", "puts", "putchar",
    "fflush", "abort",
];

/// The same among the functions on floats, each of which also comes with an `f` after its name.
const RESERVED_MATH: &[&str] = &[
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "ceil",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "expm1",
    "floor",
    "fma",
    "fmax",
    "fmin",
    "fmod",
    "ldexp",
    "log",
    "log10",
    "log1p",
    "log2",
    "pow",
    "round",
    "roundeven",
    "sin",
    "sincos",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "trunc",
];

fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
        || RESERVED_MATH.contains(&name)
        || name
            .strip_suffix('f')
            .is_some_and(|stem| RESERVED_MATH.contains(&stem))
}

/// What each symbol is called in LLVM IR.
pub(crate) struct Symbols<'c> {
    context: &'c Context,
    /// Those whose own names are needed for something else.
    renamed: FxHashSet<Text>,
}

impl Symbols<'_> {
    pub(crate) fn name(&self, name: Text) -> String {
        let bytes = name.as_bytes(self.context);
        if self.renamed.contains(&name) {
            symbol(&[OWN_PREFIX.as_bytes(), b"own.", bytes].concat())
        } else {
            symbol(bytes)
        }
    }
}

/// The text of the verified `module` as LLVM IR, or an error for each function or global that has no such form.
///
/// Where `@main` takes nothing and does not give an `i32`, the program's `main` calls it, prints its results and gives 0.
pub fn write(module: &Module) -> Result<String, Vec<Diagnostic>> {
    let top = module.top();
    let ops: Vec<Op<'_>> = if top.is(builtin::Module::DEF) {
        top.children().collect()
    } else {
        vec![top]
    };
    let mut writer = Writer {
        symbols: symbols(module.context(), &ops),
        rules: Rules::new(),
        needs: Needs::default(),
        text: String::new(),
        defined: FxHashSet::default(),
    };
    let mut errors = Vec::new();
    for op in ops {
        let written = if let Some(function) = func::Func::of(op) {
            writer.function(function)
        } else if let Some(global) = memref::Global::of(op) {
            writer.global(global)
        } else {
            Err(refusal(op))
        };
        errors.extend(written.err());
    }
    if errors.is_empty() {
        Ok(writer.finish())
    } else {
        Err(errors)
    }
}

fn is_private(op: Op<'_>) -> bool {
    func::Func::SYM_VISIBILITY_KEY
        .get(op)
        .is_some_and(|visibility| visibility.as_str(op.context()) != "public")
}

/// Whether `op` is a `@main` that C could not start a program with.
fn needs_starter(op: Op<'_>) -> bool {
    let is_main = op
        .symbol_name()
        .is_some_and(|name| name.as_str(op.context()) == "main");
    let is_defined = op.regions().any(|region| region.entry().is_some());
    is_main
        && is_defined
        && signature(op)
            .is_some_and(|(inputs, results)| inputs.is_empty() && results != [Type::I32])
}

fn symbols<'c>(context: &'c Context, ops: &[Op<'_>]) -> Symbols<'c> {
    let mut renamed = FxHashSet::default();
    for &op in ops {
        let Some(name) = op.symbol_name() else {
            continue;
        };
        let text = name.as_str(context);
        let is_declaration = op.is(func::Func::DEF) && op.region(0).entry().is_none();
        // A function called `exp` must not take the place of the one that `math.exp` becomes.
        let may_clash = is_private(op)
            || is_reserved(text)
            || text.starts_with(OWN_PREFIX)
            || text.starts_with("llvm.");
        if needs_starter(op)
            || may_clash && !is_declaration && text != "main" && !is_external_global(op)
        {
            renamed.insert(name);
        }
    }
    Symbols { context, renamed }
}

fn is_external_global(op: Op<'_>) -> bool {
    memref::Global::of(op).is_some_and(|global| global.initial_value().is_none())
}

struct Writer<'c> {
    symbols: Symbols<'c>,
    rules: Rules,
    needs: Needs,
    text: String,
    /// The symbols that the text has so far.
    defined: FxHashSet<String>,
}

impl Writer<'_> {
    fn global(&mut self, op: memref::Global<'_>) -> Result<(), Diagnostic> {
        lowered(*op, op.ty())?;
        let memref = Shaped::of(op.context(), op.ty()).filter(|memref| memref.layout.is_none());
        let Some((count, element)) =
            memref.and_then(|memref| memref.element_count().zip(Some(memref.element)))
        else {
            return Err(op.error("can be written as LLVM IR only with the default layout"));
        };
        let ty = LlvmType::Array(count as u64, Box::new(lowered(*op, element)?));
        let contents = match op.initial_value() {
            Some(Attr::UNIT) => format!("{ty} zeroinitializer"),
            Some(value) => constant(*op, value, ty)?.to_string(),
            None => ty.to_string(),
        };
        let linkage = match op.initial_value() {
            None => "external ",
            Some(_) if is_private(*op) => "internal ",
            Some(_) => "",
        };
        let name = self.symbols.name(op.sym_name());
        let kind = if op.is_constant() {
            "constant"
        } else {
            "global"
        };
        let alignment = op
            .alignment()
            .map(|bytes| format!(", align {bytes}"))
            .unwrap_or_default();
        self.text += &format!("{name} = {linkage}{kind} {contents}{alignment}\n\n");
        self.defined.insert(name);
        Ok(())
    }

    fn function(&mut self, op: func::Func<'_>) -> Result<(), Diagnostic> {
        let (inputs, results) = signature(*op).unwrap_or_default();
        let signature = Signature::new(*op, inputs.iter().copied(), results.iter().copied())?;
        let name = self.symbols.name(op.sym_name());
        let c_name = symbol(&[b"_mlir_ciface_", op.sym_name().as_bytes(op.context())].concat());
        let linkage = if is_private(*op) && name != "@main" {
            "internal "
        } else {
            ""
        };
        let result = signature.result_type();
        let mut parameters = Vec::new();
        let mut code = Code::new(&mut self.needs);
        let Some(entry) = op.body().entry() else {
            if C_INTERFACE.get(*op) {
                let parameters = signature.forward_to_c(&mut code, &c_name);
                let body = code.finish();
                self.define(linkage, &result, name, &parameters, &body);
                self.declare(
                    &signature.c_result_type(),
                    c_name,
                    signature.c_parameter_types(),
                );
            } else {
                signature.receive(&mut code, &mut parameters);
                self.declare(
                    &result,
                    name,
                    parameters
                        .into_iter()
                        .map(|parameter| parameter.ty)
                        .collect(),
                );
            }
            return Ok(());
        };
        let arguments = signature.receive(&mut code, &mut parameters);
        let body = Function::new(code, &signature, &self.symbols, &self.rules)
            .write(entry, arguments)?
            .finish();
        self.define(linkage, &result, name.clone(), &parameters, &body);
        if C_INTERFACE.get(*op) {
            let mut code = Code::new(&mut self.needs);
            let parameters = signature.forward_from_c(&mut code, &name);
            let body = code.finish();
            self.define("", &signature.c_result_type(), c_name, &parameters, &body);
        }
        if needs_starter(*op) {
            let mut code = Code::new(&mut self.needs);
            for (value, &ty) in signature.call(&mut code, &name, &[]).iter().zip(results) {
                print_value(&mut code, *op, value, ty)?;
                code.printf("\n", &[]);
            }
            code.line(format_args!("ret i32 0"));
            let body = code.finish();
            self.define("", &I32, "@main".into(), &[], &body);
        }
        Ok(())
    }

    fn define(
        &mut self,
        linkage: &str,
        result: &LlvmType,
        name: String,
        parameters: &[Operand],
        body: &str,
    ) {
        // Without `nobuiltin`, LLVM takes a function called `abs` for C's, and ignores its body.
        self.text += &format!(
            "define {linkage}{result} {name}({}) nobuiltin {body}\n",
            comma_separated(parameters)
        );
        self.defined.insert(name);
    }

    fn declare(&mut self, result: &LlvmType, name: String, parameters: Vec<LlvmType>) {
        let declaration = format!("declare {result} {name}({})", comma_separated(parameters));
        self.needs.declarations.entry(name).or_insert(declaration);
    }

    fn finish(mut self) -> String {
        for (bytes, number) in self.needs.strings {
            let contents = [&bytes[..], &[0]].concat();
            self.text += &format!(
                "{} = private constant [{} x i8] c{}\n",
                string_symbol(number),
                contents.len(),
                quoted(&contents)
            );
        }
        for (name, declaration) in self.needs.declarations {
            if !self.defined.contains(&name) {
                self.text += &format!("{declaration}\n");
            }
        }
        self.text
    }
}
