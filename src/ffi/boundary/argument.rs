//! The kinds of pointer argument, and the reference that each is lent as.
//!
//! | Argument | Lent as | After a failure |
//! |---|---|---|
//! | [`read`] | `&T` | |
//! | [`modify`] | `&mut T` | As the core left it |
//! | [`create`] | [`Slot`] | Untouched |
//! | [`output`] | [`Slot`] | Invalid |
//! | [`read_slice`] | `&[T]` | |
//! | [`scratch`] | `&mut [T]` | As the core left it |
//! | [`output_slice`] | `&mut [T]` | Invalid |
//! | [`optional`] | `Option`, `None` for NULL | |

use super::region::{Access, Both, Region, Regions};
use crate::Result;
use crate::error::InPlace;
use core::mem::{MaybeUninit, needs_drop};
use core::{marker::PhantomData, slice};

/// A type that C may hand in.
///
/// # Safety
/// Every bit pattern is a value, so it holds no enum, `bool` or reference. `storage` lists all the
/// memory that it points to.
pub unsafe trait Input {
    type Storage: Regions;

    /// The caller's buffers that this points to: `NONE` if it is not initialised.
    fn storage(&self, access: Access) -> Self::Storage;
}

/// Implements [`Input`] for types that point to nothing. Every bit pattern must be a value.
macro_rules! plain_inputs {
    ($($name:ty),+ $(,)?) => {$(
        // SAFETY: the macro's user vouches for the bit patterns, and there is no storage.
        unsafe impl $crate::ffi::boundary::Input for $name {
            type Storage = ();

            #[inline(always)]
            fn storage(&self, _: $crate::ffi::boundary::Access) {}
        }
    )+};
}
pub(crate) use plain_inputs;

plain_inputs!(u8, i16, u16, i32, u32, u64, usize, f32, f64);

/// A type that a call hands back.
pub trait Output: 'static {
    /// What a failed call leaves.
    const INVALID: &'static Self;
}

/// An invalid value as a static, which has its own section. Small constants share one, which a linker
/// must keep whole.
pub struct Invalid<T>(pub T);

// SAFETY: it is only ever copied, and no pointer in it is followed.
unsafe impl<T: Output> Sync for Invalid<T> {}

/// Implements [`Output`]: `outputs!(Type = invalid_value, ...)`.
macro_rules! outputs {
    ($($name:ty = $invalid:expr),+ $(,)?) => {$(
        impl $crate::ffi::boundary::Output for $name {
            const INVALID: &'static Self = {
                static VALUE: $crate::ffi::boundary::Invalid<$name> = $crate::ffi::boundary::Invalid($invalid);
                &VALUE.0
            };
        }
    )+};
}
pub(crate) use outputs;

outputs!(
    f32 = f32::NAN,
    f64 = f64::NAN,
    bool = false,
    u8 = 0,
    u32 = 0,
    u64 = 0,
    usize = 0,
    crate::Call = crate::Call::Invalid,
    crate::Batch = crate::Batch { refused: usize::MAX, first_refused: 0 },
    crate::stats::Estimate = crate::stats::Estimate::UNDEFINED,
);

/// A pointer argument, or a tuple of them.
pub trait Argument: Copy {
    type Regions: Regions;
    type Lent;
    const HAS_OUTPUTS: bool = false;
    /// Whether the caller gives a length, which may be 0.
    const HAS_BUFFERS: bool = false;

    /// # Safety
    /// The pointer contract.
    unsafe fn regions(self) -> Self::Regions;

    /// # Safety
    /// The pointer contract; the regions passed their check; the result does not outlive the call.
    unsafe fn lend(self) -> Self::Lent;

    /// Writes the regions at `place`, and returns their end. Each kind of argument has one copy of
    /// this, so a call spends only a few bytes on each of its pointers.
    ///
    /// # Safety
    /// The pointer contract, and `place` has room for the regions.
    #[inline(never)]
    unsafe fn list(place: *mut Region, argument: Self) -> *mut Region {
        let place = place.cast::<Self::Regions>();
        // SAFETY: the caller's duties.
        unsafe {
            place.write(argument.regions());
            place.add(1).cast()
        }
    }
}

/// A place for one value, which may be uninitialised.
pub struct Slot<'a, T>(&'a mut MaybeUninit<T>);

