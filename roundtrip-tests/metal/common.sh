# Shared by `check` and `run`, which set `here`.

clang=$(command -v clang++ || command -v clang++-22) || { echo "clang++ is not on PATH" >&2; exit 2; }
stamp=$({ echo "$here $clang"; cat "$here"/include/* "$here"/check "$here"/run "$here"/host.cpp; } | cksum)
cache=${CARGO_TARGET_DIR:-$here/../../target}/metal/${stamp%% *}
flags="-fdeclspec -Wno-everything -Werror=return-type -Werror=c++11-narrowing -ferror-limit=8"

# Makes the file $1 in the cache with the command that follows, unless it is there.
cached() {
    made=$cache/$1
    shift
    [ -f "$made" ] || { mkdir -p "$cache" && "$@" -o "$made.$$" && mv "$made.$$" "$made"; }
}
