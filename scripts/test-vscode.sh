#!/usr/bin/env bash
# Packages the VS Code extension and tests it in a real editor: code-server from conda-forge, in Debian's Chromium.
# It installs those two if they are missing, and needs Node.js and micromamba. `KOINE` names a binary to test with.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/koine-editor

if ! command -v chromium >/dev/null; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium fonts-dejavu-core
fi
if ! command -v code-server >/dev/null; then
  [ -x "$prefix/bin/code-server" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge code-server
  export PATH=$prefix/bin:$PATH
fi
if [ -z "${KOINE:-}" ]; then
  cargo build --locked
  KOINE=${CARGO_TARGET_DIR:-target}/debug/koine
fi
KOINE=$(realpath "$KOINE")
export KOINE

cd editors/vscode
npm run package
npm test