impl<T> Slot<'_, T> {
    #[inline(always)]
    pub fn set(self, value: T) {
        self.0.write(value);
    }

    /// Stores a result's value straight from where it lies. Moving it out first would copy it piece by piece.
    #[inline(always)]
    pub(super) fn take(self, result: &Result<T>) -> Result<()> {
        const { assert!(!needs_drop::<T>()) };
        // SAFETY: both are valid for one `T`, which has no destructor, and a `&mut` overlaps nothing.
        result.in_place().map(|value| unsafe { self.0.as_mut_ptr().copy_from_nonoverlapping(value, 1) })
    }
}

impl<'a, T: Output + Copy> Slot<'a, T> {
    /// Stores the invalid value, for a body that fills a large result in place.
    #[inline(always)]
    pub fn blank(self) -> &'a mut T {
        self.0.write(*T::INVALID)
    }
}

/// One pointer to `T`, lent as `Lent`.
pub struct One<T, Lent, const IS_OUTPUT: bool = false>(*mut T, PhantomData<Lent>);

/// A pointer and a length, lent as `Lent`.
pub struct Many<T, Lent, const IS_OUTPUT: bool = false>(*mut T, usize, PhantomData<Lent>);

impl<T, Lent, const IS_OUTPUT: bool> Copy for One<T, Lent, IS_OUTPUT> {}
impl<T, Lent, const IS_OUTPUT: bool> Clone for One<T, Lent, IS_OUTPUT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Lent, const IS_OUTPUT: bool> Copy for Many<T, Lent, IS_OUTPUT> {}
impl<T, Lent, const IS_OUTPUT: bool> Clone for Many<T, Lent, IS_OUTPUT> {
    fn clone(&self) -> Self {
        *self
    }
}

#[inline(always)]
pub fn read<'a, T: Input>(object: *const T) -> One<T, &'a T> {
    One(object.cast_mut(), PhantomData)
}

#[inline(always)]
pub fn modify<'a, T: Input>(object: *mut T) -> One<T, &'a mut T> {
    One(object, PhantomData)
}

#[inline(always)]
pub fn create<'a, T>(object: *mut T) -> One<T, Slot<'a, T>> {
    One(object, PhantomData)
}

#[inline(always)]
pub fn output<'a, T: Output>(result: *mut T) -> One<T, Slot<'a, T>, true> {
    One(result, PhantomData)
}

#[inline(always)]
pub fn read_slice<'a, T: Input<Storage = ()>>(start: *const T, len: usize) -> Many<T, &'a [T]> {
    Many(start.cast_mut(), len, PhantomData)
}

#[inline(always)]
pub fn scratch<'a, T: Input<Storage = ()>>(start: *mut T, len: usize) -> Many<T, &'a mut [T]> {
    Many(start, len, PhantomData)
}

/// The body may only write the elements, since they hold whatever the caller left there.
#[inline(always)]
pub fn output_slice<'a, T: Output>(start: *mut T, len: usize) -> Many<T, &'a mut [T], true> {
    Many(start, len, PhantomData)
}

/// An object's own region, then its storage's.
#[inline(always)]
unsafe fn object_regions<T: Input>(object: *const T, access: Access) -> Both<Region, T::Storage> {
    let own = Region::new(object, 1, access);
    if own.check().is_err() {
        return Both(own, Regions::NONE);
    }
    // SAFETY: not NULL, aligned, readable by the pointer contract, and any bits are a `T`.
    Both(own, unsafe { &*object }.storage(access))
}

/// `start` as a slice needs it: an empty buffer may be NULL or misaligned.
#[inline(always)]
fn slice_start<T>(start: *mut T, len: usize) -> *mut T {
    if len == 0 { core::ptr::dangling_mut() } else { start }
}

macro_rules! arguments {
    ($(
        impl[$($generics:tt)*] $kind:ty, outputs: $has_outputs:literal, buffers: $has_buffers:literal, |$this:ident|
        $regions:ty = $list:expr, $lent:ty = $lend:expr;
    )+) => {$(
        impl<$($generics)*> Argument for $kind {
            type Regions = $regions;
            type Lent = $lent;
            const HAS_OUTPUTS: bool = $has_outputs;
            const HAS_BUFFERS: bool = $has_buffers;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn regions(self) -> Self::Regions {
                let $this = self;
                // SAFETY: the pointer contract.
                unsafe { $list }
            }

            #[inline(always)]
            unsafe fn lend(self) -> Self::Lent {
                let $this = self;
                // SAFETY: the region is valid by the pointer contract, and the check showed that
                // it is not NULL, is aligned, and is shared only between readers.
                unsafe { $lend }
            }
        }
    )+};
}

