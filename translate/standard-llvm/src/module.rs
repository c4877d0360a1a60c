//! Writes the globals and functions of a module.

use crate::code::{Code, Needs, Operand, quoted, string_symbol, symbol};
use crate::constants::constant;
use crate::convention::Signature;
use crate::function::Function;
use crate::ops::{Rules, print_value, refusal};
use crate::symbols::{Symbols, is_private, needs_starter, symbols};
use crate::types::{I32, LlvmType, comma_separated, lowered};
use koine_ir::declare::{Flag, Key};
use koine_ir::dialects::{builtin, func};
use koine_ir::syntax::function::signature;
use koine_ir::{Attr, Diagnostic, Module, Op};
use koine_standard::common::Shaped;
use koine_standard::memref;
use rustc_hash::FxHashSet;

const C_INTERFACE: Key<Flag> = Key::new("llvm.emit_c_interface");

/// The text of the verified `module` as LLVM IR, or an error for each function or global that has no such form.
///
/// Where `@main` takes nothing and does not give an `i32`, the program's `main` calls it, prints its results and gives 0.
pub fn write(module: &Module) -> Result<String, Vec<Diagnostic>> {
    koine_standard::common::refuse_replaced(module, koine_standard::DIALECTS)?;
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
        let has_zero = op
            .symbol_name()
            .is_some_and(|name| name.as_bytes(op.context()).contains(&0));
        let written = if has_zero {
            Err(op.error("has a zero byte in its name, which LLVM IR cannot hold"))
        } else if let Some(function) = func::Func::of(op) {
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
        self.claim(*op, &name)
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
                self.claim(*op, &name)?;
                self.define(linkage, &result, &name, &parameters, &body);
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
        self.claim(*op, &name)?;
        self.define(linkage, &result, &name, &parameters, &body);
        if C_INTERFACE.get(*op) {
            let mut code = Code::new(&mut self.needs);
            let parameters = signature.forward_from_c(&mut code, &name);
            let body = code.finish();
            self.claim(*op, &c_name)?;
            self.define("", &signature.c_result_type(), &c_name, &parameters, &body);
        }
        if needs_starter(*op) {
            let mut code = Code::new(&mut self.needs);
            for (value, &ty) in signature.call(&mut code, &name, &[]).iter().zip(results) {
                print_value(&mut code, *op, value, ty)?;
                code.printf("\n", &[]);
            }
            code.line(format_args!("ret i32 0"));
            let body = code.finish();
            self.claim(*op, "@main")?;
            self.define("", &I32, "@main", &[], &body);
        }
        Ok(())
    }

    fn define(
        &mut self,
        linkage: &str,
        result: &LlvmType,
        name: &str,
        parameters: &[Operand],
        body: &str,
    ) {
        // Without `nobuiltin`, LLVM takes a function called `abs` for C's, and ignores its body.
        self.text += &format!(
            "define {linkage}{result} {name}({}) nobuiltin {body}\n",
            comma_separated(parameters)
        );
    }

    /// Notes that `op` defines `name`, which nothing else may.
    fn claim(&mut self, op: Op<'_>, name: &str) -> Result<(), Diagnostic> {
        op.require(
            self.defined.insert(name.to_owned()),
            format_args!("needs the name `{name}` in LLVM IR, which is taken"),
        )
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
