//! Compute entry points: buffers, workgroup memory, barriers and atomics.

use koine_core::interpreter::Interpreter;
use roundtrip_tests::{koine, text};

/// Each workgroup reverses its part of the values through shared memory, and adds it to the total.
const REVERSE: &str = r#"
!Data = !core.struct<Data (total: !core.atomic<ui32>, values: !core.array<? x ui32> at 8)>
!tile = !core.ptr<workgroup, !core.array<@size x ui32>>
core.module {
  core.override @size id(0) : ui32 = 2 : ui32
  core.global @data binding<0, 1> : !core.ptr<storage, !Data>
  core.global @tile : !tile
  core.func compute @main(%local: ui32 {core.io = #core.io<builtin = local_invocation_index>},
      %id: vector<3xui32> {core.io = #core.io<builtin = global_invocation_id>}) workgroup_size(@size, 1, 1) {
    %data = core.address_of @data : !core.ptr<storage, !Data>
    %tile = core.address_of @tile : !tile
    %size = core.override_value @size : ui32
    %zero = core.constant 0 : ui32
    %one = core.constant 1 : ui32
    %x = core.extract %id[0] : vector<3xui32> -> ui32
    %slot = core.access %data[%one, %x] : (!core.ptr<storage, !Data>, ui32, ui32) -> !core.ptr<storage, ui32>
    %value = core.load %slot : !core.ptr<storage, ui32>
    %mine = core.access %tile[%local] : (!tile, ui32) -> !core.ptr<workgroup, ui32>
    %was = core.atomic_add %mine, %value : (!core.ptr<workgroup, ui32>, ui32) -> ui32
    core.workgroup_barrier
    %last = core.sub %size, %one : ui32
    %mirror = core.sub %last, %local : ui32
    %theirs = core.access %tile[%mirror] : (!tile, ui32) -> !core.ptr<workgroup, ui32>
    %other = core.load %theirs : !core.ptr<workgroup, ui32>
    core.store %slot, %other : !core.ptr<storage, ui32>
    %total = core.access %data[%zero] : (!core.ptr<storage, !Data>, ui32) -> !core.ptr<storage, !core.atomic<ui32>>
    %before = core.atomic_add %total, %other : (!core.ptr<storage, !core.atomic<ui32>>, ui32) -> ui32
    core.return
  }
}"#;

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs `body` in two invocations, with `%i` their index and `%words` a buffer.
fn run_pair(body: &str, words: &[u32]) -> Result<Vec<u8>, String> {
    let module = super::module(&format!(
        "!words = !core.ptr<storage, !core.array<? x ui32>>
         core.module allows int8 {{
           core.global @words binding<0, 0> : !words
           core.global @shared : !core.ptr<workgroup, ui32>
           core.func compute @main(%i: ui32 {{core.io = #core.io<builtin = local_invocation_index>}})
               workgroup_size(1, 2, 1) {{
             %words = core.address_of @words : !words
             %shared = core.address_of @shared : !core.ptr<workgroup, ui32>
             %slot = core.access %words[%i] : (!words, ui32) -> !core.ptr<storage, ui32>
             {body}
             core.return
           }}
         }}"
    ));
    let mut interpreter = Interpreter::new(&module).unwrap();
    interpreter
        .bind(0, 0, bytes(words))
        .dispatch("main", [1, 1, 1])
        .map_err(|error| error.to_string())?;
    Ok(interpreter.buffer(0, 0).unwrap().into())
}

#[test]
fn buffers_come_from_files_and_go_to_files() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = ["before.bin", "after.bin"].map(|name| folder.path().join(name));
    std::fs::write(&before, bytes(&[100, 77, 1, 2, 3, 4, 5, 6])).unwrap();
    let [input, output] = [&before, &after].map(|path| format!("0:1={}", path.display()));
    let flags = [
        "--workgroups=2",
        "--override",
        "0=3",
        "--buffer",
        &input,
        "--save-buffer",
        &output,
    ];
    assert_eq!(
        text(koine(
            &[&["run", "--func", "main"], &flags[..]].concat(),
            REVERSE
        )),
        "[]\n"
    );
    assert_eq!(
        std::fs::read(after).unwrap(),
        bytes(&[121, 77, 3, 2, 1, 6, 5, 4])
    );
}

#[test]
fn a_buffer_that_is_missing_or_too_short_is_an_error() {
    let module = super::module(REVERSE);
    let mut interpreter = Interpreter::new(&module).unwrap();
    let error = interpreter.dispatch("main", [1, 1, 1]).unwrap_err();
    assert_eq!(
        error.message(),
        "`core.access` needs a buffer at the binding 0:1"
    );
    let error = interpreter
        .bind(0, 1, bytes(&[0, 0, 5]))
        .dispatch("main", [1, 1, 1])
        .unwrap_err();
    assert_eq!(
        error.message(),
        "`core.access` has the index 1, but the length is 1"
    );
}

#[test]
fn an_override_has_its_default_until_it_is_set() {
    let module = super::module(REVERSE);
    let size = koine_ir::Text::new(module.context(), "size");
    let mut interpreter = Interpreter::new(&module).unwrap();
    assert_eq!(interpreter.value_of_override(size), Ok(2_u32.into()));
    assert!(interpreter.set_override("size", 5.0_f32).is_err());
    assert_eq!(
        interpreter
            .set_override("size", 5_u32)
            .unwrap()
            .value_of_override(size),
        Ok(5_u32.into())
    );
}

#[test]
fn a_barrier_that_only_some_reach_is_an_error() {
    let body =
        "%c = core.convert %i : ui32 to i1 core.if %c { core.workgroup_barrier core.exit_if }";
    let message = "`core.workgroup_barrier` is not reached by every invocation of the workgroup";
    assert_eq!(run_pair(body, &[0, 0]), Err(message.into()));
}

#[test]
fn a_uniform_load_waits_before_and_after() {
    let body = "%two = core.constant 2 : ui32
        %a = core.atomic_add %shared, %two : (!core.ptr<workgroup, ui32>, ui32) -> ui32
        %seen = core.workgroup_uniform_load %shared : (!core.ptr<workgroup, ui32>) -> ui32
        core.store %shared, %i : !core.ptr<workgroup, ui32>
        core.store %slot, %seen : !core.ptr<storage, ui32>";
    assert_eq!(run_pair(body, &[0, 0]), Ok(bytes(&[4, 4])));
}

#[test]
fn each_atomic_combines_the_old_value_with_its_operand() {
    let cases = [
        ("exchange", [6, 6]),
        ("sub", [6, u32::MAX]),
        ("min", [6, 5]),
        ("max", [12, 6]),
    ];
    for (name, expected) in
        cases
            .into_iter()
            .chain([("and", [4, 4]), ("or", [14, 7]), ("xor", [10, 3])])
    {
        let body = format!(
            "%six = core.constant 6 : ui32
             %old = core.atomic_{name} %slot, %six : (!core.ptr<storage, ui32>, ui32) -> ui32"
        );
        assert_eq!(run_pair(&body, &[12, 5]), Ok(bytes(&expected)), "{name}");
    }
    let body = "%five = core.constant 5 : ui32
        %r:2 = core.atomic_compare_exchange %slot, %five, %i : (!core.ptr<storage, ui32>, ui32, ui32) -> (ui32, i1)
        core.if %r#1 { core.store %slot, %r#0 : !core.ptr<storage, ui32> core.exit_if }
        else { core.atomic_store %slot, %i : (!core.ptr<storage, ui32>, ui32) -> () core.exit_if }";
    assert_eq!(run_pair(body, &[12, 5]), Ok(bytes(&[0, 5])));
}

#[test]
fn byte_accesses_touch_only_their_bytes() {
    let body = "%five = core.constant 5 : ui32
        %offset = core.add %five, %i : ui32
        %byte = core.load_bytes %words[%i] : !words -> ui8
        core.store_bytes %words[%offset], %byte : !words, ui8
        %eleven = core.constant 11 : ui32
        %wide = core.load_bytes %words[%i] : !words -> ui64
        core.store_bytes %words[%eleven], %wide : !words, ui64";
    let expected = bytes(&[0x4433_2211, 0xdd22_11aa, 0x4433_2211, 0xdd22_11aa]);
    assert_eq!(
        run_pair(body, &[0x4433_2211, 0xddcc_bbaa, 0, 0]),
        Ok(expected)
    );
    let message = "`core.store_bytes` accesses 8 bytes at offset 8, past the end of the buffer";
    assert_eq!(run_pair(body, &[0, 0, 0]), Err(message.into()));
}
