//! Finds and makes a place in a sorted list.

/// The last of the sorted `items` whose key is at most `key`.
#[inline(always)]
pub(crate) fn last_at_most<T>(items: &mut [T], key: i32, key_of: impl Fn(&T) -> i32) -> Option<&mut T> {
    let above = items.partition_point(|item| key_of(item) <= key);
    items.get_mut(above.wrapping_sub(1))
}

/// Moves `items` up by one, dropping the last, and puts `item` first.
#[inline(always)]
pub(crate) fn insert_first<T: Copy>(items: &mut [T], mut item: T) {
    if cfg!(target_os = "none") {
        // A firmware's `memmove` often goes byte by byte.
        items.iter_mut().for_each(|place| item = core::mem::replace(place, item));
    } else if let Some(last) = items.len().checked_sub(1) {
        items.copy_within(..last, 1);
        items[0] = item;
    }
}
