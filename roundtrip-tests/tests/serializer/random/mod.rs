//! Random IR comes back from every form.

mod data;
mod ops;

use crate::Random;
use koine_ir::{Context, Module, Type, print, verify};
use roundtrip_tests::forms::{Form, check_every_form};

/// Builds one module.
struct Generator<'c> {
    context: &'c Context,
    random: Random,
    /// The identified types so far, of which some are still being built.
    records: Vec<Type>,
    next_id: u64,
}

impl Generator<'_> {
    /// Up to `most` items.
    fn some<T, C: FromIterator<T>>(
        &mut self,
        most: usize,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> C {
        (0..self.random.below(most + 1))
            .map(|_| item(self))
            .collect()
    }

    fn maybe<T>(&mut self, item: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.random.one_in(2).then(|| item(self))
    }

    fn fresh_id(&mut self) -> u64 {
        self.next_id += 1 + self.random.below(3) as u64;
        self.next_id
    }
}

/// A verified module with `functions` functions.
pub(crate) fn module(seed: u64, functions: usize) -> Module {
    let context = Context::new(&crate::sample::registry());
    let module = Generator {
        context: &context,
        random: Random(seed),
        records: Vec::new(),
        next_id: 0,
    }
    .module(functions);
    assert_eq!(verify::verify(&module), Ok(()), "seed {seed}");
    module
}

#[test]
fn random_ir_comes_back_from_every_form() {
    for seed in 0..100 {
        let module = module(seed, 2);
        if let Err(loss) = check_every_form(&module) {
            panic!(
                "{}\nseed {seed}: {loss}",
                print::module_to_string(&module, print::Options::new().locations(true))
            );
        }
    }
}

#[test]
fn writing_what_was_read_gives_the_same_bytes() {
    for (seed, form) in (0..20).zip([Form::Bytecode, Form::Json].into_iter().cycle()) {
        let bytes = form.write(&module(seed, 2));
        assert!(
            form.write(&form.read(&crate::sample::registry(), &bytes).unwrap()) == bytes,
            "seed {seed}"
        );
    }
}

#[test]
fn many_functions_give_the_same_bytes_on_any_number_of_threads() {
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let module = module(7, 40);
                let back = Form::Bytecode
                    .read(&crate::sample::registry(), Form::Bytecode.write(&module))
                    .unwrap();
                crate::assert_same(&module, &back);
                Form::Bytecode.write(&back)
            })
    };
    assert!(on_threads(1) == on_threads(4));
}
