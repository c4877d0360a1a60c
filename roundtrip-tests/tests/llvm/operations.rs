//! What SPIR-V has no one instruction for, run on the values at the edges of each width. LLVM is the judge.

use crate::host::Argument::Buffer;
use crate::host::{Launch, random};

/// Each is lines that make `%r` from `%a`, `%b` and `%c`, all of the type `T`. `%n` is `%b` below the width, and
/// `%d` is a safe divisor. After the arrow is the type of `%r`.
const INTEGERS: &[&str] = &[
    "%r = add T %a, %b -> T",
    "%r = sub T %a, %b -> T",
    "%r = mul T %a, %b -> T",
    "%r = xor T %a, %b -> T",
    "%r = udiv T %a, %d -> T",
    "%r = sdiv T %a, %d -> T",
    "%r = srem T %a, %d -> T",
    "%r = shl T %a, %n -> T",
    "%r = lshr T %a, %n -> T",
    "%r = ashr T %a, %n -> T",
    "%r = icmp slt T %a, %b -> i1",
    "%r = icmp uge T %a, %b -> i1",
    "%w = sitofp T %a to double; %r = bitcast double %w to i64 -> i64",
    "%w = sext T %a to i64; %r = trunc i64 %w to i47 -> i47",
    "%r = call T @llvm.abs.T(T %a, i1 false) -> T",
    "%r = call T @llvm.smin.T(T %a, T %b) -> T",
    "%r = call T @llvm.umax.T(T %a, T %b) -> T",
    "%r = call T @llvm.ctpop.T(T %a) -> T",
    "%r = call T @llvm.ctlz.T(T %a, i1 false) -> T",
    "%r = call T @llvm.cttz.T(T %a, i1 false) -> T",
    "%r = call T @llvm.bitreverse.T(T %a) -> T",
    "%r = call T @llvm.fshl.T(T %a, T %c, T %b) -> T",
    "%r = call T @llvm.fshl.T(T %a, T %a, T %b) -> T",
    "%r = call T @llvm.fshr.T(T %a, T %c, T %b) -> T",
    "%r = call T @llvm.sadd.sat.T(T %a, T %b) -> T",
    "%r = call T @llvm.ssub.sat.T(T %a, T %b) -> T",
    "%r = call T @llvm.uadd.sat.T(T %a, T %b) -> T",
    "%r = call T @llvm.usub.sat.T(T %a, T %b) -> T",
    "%r = call i2 @llvm.scmp.i2.T(T %a, T %b) -> i2",
    "%r = call i8 @llvm.ucmp.i8.T(T %a, T %b) -> i8",
    "%p = call {T, i1} @llvm.sadd.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = call {T, i1} @llvm.uadd.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = call {T, i1} @llvm.ssub.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = call {T, i1} @llvm.usub.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = call {T, i1} @llvm.smul.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = call {T, i1} @llvm.umul.with.overflow.T(T %a, T %b); %r = extractvalue {T, i1} %p, 1 -> i1",
    "%p = alloca i64; store i64 -1, ptr %p; store T %a, ptr %p; %r = load T, ptr %p -> T",
];

