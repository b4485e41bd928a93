//! Rewrites coefficients for other variables. Where each z is `gain * u + offset`, a product of z
//! multiplies out into every product of u within it.

use super::Coefficients;
use crate::inputs::Interaction;

/// The inputs that a term multiplies: none for the intercept, one for an input's own term.
type Factors = [u16];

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

impl Coefficients<'_> {
    /// Visits each interaction and each product within one, once. Where the list already has the
    /// smaller products before the larger, as R's has, it comes out in the same order.
    pub(super) fn for_each_in_closure(&self, visit: &mut dyn FnMut(&Interaction)) {
        for (position, interaction) in self.interactions.iter().enumerate() {
            let whole = interaction.factors().unwrap_or_default();
            for mask in 0..1 << whole.len() {
                let part = select(whole, mask);
                let Some(factors) = part.factors() else { continue };
                let mut earlier = self.interactions.iter().take(position);
                if find(factors, whole) == Some(mask)
                    && earlier.all(|other| find(factors, other.factors().unwrap_or_default()).is_none())
                {
                    visit(&part);
                }
            }
        }
    }

    pub(super) fn closure_len(&self) -> usize {
        let mut count = 0;
        self.for_each_in_closure(&mut |_| count += 1);
        count
    }

    /// The weight of the product of u at `term`, in the logit of `class`.
    pub(super) fn weight_of(
        &self,
        class: usize,
        term: &Factors,
        substitution: &dyn Fn(usize) -> Substitution,
    ) -> Weight {
        let mut weight = Weight::default();
        let mut add = |coefficient: f64, whole: &Factors| {
            if find(term, whole).is_none() {
                return;
            }
            for mask in 0..1_u32 << whole.len() {
                let part = select(whole, mask);
                let kept = part.inputs.get(..part.order.into()).unwrap_or_default();
                if kept.len() == term.len() && find(term, kept).is_some() {
                    let mut product = coefficient;
                    for (place, &input) in whole.iter().enumerate() {
                        let Substitution { gain, offset } = substitution(input.into());
                        product *= if mask >> place & 1 == 1 { gain } else { offset };
                    }
                    weight.value += product;
                    weight.size += product.abs();
                }
            }
        };
        add(self.intercepts.get(class).copied().unwrap_or_default(), &[]);
        let inputs = self.input_count();
        let terms = inputs + self.interactions.len();
        let weights = self.weights.get(class * terms..).unwrap_or_default();
        for (position, &coefficient) in weights.iter().take(terms).enumerate() {
            let interaction = self.interactions.get(position.wrapping_sub(inputs));
            add(coefficient, interaction.and_then(Interaction::factors).unwrap_or(&[position as u16]));
        }
        weight
    }
}

/// The factors of `whole` whose bits are set in `mask`. There may be fewer than two.
fn select(whole: &Factors, mask: u32) -> Interaction {
    let mut part = Interaction::default();
    for (place, &input) in whole.iter().enumerate() {
        if let Some(free) = part.inputs.get_mut(usize::from(part.order))
            && mask >> place & 1 == 1
        {
            *free = input;
            part.order += 1;
        }
    }
    part
}

/// The mask of the first places in `whole` that hold the factors of `part`, if it has them all.
fn find(part: &Factors, whole: &Factors) -> Option<u32> {
    part.iter().try_fold(0, |taken, factor| {
        let mut places = whole.iter().enumerate();
        places
            .position(|(place, input)| input == factor && taken >> place & 1 == 0)
            .map(|place| taken | 1 << place)
    })
}
