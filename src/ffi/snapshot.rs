//! What all snapshots share. Each object's `_save` and `_load` are beside its other calls.

use super::boundary::*;
use super::status::dxk_status;
use crate::snapshot::{self, Kind};

/// A [`Kind`], or 0.
pub type dxk_kind = u8;

/// Checks the snapshot at the start of `bytes`, and says what it holds; 0 after a failure.
///
/// Like every `_load` call, it fails with DXK_ERR_SNAPSHOT_ERASED, DXK_ERR_NOT_A_SNAPSHOT,
/// DXK_ERR_SNAPSHOT_CUT, DXK_ERR_CHECKSUM or DXK_ERR_SNAPSHOT_NEWER, and ignores bytes after the snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_snapshot_kind(
    bytes: *const u8,
    bytes_len: usize,
    out: *mut dxk_kind,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        compute(read_slice(bytes, bytes_len), out, |bytes| snapshot::kind(bytes).map(|kind: Kind| kind as u8))
    }
}