/// The same, where `T` is `i64`.
const OTHERS: &[&str] = &[
    "%x = zext i64 %a to i65; %y = sext i64 %b to i65; %p = mul i65 %x, %y; %h = lshr i65 %p, 1; %r = trunc i65 %h to i64 -> i64",
    "%x = sext i64 %a to i128; %y = add i128 %x, -3; %p = mul i128 %y, %x; %h = lshr i128 %p, 70; %r = trunc i128 %h to i32 -> i32",
    "%u = insertelement <3 x i64> zeroinitializer, i64 %c, i32 1; %v = bitcast <3 x i64> %u to <12 x i16>; \
     %r = extractelement <12 x i16> %v, i64 6 -> i16",
    "%x = zext i64 %a to i65; %y = mul i65 %x, %x; %u = insertelement <2 x i65> poison, i65 %x, i64 0; \
     %v = insertelement <2 x i65> %u, i65 %y, i64 1; %h = lshr <2 x i65> %v, splat (i65 1); \
     %t = trunc <2 x i65> %h to <2 x i64>; %r = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %t) -> i64",
    "%p = alloca <4 x i64>; %u = insertelement <4 x i64> zeroinitializer, i64 %c, i32 2; store <4 x i64> %u, ptr %p; \
     %v = load <32 x i8>, ptr %p; %r = extractelement <32 x i8> %v, i64 19 -> i8",
    "%r = call i64 @llvm.bswap.i64(i64 %a) -> i64",
    "%w = trunc i64 %c to i48; %r = call i48 @llvm.bswap.i48(i48 %w) -> i48",
    "%p = alloca i64; store i64 %a, ptr %p; %w = trunc i64 %c to i24; store i24 %w, ptr %p; %r = load i64, ptr %p -> i64",
    "%v = bitcast i64 %c to <8 x i8>; %m = icmp slt <8 x i8> %v, zeroinitializer; %r = bitcast <8 x i1> %m to i8 -> i8",
    "%w = trunc i64 %c to i4; %m = bitcast i4 %w to <4 x i1>; %v = sext <4 x i1> %m to <4 x i16>; %r = bitcast <4 x i16> %v to i64 -> i64",
    "%w = trunc i64 %c to i48; %v = bitcast i48 %w to <3 x i16>; %r = call i16 @llvm.vector.reduce.smax.v3i16(<3 x i16> %v) -> i16",
    "%v = bitcast i64 %c to <4 x i16>; %i = and i64 %b, 3; %r = extractelement <4 x i16> %v, i64 %i -> i16",
    "%x = bitcast i64 %a to double; %r = call i1 @llvm.is.fpclass.f64(double %x, i32 341) -> i1",
    "%x = bitcast i64 %a to double; %r = call i1 @llvm.is.fpclass.f64(double %x, i32 682) -> i1",
    "%w = lshr i64 %a, 32; %h = trunc i64 %w to i32; %x = bitcast i32 %h to float; %r = call i1 @llvm.is.fpclass.f32(float %x, i32 217) -> i1",
    "%x = bitcast i64 %a to double; %y = bitcast i64 %b to double; %m = call double @llvm.minimum.f64(double %x, double %y); \
     %o = fcmp ord double %m, 0.0; %s = select i1 %o, double %m, double 1.5; %r = bitcast double %s to i64 -> i64",
    "%x = bitcast i64 %a to double; %y = bitcast i64 %b to double; %m = call double @llvm.maximum.f64(double %x, double %y); \
     %o = fcmp ord double %m, 0.0; %s = select i1 %o, double %m, double 1.5; %r = bitcast double %s to i64 -> i64",
    "%p = alloca i64; store i64 %c, ptr %p; %i = and i64 %a, 3; %j = and i64 %b, 3; %to = getelementptr i8, ptr %p, i64 %i; \
     %from = getelementptr i8, ptr %p, i64 %j; call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 5, i1 false); \
     %r = load i64, ptr %p -> i64",
    "%p = alloca i64; store i64 %c, ptr %p; %size = and i64 %b, 7; %byte = trunc i64 %a to i8; \
     call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 %size, i1 false); %r = load i64, ptr %p -> i64",
    "%p = alloca i64; store i64 %c, ptr %p; %i = and i64 %b, 1; %q = getelementptr {i8, [0 x i16]}, ptr %p, i64 1, i32 1, i64 %i; \
     %r = load i16, ptr %q -> i16",
];

/// The same for vectors that must be split. `N` is their length, `B` the bytes that one of `i16` fills, and `%x`
/// and `%y` are two of them. `%i` is a lane, and `%p` the memory that they came from. `%v` is the result.
const SPLIT: &[&str] = &[
    "%s = mul V %x, %y; %v = sub V %s, splat (i16 3)",
    "%m = icmp slt V %x, %y; %v = select <N x i1> %m, V %x, V %y",
    "%m = icmp ne V %x, zeroinitializer; %z = zext <N x i1> %m to V; %k = icmp ult i64 %a, %b; %v = select i1 %k, V %z, V %y",
    "%f = sitofp V %x to <N x float>; %g = fneg <N x float> %f; %h = fadd <N x float> %f, %f; \
     %m = fcmp olt <N x float> %g, %h; %v = sext <N x i1> %m to V",
    "%e = extractelement V %x, i64 %i; %u = insertelement V %y, i16 %e, i64 4; %v = insertelement V %u, i16 7, i64 %i",
    "%s = shufflevector V %x, V %y, <6 x i32> <i32 N, i32 4, i32 0, i32 9, i32 1, i32 2>; \
     %t = shufflevector <6 x i16> %s, <6 x i16> poison, <3 x i32> <i32 3, i32 0, i32 5>; \
     %e = call i16 @llvm.vector.reduce.xor.v3i16(<3 x i16> %t); %u = insertelement <2 x i16> poison, i16 %e, i64 0; \
     %v = shufflevector <2 x i16> %u, <2 x i16> poison, <N x i32> zeroinitializer",
    "%v = call V @llvm.smax.vNi16(V %x, V %y)",
    "%e = call i16 @llvm.vector.reduce.add.vNi16(V %x); %v = insertelement V zeroinitializer, i16 %e, i64 %i",
    "%s = bitcast V %x to <B x i8>; %t = lshr <B x i8> %s, splat (i8 1); %v = bitcast <B x i8> %t to V",
    "%m = icmp slt V %x, %y; %w = bitcast <N x i1> %m to iN; %t = mul iN %w, 3; %k = bitcast iN %t to <N x i1>; \
     %v = zext <N x i1> %k to V",
    "%m = icmp slt V %x, %y; store <N x i1> %m, ptr %p; %k = load <N x i1>, ptr %p; %v = zext <N x i1> %k to V",
    "%q = getelementptr i8, ptr %p, i64 6; store V %y, ptr %q, align 2; %v = load V, ptr %p, align 2",
    "%q = alloca {i8, [2 x V]}; %l = getelementptr {i8, [2 x V]}, ptr %q, i64 0, i32 1, i64 1; store V %x, ptr %l; \
     %s = insertvalue {i8, V} poison, V %y, 1; %t = extractvalue {i8, V} %s, 1; %u = load V, ptr %l; %v = add V %t, %u",
    "%k = icmp ult i64 %a, %b; br i1 %k, label %one, label %two; one:; br label %end; two:; br label %end; end:; \
     %u = phi V [%x, %one], [splat (i16 5), %two]; %v = freeze V %u",
];

