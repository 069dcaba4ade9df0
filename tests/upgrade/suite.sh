# shellcheck shell=bash
# Plays through a rolling upgrade. CROUPIER_TEST_RELEASED_BINARIES may name a folder that holds the
# services of the release before; otherwise they are built from git.

RELEASED_COMMIT=6fe77f3

build_release() {
  local home=$PWD/target/released-$RELEASED_COMMIT
  git cat-file -e "$RELEASED_COMMIT^{commit}" ||
    fail "the commit $RELEASED_COMMIT is not in this clone; run git fetch --unshallow"
  mkdir -p "$home"
  git archive "$RELEASED_COMMIT" | tar -x -C "$home"
  env -u RUSTC_WORKSPACE_WRAPPER cargo build --locked --manifest-path "$home/Cargo.toml" --target-dir "$home/target" --bins \
    --package croupier-accounts --package croupier-arcade --package croupier-tables
  CROUPIER_TEST_RELEASED_BINARIES=$home/target/debug
}

need_postgres
need_redis
[[ -n ${CROUPIER_TEST_RELEASED_BINARIES:-} ]] || build_release
CROUPIER_TEST_RELEASED_BINARIES=$(cd "$CROUPIER_TEST_RELEASED_BINARIES" && pwd)
export CROUPIER_TEST_RELEASED_BINARIES
cargo build --locked --workspace --bins --test upgrade
cargo test --locked --workspace --test upgrade -- --nocapture "$@"
