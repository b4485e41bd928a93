//! Models that hold their own storage.

use super::convert::Target;
use super::stored::{Header, Stored};
use super::{Accuracy, Coefficients, Logistic, LogisticI16, Softmax};
use crate::Result;
use heapless::Vec;

/// The parts of a model of any kind.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Store<const WORDS: usize> {
    header: Header,
    words: Vec<u32, WORDS>,
}

impl<const WORDS: usize> Store<WORDS> {
    const EMPTY: Self = Self { header: Header::EMPTY, words: Vec::new() };

    pub fn stored(&self) -> Stored<'_> {
        self.header.over(&self.words)
    }

    /// Holds the model that `make` lays in the storage, which it must leave alone if it fails.
    pub fn replace<T>(&mut self, make: impl FnOnce(&mut [u32]) -> Result<(Header, T)>) -> Result<T> {
        // Cannot fail: this is the capacity.
        _ = self.words.resize(WORDS, 0);
        let made = make(&mut self.words).inspect(|(header, _)| self.header = *header);
        self.words.truncate(self.header.shape.total_bytes().div_ceil(size_of::<u32>()));
        made.map(|(_, rest)| rest)
    }
}

macro_rules! owned {
    ($($name:ident holds $model:ident, |$stored:ident| $view:expr;)+) => {$(
        #[doc = concat!("A [`", stringify!($model), "`] with its own storage. Size it with [`words`](super::words).")]
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name<const WORDS: usize>(pub(crate) Store<WORDS>);

        impl<const WORDS: usize> $name<WORDS> {
            /// Holds no model yet, so scoring is an `InvalidObject` error.
            pub const fn new() -> Self {
                Self(Store::EMPTY)
            }

            /// Replaces the model with one made from `coefficients`.
            ///
            /// # Errors
            /// Those of [`Coefficients::to_logistic`]. The model is unchanged then.
            pub fn set(&mut self, coefficients: &Coefficients<'_>) -> Result<Accuracy> {
                self.0.replace(|storage| coefficients.convert(Target::$model, storage))
            }

            /// The model, to score with.
            pub fn model(&self) -> $model<'_> {
                let $stored = self.0.stored();
                $view
            }
        }

        impl<const WORDS: usize> Default for $name<WORDS> {
            fn default() -> Self {
                Self::new()
            }
        }
    )+};
}

owned! {
    OwnedLogistic holds Logistic, |stored| stored.as_logistic();
    OwnedLogisticI16 holds LogisticI16, |stored| stored.as_i16();
    OwnedSoftmax holds Softmax, |stored| stored.as_softmax();
}