arguments! {
    impl['a, T: Input] One<T, &'a T>, outputs: false, buffers: false, |it|
    Both<Region, T::Storage> = object_regions(it.0, Access::Read), &'a T = &*it.0;

    impl['a, T: Input] One<T, &'a mut T>, outputs: false, buffers: false, |it|
    Both<Region, T::Storage> = object_regions(it.0, Access::Write), &'a mut T = &mut *it.0;

    impl['a, T] One<T, Slot<'a, T>>, outputs: false, buffers: false, |it|
    Region = Region::new(it.0, 1, Access::Write), Slot<'a, T> = Slot(&mut *it.0.cast());

    impl['a, T: Output] One<T, Slot<'a, T>, true>, outputs: true, buffers: false, |it|
    Region = Region::output(it.0, 1), Slot<'a, T> = Slot(&mut *it.0.cast());

    impl['a, T] Many<T, &'a [T]>, outputs: false, buffers: true, |it|
    Region = Region::new(it.0, it.1, Access::Read),
    &'a [T] = slice::from_raw_parts(slice_start(it.0, it.1), it.1);

    impl['a, T] Many<T, &'a mut [T]>, outputs: false, buffers: true, |it|
    Region = Region::new(it.0, it.1, Access::Write),
    &'a mut [T] = slice::from_raw_parts_mut(slice_start(it.0, it.1), it.1);

    impl['a, T: Output] Many<T, &'a mut [T], true>, outputs: true, buffers: true, |it|
    Region = Region::output(it.0, it.1),
    &'a mut [T] = slice::from_raw_parts_mut(slice_start(it.0, it.1), it.1);
}

/// An argument that may be NULL.
#[inline(always)]
pub fn optional<T, Lent, const IS_OUTPUT: bool>(
    argument: One<T, Lent, IS_OUTPUT>,
) -> Option<One<T, Lent, IS_OUTPUT>> {
    (!argument.0.is_null()).then_some(argument)
}

impl<A: Argument> Argument for Option<A> {
    type Regions = A::Regions;
    type Lent = Option<A::Lent>;
    const HAS_OUTPUTS: bool = A::HAS_OUTPUTS;
    const HAS_BUFFERS: bool = A::HAS_BUFFERS;

    #[inline(always)]
    unsafe fn regions(self) -> Self::Regions {
        // SAFETY: the caller's duties pass to the inner argument.
        self.map_or(Regions::NONE, |argument| unsafe { argument.regions() })
    }

    #[inline(always)]
    unsafe fn lend(self) -> Self::Lent {
        // SAFETY: as above.
        self.map(|argument| unsafe { argument.lend() })
    }
}

impl Argument for () {
    type Regions = ();
    type Lent = ();

    #[inline(always)]
    unsafe fn regions(self) {}

    #[inline(always)]
    unsafe fn lend(self) {}

    #[inline(always)]
    unsafe fn list(place: *mut Region, (): Self) -> *mut Region {
        place
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Argument, $($rest: Argument),*> Argument for ($first, $($rest),*) {
            type Regions = Both<$first::Regions, <($($rest,)*) as Argument>::Regions>;
            type Lent = ($first::Lent, $($rest::Lent),*);
            const HAS_OUTPUTS: bool = $first::HAS_OUTPUTS $(|| $rest::HAS_OUTPUTS)*;
            const HAS_BUFFERS: bool = $first::HAS_BUFFERS $(|| $rest::HAS_BUFFERS)*;

            #[inline(always)]
            unsafe fn regions(self) -> Self::Regions {
                let ($first, $($rest),*) = self;
                // SAFETY: the caller's duties pass to each member.
                unsafe { Both($first.regions(), ($($rest,)*).regions()) }
            }

            #[inline(always)]
            unsafe fn lend(self) -> Self::Lent {
                let ($first, $($rest),*) = self;
                // SAFETY: as above.
                unsafe { ($first.lend(), $($rest.lend()),*) }
            }

            #[inline(always)]
            unsafe fn list(place: *mut Region, ($first, $($rest),*): Self) -> *mut Region {
                // SAFETY: as above, and the members' regions lie end to end.
                unsafe { Argument::list(Argument::list(place, $first), ($($rest,)*)) }
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G);
