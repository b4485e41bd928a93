#!/usr/bin/env bash
# Cargo: the packed crate, a git dependency and the host tool's install.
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

the_installed_tool_runs_without_its_sources() {
  # Unoptimised, to save minutes; the sources and the way in are the same.
  cargo install --git "file://$work/dxkit" dxkit-cli --locked --debug --root installed
  cp dxkit/tests/reference/data/wdbc.csv .
  rm -rf dxkit cargo
  env -i installed/bin/dxkit fit wdbc.csv 'diagnosis ~ radius_mean' --positive M --split split \
    --report report.html --export model.h | grep -F 0.9402
  test -s report.html -a -s model.h
}

try the_packed_crate_builds_alone
try a_no_std_crate_depends_on_a_git_url_without_cbindgen
try the_installed_tool_runs_without_its_sources
