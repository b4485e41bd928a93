//! The bodies of the store's calls. Its words hold the scales, the ranges, the rows, then the labels.

use super::raw::{Handle, Listed, Raw, lend, region};
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::knn::contents::{Contents, SETTING_BYTES, Width};
use crate::knn::{Element, LAYOUT_VERSION};
use crate::{Error, Result};
use core::{ptr, slice};

/// The layout of both C stores.
/// cbindgen:ignore
#[repr(C)]
pub struct RawStore {
    model: Raw,
    capacity: usize,
    storage: *mut u32,
}

#[inline(never)]
fn words(capacity: usize, features: u32, width: Width) -> usize {
    let features = features as usize;
    // A shape that no buffer could hold must not be divided back into range.
    let bytes = capacity.checked_mul(features.wrapping_mul(width as usize).wrapping_add(1));
    let bytes = bytes.filter(|_| features <= crate::knn::MAX_FEATURES);
    bytes.map_or(usize::MAX, |bytes| bytes.div_ceil(4) + features * (2 * SETTING_BYTES / 4))
}

/// The store's own region, then its storage.
#[inline(never)]
unsafe fn regions(store: *mut RawStore, width: Width) -> Listed<Both<Region, Region>> {
    let own = Region::new(store, 1, Access::Write);
    // SAFETY: the pointer contract, once it is not NULL and is aligned. Any bits are a `RawStore`.
    let store =
        own.are_sound().then(|| unsafe { &*store }).filter(|store| store.model.layout == LAYOUT_VERSION);
    let storage = |store: &RawStore| {
        Region::new(store.storage, words(store.capacity, store.model.input_count, width), Access::Write)
    };
    Listed(Both(own, store.map_or(Regions::NONE, storage)))
}

impl RawStore {
    /// Points the model at the storage, whatever it pointed at. Its arrays have then passed the same check.
    #[inline(never)]
    fn aim(&mut self, width: Width) -> Result<Handle> {
        let model = &mut self.model;
        let features = model.input_count as usize;
        if model.layout != LAYOUT_VERSION || features == 0 || model.row_count as usize > self.capacity {
            return Err(Error::InvalidObject);
        }
        let scales = self.storage.cast_const().cast::<u8>();
        let ranges = scales.wrapping_add(features * SETTING_BYTES);
        model.rows = ranges.wrapping_add(features * SETTING_BYTES);
        model.labels = model.rows.wrapping_add(self.capacity * features * width as usize);
        if !model.scales.is_null() {
            model.scales = scales;
        }
        if !model.ranges.is_null() {
            model.ranges = ranges.cast();
        }
        Ok(Handle { raw: model, width })
    }

    /// # Safety
    /// The storage passed the boundary's check, and `source` is checked and outside it.
    #[inline(never)]
    unsafe fn replace(&mut self, source: &Contents<'_>) -> Result<()> {
        self.aim(source.width)?;
        source.check_fit(self.model.input_count as usize, self.capacity)?;
        let model = &mut self.model;
        (model.class_count, model.k, model.row_count) =
            (source.classes as u32, source.k as u32, source.labels.len() as u32);
        model.scales = if source.scales.is_empty() { ptr::null() } else { ptr::dangling() };
        model.ranges = if source.ranges.is_empty() { ptr::null() } else { ptr::dangling() };
        model.checksum = source.checksum();
        self.aim(source.width)?;
        let Raw { scales, ranges, rows, labels, .. } = self.model;
        for (to, from) in [
            (scales, source.scales),
            (ranges.cast(), source.ranges),
            (rows, source.rows),
            (labels, source.labels),
        ] {
            if !from.is_empty() {
                // SAFETY: each array fits its part of the storage, since the shape does.
                unsafe { ptr::copy_nonoverlapping(from.as_ptr(), to.cast_mut(), from.len()) };
            }
        }
        Ok(())
    }

    /// # Safety
    /// The storage and the model passed one check by the boundary.
    #[inline(never)]
    unsafe fn copy(&mut self, model: Handle) -> Result<()> {
        // SAFETY: the caller's duty.
        unsafe {
            model.check_layout()?;
            let source = model.contents();
            if source.labels.is_empty() { source.check() } else { source.verify((*model.raw).checksum) }?;
            self.replace(&source)
        }
    }
}

#[inline(never)]
pub unsafe fn init(
    store: *mut RawStore,
    model: Handle,
    capacity: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract; the new store's storage is within the region that was checked.
    unsafe {
        let arguments = (model.regions(), Listed(Region::new(storage, storage_len, Access::Write)));
        initialise(store, arguments, |_| {
            let mut store = RawStore { model: Raw { row_count: 0, ..*model.raw }, capacity, storage };
            if store.model.layout == LAYOUT_VERSION
                && storage_len < words(capacity, store.model.input_count, model.width)
            {
                return Err(Error::BufferTooShort);
            }
            store.copy(model).map(|()| store)
        })
    }
}

#[inline(always)]
pub unsafe fn push<T: Element>(
    store: *mut RawStore,
    sample: *const T,
    sample_len: usize,
    label: u8,
) -> dxk_status {
    // SAFETY: the pointer contract. The model covers the rows so far, and the new row comes after them.
    unsafe {
        if let status @ 1.. = check_push(store, T::WIDTH, sample.cast(), sample_len) {
            return status;
        }
        let raw = &raw mut (*store).model;
        let model = Handle { raw, width: T::WIDTH }.view::<T>();
        let row = slice::from_raw_parts_mut(
            (*raw).rows.cast::<T>().cast_mut().add(model.rows.len()),
            model.input_count,
        );
        match model.admit(lend((sample, sample_len)), label, row) {
            Ok(checksum) => (*raw).checksum = checksum,
            Err(error) => return error as dxk_status,
        }
        (*raw).labels.cast_mut().add(model.labels.len()).write(label);
        (*raw).row_count += 1;
        OK
    }
}

#[inline(never)]
unsafe fn check_push(store: *mut RawStore, width: Width, sample: *const u8, sample_len: usize) -> dxk_status {
    // SAFETY: the pointer contract; the store is reached after its check.
    unsafe {
        call((regions(store, width), Listed(region(width, sample, sample_len))), |_| {
            let store = &mut *store;
            store.aim(width)?;
            let has_room = (store.model.row_count as usize) < store.capacity.min(u32::MAX as usize - 1);
            if has_room { Ok(()) } else { Err(Error::Full) }
        })
    }
}

#[inline(never)]
pub unsafe fn reset(store: *mut RawStore, width: Width) -> dxk_status {
    // SAFETY: the pointer contract; the store is reached after its check.
    unsafe {
        call(regions(store, width), |()| {
            let settings = Contents { labels: &[], ..(*store).aim(width)?.contents() };
            ((*store).model.row_count, (*store).model.checksum) = (0, settings.checksum());
            Ok(())
        })
    }
}

#[inline(never)]
pub unsafe fn copy(store: *mut RawStore, model: Handle) -> dxk_status {
    // SAFETY: the pointer contract; both are reached after their check.
    unsafe { call((regions(store, model.width), model.regions()), |_| (*store).copy(model)) }
}

#[inline(never)]
pub unsafe fn load(store: *mut RawStore, width: Width, bytes: *const u8, bytes_len: usize) -> dxk_status {
    // SAFETY: the pointer contract; the store is reached after its check.
    unsafe {
        call((regions(store, width), read_slice(bytes, bytes_len)), |((), bytes)| {
            (*store).replace(&Contents::open(bytes, width)?)
        })
    }
}
