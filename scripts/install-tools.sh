#!/usr/bin/env bash
# Installs the reference tools that the tests and benchmarks compare against, skipping those present,
# and prints the settings that put them on PATH:
#
#     eval "$(scripts/install-tools.sh)"
#
# It needs Debian or Ubuntu with LLVM 22 among its packages, and micromamba. The Khronos tools and
# Mesa come from conda-forge, because the distributions' are too old for today's SPIR-V.
set -euo pipefail

debian_packages=(mlir-22-tools llvm-22 llvm-22-tools clang-22 llvm-spirv-15 libvulkan1 spirv-cross)
conda_packages=(spirv-tools spirv-headers glslang mesa-lavapipe nvim)
prefix=${KOINE_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/koine-tools}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_from_debian() {
  local package missing=()
  for package in "${debian_packages[@]}"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

install_from_conda() {
  local package action=create missing=()
  for package in "${conda_packages[@]}"; do
    compgen -G "$prefix/conda-meta/$package-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  if ! command -v micromamba >/dev/null; then
    echo "error: micromamba is needed to install ${missing[*]}"
    exit 1
  fi
  [ -d "$prefix/conda-meta" ] && action=install
  micromamba "$action" --yes --quiet --prefix "$prefix" --channel conda-forge "${missing[@]}"
}

# The environment's own bin folder would also shadow the system's programs with its dependencies.
link_programs() {
  mkdir -p "$prefix/programs"
  ln -sf "$prefix"/bin/{spirv-*,glslang,nvim} "$prefix/programs/"
}

{
  install_from_debian
  install_from_conda
  link_programs
} >&2

drivers=("$prefix"/share/vulkan/icd.d/lvp_icd*.json)
printf 'export PATH=%q:%q:"$PATH"\n' "$prefix/programs" "$(llvm-config-22 --bindir)"
printf 'export VK_DRIVER_FILES=%q\n' "${drivers[0]}"
printf 'export SPIRV_HEADERS=%q\n' "$prefix/include/spirv/unified1"