/// A case of [`SPLIT`] for `lanes`, with a result that depends on each lane and its position.
fn split_case(case: &str, lanes: u32) -> String {
    let mut lines = vec!["%p = alloca [10 x i64], align 128".to_owned()];
    for word in 0..10 {
        let input = ["a", "b", "c"][word % 3];
        lines.push(format!("%at{word} = getelementptr i64, ptr %p, i64 {word}"));
        lines.push(format!("%w{word} = mul i64 %{input}, {}", 2 * word + 1));
        lines.push(format!("store i64 %w{word}, ptr %at{word}"));
    }
    let weights: Vec<_> = (0..lanes)
        .map(|lane| format!("i64 {}", 65_599_u64.wrapping_pow(lane) >> 1 | 1))
        .collect();
    lines.push(format!(
"%x = load V, ptr %p, align 2; %y = load V, ptr %at1, align 2; %i = urem i64 %c, N; {case}; \
         %wide = zext V %v to <N x i64>; %mixed = mul <N x i64> %wide, <{}>; \
         %r = call i64 @llvm.vector.reduce.add.vNi64(<N x i64> %mixed) -> i64",
        weights.join(", ")));
    lines
        .join("; ")
        .replace('V', "<N x i16>")
        .replace('N', &lanes.to_string())
        .replace('B', &(2 * lanes).to_string())
}

const WIDTHS: [u32; 7] = [1, 3, 8, 24, 32, 33, 64];

/// Lines in the form of [`INTEGERS`], and the width of their `T`.
struct Case {
    text: String,
    width: u32,
}

impl Case {
    fn new(text: &str, width: u32) -> Self {
        Self {
            text: text.to_owned(),
            width,
        }
    }

    /// A function of three `i64`. Each operand is the top bits of one, with its lowest bit mixed in.
    fn function(&self, position: usize) -> String {
        let width = self.width;
        let (body, result) = self.text.rsplit_once(" -> ").unwrap();
        let mut lines = vec![format!(
            "define internal spir_func i64 @case{position}(i64 %a64, i64 %b64, i64 %c64) {{"
        )];

        let narrow = if width == 64 { "bitcast" } else { "trunc" };
        for name in ["a", "b", "c"] {
            lines.push(format!("%{name}0 = ashr i64 %{name}64, {}", 64 - width));
            lines.push(format!("%{name}1 = and i64 %{name}64, 1"));
            lines.push(format!("%{name}2 = or i64 %{name}0, %{name}1"));
            lines.push(format!("%{name} = {narrow} i64 %{name}2 to T"));
        }
        if width == 1 {
            lines.push("%n = and T %b, 0".into());
            lines.push("%d = or T %b, 1".into());
        } else {
            lines.push(format!("%n = urem T %b, {width}"));
            lines.push("%d0 = lshr T %b, 1".into());
            lines.push("%d = or T %d0, 1".into());
        }

        let mut body = body.replace("; ", "\n");
        if width == 64 {
            // An extension must add bits.
            body = body.replace("sext T %a to i64", "freeze T %a");
        }
        lines.push(body);

        let is_wide = result == "i64" || (result == "T" && width == 64);
        let widen = if is_wide { "bitcast" } else { "zext" };
        lines.push(format!("%r64 = {widen} {result} %r to i64"));
        lines.push("ret i64 %r64\n}".into());
        lines.join("\n").replace('T', &format!("i{width}"))
    }
}

