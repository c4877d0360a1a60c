//! What is wrong with a bytecode file is said, with its offset.

use crate::{parse, sample};
use koine_ir::Location;
use koine_ir::definition::Registry;
use roundtrip_tests::forms::Form;

/// The largest number that the format can hold.
const HUGE: &[u8] = &[0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];

fn small(number: usize) -> u8 {
    u8::try_from(number << 1 | 1).unwrap()
}

/// A file put together by hand. Its strings are `builtin`, `x`, `op` and `module`, its op names
/// `x.op` and `builtin.module`, and its attribute 0 is `loc(unknown)`.
struct File {
    version: usize,
    /// Each entry after that attribute, and whether it is encoded rather than text.
    attrs: Vec<(Vec<u8>, bool)>,
    types: Vec<(Vec<u8>, bool)>,
    ops: Vec<u8>,
}

impl File {
    /// One `x.op`, with these parts and what follows its location.
    fn op(parts: u8, rest: &[u8]) -> Self {
        let ops = [&[small(2), small(0), parts, small(0)], rest].concat();
        Self {
            version: 6,
            attrs: Vec::new(),
            types: vec![(b"i1\0".into(), false)],
            ops,
        }
    }

    fn attr(numbers: &[usize]) -> Self {
        Self {
            attrs: vec![(numbers.iter().copied().map(small).collect(), true)],
            ..Self::op(0, &[])
        }
    }

    fn types(texts: &[&str]) -> Self {
        Self {
            types: texts
                .iter()
                .map(|text| (format!("{text}\0").into(), false))
                .collect(),
            ..Self::op(0, &[])
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let unknown = (vec![small(15)], true);
        let entries: Vec<_> = [&unknown]
            .into_iter()
            .chain(&self.attrs)
            .chain(&self.types)
            .collect();
        let sizes = entries
            .iter()
            .map(|(entry, is_encoded)| entry.len() << 1 | usize::from(*is_encoded));
        let sections = [
            (4, self.ops.clone()),
            (
                2,
                entries
                    .iter()
                    .flat_map(|(entry, _)| entry.clone())
                    .collect(),
            ),
            (
                3,
                [self.attrs.len() + 1, self.types.len(), 0, entries.len()]
                    .into_iter()
                    .chain(sizes)
                    .map(small)
                    .collect(),
            ),
            (1, [2, 0, 2, 2, 1, 1, 4, 0, 1, 6].map(small).into()),
            (
                0,
                [&[4, 7, 3, 2, 8].map(small)[..], b"builtin\0x\0op\0module\0"].concat(),
            ),
        ];
        let mut bytes = [&b"ML\xefR"[..], &[small(self.version), 0]].concat();
        for (id, contents) in sections.iter() {
            bytes.extend([&[*id, small(contents.len())], &contents[..]].concat());
        }
        bytes
    }
}

fn refusal(registry: &Registry, bytes: Vec<u8>) -> String {
    let error = Form::Bytecode.read(registry, bytes).unwrap_err();
    let Location::Offset { byte, .. } = error.place().location else {
        panic!("{error:?} has no offset")
    };
    format!("byte {byte}: {error}")
}

#[test]
fn corrupt_counts_and_indices_are_located() {
    let results = 2;
    let operands = 4;
    let successors = 8;
    let regions = 16;
    let files = [
        File {
            version: 7,
            ..File::op(0, &[])
        },
        File::op(results, HUGE),
        File::op(results, &[1, 1].map(small)),
        File::op(operands, &[1, 0].map(small)),
        File::op(successors, &[1, 0].map(small)),
        File::op(regions, HUGE),
        File::op(regions, &[&[small(2)], HUGE].concat()),
        File::op(regions, &[&[2, 1].map(small), HUGE].concat()),
        File::op(regions, &[2, 1, 1, 0].map(small)),
        File::op(
            regions,
            &[&[2, 1, 0].map(small), &[0, 0xfe][..], &HUGE[2..]].concat(),
        ),
        File::op(1, &[small(0)]),
        File::op(0, &[1]),
        File::attr(&[0, 1, 1]),
        File::attr(&[0, 100]),
        File::attr(&[2, 9]),
        File::attr(&[99]),
        File::attr(&[9, 0, 0]),
        File::types(&["tensor<"]),
        File::types(&["!sample.record<\"r\">"]),
    ];
    let found = files.map(|file| refusal(&sample::registry(), file.bytes()));
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn a_type_may_be_mentioned_before_the_entry_that_has_its_body() {
    let mut file = File::types(&["tuple<!sample.record<\"r\">>", "!sample.record<\"r\": i1>"]);
    file.ops = File::op(2, &[1, 0].map(small)).ops;
    let module = Form::Bytecode
        .read(&sample::registry(), file.bytes())
        .unwrap();
    assert_eq!(
        module.top().result(0).ty().display(module.context()),
        "tuple<!sample.record<\"r\": i1>>"
    );
}

#[test]
fn every_prefix_of_a_file_is_refused() {
    let registry = sample::registry();
    let bytes = Form::Bytecode.write(&parse(&crate::stored::text("sample")));
    assert!(
        (0..bytes.len()).all(|length| Form::Bytecode.read(&registry, &bytes[..length]).is_err())
    );
}

#[test]
fn what_is_not_registered_needs_the_flag() {
    for text in [
        "\"x.op\"() : () -> ()",
        "module attributes {x.a = !x.type} {}",
        "module attributes {x.a = #x.attr} {}",
    ] {
        for form in [Form::Bytecode, Form::Json] {
            let error = form
                .read(&Registry::new(), form.write(&parse(text)))
                .unwrap_err();
            assert!(
                error.message().contains("--allow-unregistered-dialect"),
                "{form:?}: {error}"
            );
        }
    }
}

#[test]
fn what_the_writer_did_not_know_is_understood_by_a_reader_that_does() {
    let text = "%0 = \"sample.mix\"() <{is_even = true, operandSegmentSizes = array<i32: 0, 0>, recipe = #sample.access<Read>}> \
        : () -> !sample.pair<i1, i8>";
    let unaware = Form::Text
        .read(Registry::new().allow_unregistered(true), text)
        .unwrap();
    for form in [Form::Bytecode, Form::Json] {
        crate::assert_same(
            &parse(text),
            &form
                .read(&sample::registry(), form.write(&unaware))
                .unwrap(),
        );
    }
}
