# Checks the rules of Metal that clang cannot, and prints the source with three declarations respelled for it.
# It expects one declaration on a line, and functions that start in the first column.

BEGIN {
    split("amplification_id attribute barycentric_coord base_instance base_vertex buffer center_no_perspective " \
          "center_perspective centroid_no_perspective centroid_perspective clip_distance color depth " \
          "early_fragment_tests flat front_facing function_constant id index instance_id invariant " \
          "max_total_threads_per_threadgroup point_coord point_size position primitive_id raster_order_group " \
          "render_target_array_index sample_id sample_mask sample_no_perspective sample_perspective sampler " \
          "simdgroup_index_in_threadgroup simdgroups_per_threadgroup stage_in stencil texture " \
          "thread_index_in_simdgroup thread_index_in_threadgroup thread_position_in_grid " \
          "thread_position_in_threadgroup threadgroup threadgroup_position_in_grid threadgroups_per_grid " \
          "threads_per_grid threads_per_simdgroup threads_per_threadgroup user vertex_id viewport_array_index", names)
    for (i in names) is_attribute[names[i]] = 1
    slots["buffer"] = 31; slots["texture"] = 128; slots["sampler"] = 16; slots["attribute"] = 31; slots["color"] = 8
    slots["function_constant"] = 65536
}

function fail(message) {
    print FILENAME ":" FNR ": error: " message > "/dev/stderr"
    has_failed = 1
}

function check_attributes(text,    list, count, items, i, name, number) {
    while (match(text, /\[\[[^]]*\]\]/)) {
        list = substr(text, RSTART + 2, RLENGTH - 4)
        text = substr(text, RSTART + RLENGTH)
        count = split(list, items, /, */)
        for (i = 1; i <= count; i++) {
            name = number = items[i]
            sub(/\(.*/, "", name)
            gsub(/.*\(|\)/, "", number)
            if (!(name in is_attribute)) fail("unknown attribute `" name "`")
            if (name in slots && number + 0 >= slots[name]) fail("`" items[i] "` is out of range")
            if (name == "function_constant" && constants[number]++) fail("`" items[i] "` is used twice")
            if ((name in slots || name == "user") && (list text) !~ /index\(1\)/ && taken[items[i]]++) fail("`" items[i] "` is used twice")
        }
    }
}

function check_pointers(text,    count, pieces, i) {
    while (gsub(/<[^<>]*>/, "", text)) {}
    gsub(/coherent\(device\)/, "", text)
    count = split(text, pieces, /[(,]/)
    for (i = 1; i <= count; i++) {
        if (pieces[i] ~ /^ *(const )?[A-Za-z_][A-Za-z0-9_]*( const)?[*&] +[A-Za-z_]/) fail("a pointer or reference needs an address space")
        if (stage && depth == 0 && pieces[i] ~ /(^| )thread .*[*&]/) fail("an entry point cannot take a `thread` pointer")
    }
}

# A function that calls one of the SIMD-group functions counts as one itself.
function check_calls(text,    callee) {
    while (match(text, /[A-Za-z_][A-Za-z0-9_]*\(/)) {
        callee = substr(text, RSTART, RLENGTH - 1)
        text = substr(text, RSTART + RLENGTH)
        if (!(callee in needs_simd_group) && callee !~ /^(simd|simdgroup|quad)_[a-z_]*$/) continue
        needs_simd_group[function_name] = 1
        if (stage == "vertex") fail("a vertex function has no SIMD-group for `" callee "`")
    }
}

{
    code = $0
    sub(/\/\/.*/, "", code)
    if (depth == 0 && code ~ /^[A-Za-z]/) {
        split("", taken)
        stage = code ~ /^(kernel|vertex|fragment) / ? $1 : ""
        if (match(code, /[A-Za-z0-9_]+\(/)) function_name = substr(code, RSTART, RLENGTH - 1)
        if (stage == "kernel" && $2 != "void") fail("a kernel returns `void`")
        if (code ~ /^[^(]* main\(/) fail("no function can be called `main`")
        if (code ~ /^[^(]*(=.*)?;/ && code !~ /^(constant|constexpr|using|typedef|struct|template) /) fail("a variable at program scope must be `constant`")
    }
    if (index(code, "[[")) check_attributes(code)
    if (depth > 0) check_calls(code)
    if (code ~ /[*&] /) check_pointers(code)
    if (depth == 0 && code ~ /^constant .*;/) {
        sub(/ *\[\[function_constant\([0-9]+\)\]\]/, " = {}")
        sub(/^constant/, "__PROGRAM_CONSTANT")
    }
    if (code ~ /^ +threadgroup [^*&=(]*;/ && stage) {
        if (stage != "kernel") fail("only a kernel has `threadgroup` variables")
        match(code, / [A-Za-z_0-9]+;/)
        type = substr(code, 1, RSTART - 1)
        $0 = type "&" substr(code, RSTART, RLENGTH - 1) " = *(" type "*)0;"
    }
    depth += gsub(/\{/, "", code) - gsub(/\}/, "", code)
    print
}

END { exit has_failed }
