//! Rewrites coefficients for other variables. Where each z is `gain * u + offset`, a product of z
//! multiplies out into every product of u within it.

use super::Coefficients;
use crate::inputs::Interaction;

/// A product of any order: of no inputs for the intercept, and of one for an input's own term.
#[derive(Clone, Copy, Default)]
pub(super) struct Term(pub Interaction);

impl Term {
    pub fn factors(&self) -> &[u16] {
        self.0.inputs.get(..self.0.order.into()).unwrap_or_default()
    }

    /// The factors whose bits are set in `mask`.
    #[inline(never)]
    fn select(&self, mask: u32) -> Self {
        let mut part = Interaction::default();
        for (place, &input) in self.factors().iter().enumerate() {
            if mask >> place & 1 == 1
                && let Some(free) = part.inputs.get_mut(usize::from(part.order))
            {
                *free = input;
                part.order += 1;
            }
        }
        Self(part)
    }

    /// The mask of the first places that hold the factors of `part`, if they are all here.
    #[inline(never)]
    fn find(&self, part: &Self) -> Option<u32> {
        part.factors().iter().try_fold(0, |taken, factor| {
            let mut places = self.factors().iter().enumerate();
            let place = places.position(|(place, input)| input == factor && taken >> place & 1 == 0)?;
            Some(taken | 1 << place)
        })
    }
}

/// z = gain * u + offset.
pub(super) struct Substitution {
    pub gain: f64,
    pub offset: f64,
}

/// A weight, and the sum of the sizes of its parts, to which its rounding error is in proportion.
#[derive(Default)]
pub(super) struct Weight {
    pub value: f64,
    pub size: f64,
}

/// The terms of a model in u: the intercept, each input, then each interaction and each product within
/// one, once. Where the list has the smaller products before the larger, as R's has, the order is kept.
pub(super) struct Terms<'a> {
    source: &'a Coefficients<'a>,
    /// The source's term whose parts are next.
    position: usize,
    /// Its next part.
    mask: u32,
}

impl Iterator for Terms<'_> {
    type Item = Term;

    #[inline(never)]
    fn next(&mut self) -> Option<Term> {
        loop {
            let (position, mask) = (self.position, self.mask);
            let whole = self.source.term(position)?;
            let order = whole.factors().len();
            self.mask += 1;
            if order < 2 || self.mask >> order != 0 {
                (self.position, self.mask) = (position + 1, 0);
            }
            if order < 2 {
                return Some(whole);
            }
            let part = whole.select(mask);
            let mut earlier = self.source.interactions.iter().take(position - 1 - self.source.input_count());
            let is_first = part.0.order >= 2 && whole.find(&part) == Some(mask);
            if is_first && earlier.all(|&other| Term(other).find(&part).is_none()) {
                return Some(part);
            }
        }
    }
}

impl Coefficients<'_> {
    pub(super) fn terms(&self) -> Terms<'_> {
        Terms { source: self, position: 0, mask: 0 }
    }

    /// How many interactions the model in u has.
    pub(super) fn interaction_count(&self) -> usize {
        self.terms().filter(|term| term.0.order >= 2).count()
    }

    /// The term that a coefficient multiplies, with the intercept's at 0.
    #[inline(never)]
    fn term(&self, position: usize) -> Option<Term> {
        let Some(input) = position.checked_sub(1) else { return Some(Term::default()) };
        match input.checked_sub(self.input_count()) {
            Some(interaction) => self.interactions.get(interaction).copied().map(Term),
            None => Some(Term(Interaction { order: 1, ..Interaction::pair(input as u16, 0) })),
        }
    }

    /// The weight of `term` in the logit of `class`.
    pub(super) fn weight_of(
        &self,
        class: usize,
        term: &Term,
        substitution: impl Fn(usize) -> Substitution,
    ) -> Weight {
        let mut weight = Weight::default();
        let first_weight = class * (self.input_count() + self.interactions.len());
        let mut position = 0;
        while let Some(whole) = self.term(position) {
            let coefficient = if position == 0 {
                self.intercepts.get(class)
            } else {
                self.weights.get(first_weight + position - 1)
            };
            position += 1;
            let (Some(&coefficient), Some(_)) = (coefficient, whole.find(term)) else { continue };
            for mask in 0..1_u32 << whole.factors().len() {
                let part = whole.select(mask);
                if part.0.order == term.0.order && part.find(term).is_some() {
                    let mut product = coefficient;
                    for (place, &input) in whole.factors().iter().enumerate() {
                        let Substitution { gain, offset } = substitution(input.into());
                        product *= if mask >> place & 1 == 1 { gain } else { offset };
                    }
                    weight.value += product;
                    weight.size += product.abs();
                }
            }
        }
        weight
    }
}
