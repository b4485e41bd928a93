#!/usr/bin/env bash
# Cargo: the packed crate, and a git dependency.
source "$(dirname "$0")/common.sh"
publish
export CARGO_TARGET_DIR=$work/cargo

the_packed_crate_builds_alone() {
  (cd dxkit && cargo package --package=dxkit --locked)
}

a_no_std_crate_depends_on_a_git_url_without_cbindgen() {
  cargo new --lib --vcs=none firmware
  cd firmware
  cargo add dxkit --git "file://$work/dxkit"
  printf '#![no_std]\npub fn start() -> dxkit::Result<()> { dxkit::self_test::run() }\n' >src/lib.rs
  cargo build --target=thumbv6m-none-eabi
  test "$(grep -c cbindgen Cargo.lock)" = 0
}

try the_packed_crate_builds_alone
try a_no_std_crate_depends_on_a_git_url_without_cbindgen