/// A kernel that writes the result of each case, for the three inputs of its work-item.
fn kernel(cases: &[Case]) -> String {
    let mut lines = Vec::new();
    for (position, case) in cases.iter().enumerate() {
        lines.push(case.function(position));
    }
    lines.push("declare spir_func i64 @_Z13get_global_idj(i32)".into());
    lines.push(
        "define spir_kernel void @operations(ptr addrspace(1) %in, ptr addrspace(1) %out) {".into(),
    );
    lines.push("%id = call spir_func i64 @_Z13get_global_idj(i32 0)".into());
    for input in 0..3 {
        lines.push(format!(
            "%at{input} = getelementptr [3 x i64], ptr addrspace(1) %in, i64 %id, i64 {input}"
        ));
        lines.push(format!(
            "%in{input} = load i64, ptr addrspace(1) %at{input}"
        ));
    }
    let count = cases.len();
    for position in 0..count {
        lines.push(format!(
            "%r{position} = call spir_func i64 @case{position}(i64 %in0, i64 %in1, i64 %in2)"
        ));
        lines.push(format!(
            "%to{position} = getelementptr [{count} x i64], ptr addrspace(1) %out, i64 %id, i64 {position}"
        ));
        lines.push(format!(
            "store i64 %r{position}, ptr addrspace(1) %to{position}"
        ));
    }
    lines.push("ret void\n}\n".into());
    lines.join("\n")
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools, has_llvm_spirv)),
    ignore = "needs clang, spirv-val and llvm-spirv-15: see scripts/install-tools.sh"
)]
fn expansions_compute_what_llvm_does() {
    let mut cases = Vec::new();
    for width in WIDTHS {
        for text in INTEGERS {
            // In one bit, -1 / -1 overflows.
            let overflows = width == 1 && (text.contains("sdiv") || text.contains("srem"));
            if !overflows {
                cases.push(Case::new(text, width));
            }
        }
    }
    for text in OTHERS {
        cases.push(Case::new(text, 64));
    }
    assert_same_results(&cases);
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools, has_llvm_spirv)),
    ignore = "needs clang, spirv-val and llvm-spirv-15: see scripts/install-tools.sh"
)]
fn split_vectors_compute_what_llvm_does() {
    let mut cases = Vec::new();
    for lanes in [5, 9, 23, 32] {
        for text in SPLIT {
            cases.push(Case::new(&split_case(text, lanes), 64));
        }
    }
    assert_same_results(&cases);
}

/// Each pair of edge values, with a random third.
fn inputs() -> Vec<[u64; 3]> {
    let floats = [
        f64::INFINITY.to_bits(),
        f64::NAN.to_bits(),
        f64::INFINITY.to_bits() + 2,
        0x7F80_0000 << 32,
        1 << 52,
    ];
    let mut positive = vec![0, 1, 2, 1 << 62, u64::MAX >> 1, 1 << 47, 3 << 40];
    positive.extend(floats);
    positive.extend(random().take(4));
    let mut edges = Vec::new();
    for bits in positive {
        edges.extend([bits, bits ^ (1 << 63)]);
    }

    let mut thirds = random();
    let mut inputs = Vec::new();
    for &a in &edges {
        for &b in &edges {
            inputs.push([a, b, thirds.next().unwrap()]);
        }
    }
    inputs
}

fn assert_same_results(cases: &[Case]) {
    let inputs = inputs();
    let input: Vec<_> = inputs
        .iter()
        .flatten()
        .flat_map(|bits| bits.to_le_bytes())
        .collect();
    let skipped = input.len();
    let output = vec![0; inputs.len() * cases.len() * 8];
    let launch = Launch {
        global: [inputs.len() as u32, 1],
        local: [1, 1],
        arguments: vec![Buffer(input), Buffer(output)],
    };
    let [original, translated] = launch.run_both("operations", &kernel(cases));
    assert_eq!(original.len(), translated.len());
    let expected = original[skipped..].chunks(8);
    let found = translated[skipped..].chunks(8);
    for (at, (expected, found)) in expected.zip(found).enumerate() {
        let Case { text, width } = &cases[at % cases.len()];
        let input = inputs[at / cases.len()];
        assert_eq!(found, expected, "`{text}` in {width} bits, on {input:x?}");
    }
}
