//! Calls, of the module's functions and of those of LLVM and the C library.

use super::{Code, Operand, string_symbol, symbol};
use crate::types::{I1, I32, LlvmType, comma_separated};

impl Code<'_> {
    /// Calls what `callee` spells. The result of a function without one must not be used.
    pub(crate) fn call(
        &mut self,
        result: LlvmType,
        callee: &str,
        arguments: &[Operand],
    ) -> Operand {
        let arguments = comma_separated(arguments);
        if result == LlvmType::Void {
            self.line(format_args!("call void {callee}({arguments})"));
            return Operand::poison(result);
        }
        self.value(
            result.clone(),
            format_args!("call {result} {callee}({arguments})"),
        )
    }

    /// Calls a function of LLVM or of the C library.
    pub(crate) fn call_library(
        &mut self,
        result: LlvmType,
        name: &str,
        arguments: &[Operand],
    ) -> Operand {
        let callee = symbol(name.as_bytes());
        let declare = || {
            format!(
                "declare {result} {callee}({})",
                comma_separated(arguments.iter().map(|argument| &argument.ty))
            )
        };
        self.needs
            .declarations
            .entry(callee.clone())
            .or_insert_with(declare);
        self.call(result, &callee, arguments)
    }

    /// Calls `llvm.name`, whose result has the type of its first argument.
    pub(crate) fn intrinsic(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        let ty = arguments[0].ty.clone();
        self.call_library(
            ty.clone(),
            &format!("llvm.{name}.{}", ty.suffix()),
            arguments,
        )
    }

    pub(crate) fn copy_bytes(&mut self, target: &Operand, source: &Operand, count: &Operand) {
        let arguments = [
            target.clone(),
            source.clone(),
            count.clone(),
            Operand::new(I1, false),
        ];
        self.call_library(LlvmType::Void, "llvm.memmove.p0.p0.i64", &arguments);
    }

    pub(crate) fn allocate(&mut self, bytes: &Operand) -> Operand {
        self.call_library(LlvmType::Pointer, "malloc", std::slice::from_ref(bytes))
    }

    pub(crate) fn free(&mut self, pointer: &Operand) {
        self.call_library(LlvmType::Void, "free", std::slice::from_ref(pointer));
    }

    /// A pointer to `bytes`, with a zero after them.
    pub(crate) fn string(&mut self, bytes: &[u8]) -> Operand {
        let next = self.needs.strings.len();
        let number = *self.needs.strings.entry(bytes.to_vec()).or_insert(next);
        Operand::new(LlvmType::Pointer, string_symbol(number))
    }

    pub(crate) fn printf(&mut self, format: &str, arguments: &[Operand]) {
        self.needs
            .declarations
            .insert("@printf".into(), "declare i32 @printf(ptr, ...)".into());
        let arguments = [&[self.string(format.as_bytes())], arguments].concat();
        self.value(
            I32,
            format_args!(
                "call i32 (ptr, ...) @printf({})",
                comma_separated(arguments)
            ),
        );
    }
}
