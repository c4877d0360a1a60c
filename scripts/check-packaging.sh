#!/usr/bin/env bash
# Checks that the committed tree works away from its checkout: as packages, installed from git, and as a
# git dependency of the example and of a build script. It builds the workspace several times, so run it before a release.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$work/target}

git clone --quiet "$repository" "$work/origin"
git -C "$work/origin" checkout --quiet -B released "$(git -C "$repository" rev-parse HEAD)"
cp "$work/origin/examples/color/shaders/grade.mlir" "$work"

step() { printf '\n== %s\n' "$1"; }

# Text to binary to text to binary, with the `koine` under the prefix $1.
run_main_job() {
    "$1/bin/koine" translate "$work/shader.mlir" -o "$work/first.spv"
    "$1/bin/koine" translate "$work/first.spv" | "$1/bin/koine" translate -o "$work/second.spv"
    cmp "$work/first.spv" "$work/second.spv"
}

step "The example, with a git dependency"
cp -r "$work/origin/examples/color" "$work/color"
cd "$work/color"
sed -i.bak -E "s|path = \"[^\"]*\"|git = \"file://$work/origin\"|" Cargo.toml
cargo test --quiet
cargo run --quiet -- opt --lower-color "$work/grade.mlir" -o "$work/shader.mlir"

step "The README's build script, with the library as a git dependency"
cd "$work"
cargo new --quiet --vcs none build-script
cd build-script
cargo add --quiet --build --git "file://$work/origin" koine
sed -n '/^fn main/,/^}$/p' "$work/origin/README.md" > build.rs
mkdir shaders
cp "$work/origin/examples/shaders/material.spv" shaders/blur.spv
echo 'fn main() { print!("{}", include_str!(concat!(env!("OUT_DIR"), "/blur.metal"))) }' > src/main.rs
cargo run --quiet > blur.metal
grep --quiet metal_stdlib blur.metal

step "Installing from git"
cd "$work"
cargo install --quiet --debug --locked --git "file://$work/origin" --root "$work/from-git" koine-cli
run_main_job "$work/from-git"

step "Packaging"
cd "$work/origin"
# The tests are never published, and depend on the Vulkan runner, which is not either.
cargo package --quiet --workspace --locked --exclude roundtrip-tests

step "Installing from the packages"
mkdir "$work/packages"
cd "$work/packages"
patches=()
for package in "$CARGO_TARGET_DIR"/package/koine-*.crate; do
    tar -xzf "$package"
    folder=$(basename "$package" .crate)
    patches+=(--config "patch.crates-io.${folder%-*}.path='$work/packages/$folder'")
done
cargo install --quiet --debug "${patches[@]}" --path koine-cli-* --root "$work/from-packages"
run_main_job "$work/from-packages"

step "All passed"
