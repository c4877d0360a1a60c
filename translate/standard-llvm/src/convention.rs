//! How values go into and out of a function. Both conventions are MLIR's.
//!
//! A function takes each field of a memref as an argument, and gives several results as a struct. Its *C interface*
//! takes a pointer to each memref, and first one to the result if that is a struct.

use crate::code::{Code, Operand};
use crate::descriptor::{Descriptor, MemRef, Unranked};
use crate::types::{I64, LlvmType, lowered};
use koine_ir::{Context, Diagnostic, Op, Type};
use koine_standard::common::constraints::shaped_as;
use koine_standard::common::{Container, Shaped};

/// A parameter or a result.
#[derive(Clone, Debug)]
struct Slot<'c> {
    ty: LlvmType,
    memref: Option<Shaped<'c>>,
}

impl Slot<'_> {
    fn is_unranked(&self) -> bool {
        self.memref.is_some_and(|memref| !memref.is_ranked)
    }
}

/// The type of a function.
#[derive(Clone, Debug)]
pub(crate) struct Signature<'c> {
    context: &'c Context,
    inputs: Vec<Slot<'c>>,
    results: Vec<Slot<'c>>,
}

impl<'c> Signature<'c> {
    /// That of a function which `op` defines or calls.
    pub(crate) fn new(
        op: Op<'c>,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) -> Result<Self, Diagnostic> {
        let context = op.context();
        let slot = |ty| {
            Ok(Slot {
                ty: lowered(op, ty)?,
                memref: shaped_as(context, ty, Container::MemRef),
            })
        };
        Ok(Self {
            context,
            inputs: inputs
                .into_iter()
                .map(slot)
                .collect::<Result<_, Diagnostic>>()?,
            results: results
                .into_iter()
                .map(slot)
                .collect::<Result<_, Diagnostic>>()?,
        })
    }

    pub(crate) fn result_type(&self) -> LlvmType {
        match &self.results[..] {
            [] => LlvmType::Void,
            [only] => only.ty.clone(),
            several => LlvmType::Struct(several.iter().map(|result| result.ty.clone()).collect()),
        }
    }

    /// Names the parameters into `parameters`, and gives the value that each input is.
    pub(crate) fn receive(
        &self,
        code: &mut Code<'_>,
        parameters: &mut Vec<Operand>,
    ) -> Vec<Operand> {
        let mut values = Vec::new();
        for input in &self.inputs {
            let types = match input.memref {
                Some(memref) if memref.is_ranked => {
                    [vec![LlvmType::Pointer; 2], vec![I64; 1 + 2 * memref.rank()]].concat()
                }
                Some(_) => vec![I64, LlvmType::Pointer],
                None => vec![input.ty.clone()],
            };
            let fields: Vec<_> = types.into_iter().map(|ty| code.fresh(ty)).collect();
            values.push(match input.memref {
                Some(memref) if memref.is_ranked => Descriptor::of_flattened(&fields).pack(code),
                Some(_) => code.join(&fields),
                None => fields[0].clone(),
            });
            parameters.extend(fields);
        }
        values
    }

    /// Calls such a function with a value for each input, and gives its result as it is.
    fn call_packed(&self, code: &mut Code<'_>, callee: &str, values: &[Operand]) -> Operand {
        let mut arguments = Vec::new();
        for (input, value) in self.inputs.iter().zip(values) {
            if input.is_unranked() {
                let memref = Unranked::unpack(code, value);
                arguments.extend([memref.rank, memref.pointer]);
            } else if let Some(memref) = input
                .memref
                .and_then(|ty| MemRef::new(self.context, &ty, value.clone()))
            {
                arguments.extend(memref.unpack(code).flattened());
            } else {
                arguments.push(value.clone());
            }
        }
        code.call(self.result_type(), callee, &arguments)
    }

    /// Calls such a function, and gives a value for each result.
    pub(crate) fn call(
        &self,
        code: &mut Code<'_>,
        callee: &str,
        values: &[Operand],
    ) -> Vec<Operand> {
        let packed = self.call_packed(code, callee, values);
        let mut results = Vec::new();
        for (position, result) in self.results.iter().enumerate() {
            let mut value = if self.results.len() == 1 {
                packed.clone()
            } else {
                code.field(&packed, &[position])
            };
            if result.is_unranked() {
                value = Unranked::unpack(code, &value)
                    .moved_to_stack(code)
                    .pack(code);
            }
            results.push(value);
        }
        results
    }

    /// Ends such a function.
    pub(crate) fn give(&self, code: &mut Code<'_>, mut values: Vec<Operand>) {
        for (result, value) in self.results.iter().zip(&mut values) {
            if result.is_unranked() {
                *value = Unranked::unpack(code, value)
                    .copied_to_heap(code)
                    .pack(code);
            }
        }
        let packed = match &values[..] {
            [] => Operand::poison(LlvmType::Void),
            [only] => only.clone(),
            several => code.join(several),
        };
        give_packed(code, &packed);
    }

    fn returns_through_pointer(&self) -> bool {
        matches!(self.result_type(), LlvmType::Struct(_))
    }

    /// The result type of the C interface.
    pub(crate) fn c_result_type(&self) -> LlvmType {
        if self.returns_through_pointer() {
            LlvmType::Void
        } else {
            self.result_type()
        }
    }

    /// The parameter types of the C interface.
    pub(crate) fn c_parameter_types(&self) -> Vec<LlvmType> {
        let mut types = vec![LlvmType::Pointer; usize::from(self.returns_through_pointer())];
        for input in &self.inputs {
            types.push(if input.memref.is_some() {
                LlvmType::Pointer
            } else {
                input.ty.clone()
            });
        }
        types
    }

    /// Writes the body of the C interface to `callee`, and gives its parameters.
    pub(crate) fn forward_from_c(&self, code: &mut Code<'_>, callee: &str) -> Vec<Operand> {
        let parameters: Vec<_> = self
            .c_parameter_types()
            .into_iter()
            .map(|ty| code.fresh(ty))
            .collect();
        let (result, inputs) = parameters.split_at(usize::from(self.returns_through_pointer()));
        let mut values = Vec::new();
        for (input, parameter) in self.inputs.iter().zip(inputs) {
            values.push(if input.memref.is_some() {
                code.load(&input.ty, parameter)
            } else {
                parameter.clone()
            });
        }
        let packed = self.call_packed(code, callee, &values);
        match result.first() {
            Some(pointer) => {
                code.store(&packed, pointer);
                code.line(format_args!("ret void"));
            }
            None => give_packed(code, &packed),
        }
        parameters
    }

    /// Writes the body of a function that C defines as the interface `callee`, and gives its parameters.
    pub(crate) fn forward_to_c(&self, code: &mut Code<'_>, callee: &str) -> Vec<Operand> {
        let mut parameters = Vec::new();
        let mut arguments = Vec::new();
        if self.returns_through_pointer() {
            arguments.push(code.spill(&Operand::poison(self.result_type())));
        }
        for (input, value) in self.inputs.iter().zip(self.receive(code, &mut parameters)) {
            arguments.push(if input.memref.is_some() {
                code.spill(&value)
            } else {
                value
            });
        }
        let mut packed = code.call(self.c_result_type(), callee, &arguments);
        if self.returns_through_pointer() {
            packed = code.load(&self.result_type(), &arguments[0]);
        }
        give_packed(code, &packed);
        parameters
    }
}

fn give_packed(code: &mut Code<'_>, packed: &Operand) {
    match packed.ty {
        LlvmType::Void => code.line(format_args!("ret void")),
        _ => code.line(format_args!("ret {packed}")),
    }
}
