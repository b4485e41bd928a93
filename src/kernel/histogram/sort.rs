//! Sorts in place, with no reachable panic, which the sorts of `core` have.

/// Sorts `keys` in rising order.
#[inline(never)]
pub(crate) fn sort(keys: &mut [u64]) {
    heapsort(keys, |&key| key);
}

/// Small, without recursion, and never worse than n log n.
pub(crate) fn heapsort<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let (mut unbuilt, mut heap) = (items.len() / 2, items);
    loop {
        if unbuilt > 0 {
            unbuilt -= 1;
        } else if let [largest, .., last] = heap {
            core::mem::swap(largest, last);
            heap.split_off_last_mut();
        } else {
            return;
        }
        let mut parent = unbuilt;
        while let Some(left) = heap.get(2 * parent + 1) {
            let is_right = heap.get(2 * parent + 2).is_some_and(|right| key(right) > key(left));
            let child = 2 * parent + 1 + usize::from(is_right);
            match heap.get_disjoint_mut([parent, child]) {
                Ok([above, below]) if key(above) < key(below) => core::mem::swap(above, below),
                _ => break,
            }
            parent = child;
        }
    }
}
