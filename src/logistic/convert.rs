//! Rounds coefficients into a model, and bounds the error.
//!
//! A float model's variable is u = measurement - centre, and an integer model's is u = code / 32768.
//! The bounds add, term by term, the rounding of the weight and of each operation, each times the
//! largest size that the term has within the ranges.

use super::expansion::{Substitution, Weight};
use super::stored::{Shape, Stored, cast_mut};
use super::{Accuracy, Coefficients, LogisticI16, LogitQ12};
use crate::inputs::{Interaction, Range};
use crate::{Error, Result};

/// The relative error of one `f32` operation, with room for the errors of errors.
const F32_ROUNDING: f64 = 1.01 * f32::EPSILON as f64 / 2.0;
/// The error of a weight's expansion in `f64`, relative to the sizes of its parts.
const EXPANSION_ROUNDING: f64 = 16.0 * f64::EPSILON;
const CODE_ONE: f64 = 32768.0;
const LOGIT_ONE: f64 = LogitQ12::ONE.0 as f64;
/// What an integer weight of 1 adds to the logit at u = 1, with no shift.
const WEIGHT_UNIT: f64 = CODE_ONE / (1 << LogisticI16::FIXED_SHIFT) as f64 / LOGIT_ONE;
/// How far [`Range::code`] can be from the measurement, in steps.
const QUANTISING: f64 = 0.52;

/// The kind of model to make.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Logistic,
    LogisticI16,
    Softmax,
}

/// One term of one class's logit.
struct Term {
    class: usize,
    /// Its place among all the classes' weights; `None` for an intercept.
    place: Option<usize>,
    order: u32,
    weight: Weight,
    /// The largest size of its product of u.
    reach: f64,
}

struct Conversion<'a> {
    source: &'a Coefficients<'a>,
    is_integer: bool,
}

impl Coefficients<'_> {
    #[inline(never)]
    pub(crate) fn convert<'s>(
        &self,
        target: Target,
        storage: &'s mut [u32],
    ) -> Result<(Stored<'s>, Accuracy)> {
        self.check(target)?;
        let conversion = Conversion { source: self, is_integer: target == Target::LogisticI16 };
        let shape = conversion.plan()?;
        let accuracy = conversion.write(&shape, shape.carve(storage)?);
        let model = shape.view(storage, 0);
        Ok((Stored { checksum: model.compute_checksum(), ..model }, accuracy))
    }
}

impl Conversion<'_> {
    fn range(&self, input: usize) -> &Range {
        self.source.ranges.get(input).unwrap_or(&Range::ANY)
    }

    fn centre(&self, input: usize) -> f32 {
        match self.source.centres.get(input).or(self.source.means.get(input)) {
            Some(&centre) => centre as f32,
            None if self.range(input).min > 0.0 => self.range(input).min,
            None if self.range(input).max < 0.0 => self.range(input).max,
            None => 0.0,
        }
    }

    fn substitution(&self, input: usize) -> Substitution {
        let range = self.range(input);
        let (origin, unit) = if self.is_integer {
            (range.value(0), CODE_ONE * range.step())
        } else {
            (self.centre(input).into(), 1.0)
        };
        let mean = self.source.means.get(input).unwrap_or(&0.0);
        let scale = self.source.scales.get(input).unwrap_or(&1.0);
        Substitution { gain: unit / scale, offset: (origin - mean) / scale }
    }

    fn reach(&self, input: usize) -> f32 {
        let (range, centre) = (self.range(input), self.centre(input));
        if self.is_integer { 1.0 } else { larger(range.max - centre, centre - range.min) }
    }

    /// Class by class, the intercept first.
    fn for_each_term(&self, visit: &mut dyn FnMut(&Term)) {
        let mut places = 0..;
        for class in 0..self.source.intercepts.len() {
            let mut visit_factors = |factors: &[u16]| {
                visit(&Term {
                    class,
                    place: if factors.is_empty() { None } else { places.next() },
                    order: factors.len() as u32,
                    weight: self.source.weight_of(class, factors, &|input| self.substitution(input)),
                    reach: factors.iter().map(|&input| f64::from(self.reach(input.into()))).product(),
                });
            };
            let visit_factors: &mut dyn FnMut(&[u16]) = &mut visit_factors;
            visit_factors(&[]);
            (0..self.source.input_count()).for_each(|input| visit_factors(&[input as u16]));
            self.source.for_each_in_closure(&mut |term| visit_factors(term.factors().unwrap_or_default()));
        }
    }

    /// Finds the shape, and checks that every number will fit.
    fn plan(&self) -> Result<Shape> {
        let inputs = self.source.input_count();
        let has_centres = !self.is_integer && (0..inputs).any(|input| self.centre(input) != 0.0);
        let mut shape = Shape {
            classes: self.source.intercepts.len(),
            inputs,
            interactions: self.source.closure_len(),
            centres: if has_centres { inputs } else { 0 },
            ranges: self.source.ranges.len(),
            shift: self.is_integer.then_some(LogisticI16::MAX_SHIFT),
        };
        if !shape.is_possible() {
            return Err(Error::Length);
        }
        let mut fits = (0..shape.centres).all(|input| self.centre(input).is_finite());
        // Bounds the size of an integer model's logit.
        let mut total = 0.0;
        self.for_each_term(&mut |term| {
            let size = term.weight.value.abs();
            total += size;
            match &mut shape.shift {
                None => fits &= (size as f32).is_normal() || size == 0.0,
                Some(_) if term.place.is_none() => {}
                Some(shift) => {
                    let is_too_large = |shift| size >= (CODE_ONE - 0.5) * weight_unit(shift);
                    while *shift > 0 && is_too_large(*shift) {
                        *shift -= 1;
                    }
                    fits &= !is_too_large(*shift);
                }
            }
        });
        fits &= !self.is_integer || total < f64::from(i32::MAX - (1 << 16)) / LOGIT_ONE;
        if fits { Ok(shape) } else { Err(Error::NumericRange) }
    }

    fn write(&self, shape: &Shape, parts: [&mut [u32]; 5]) -> Accuracy {
        let [intercepts, weights, centres, ranges, interactions] = parts;
        for (input, centre) in centres.iter_mut().enumerate() {
            *centre = self.centre(input).to_bits();
        }
        cast_mut(ranges).iter_mut().zip(self.source.ranges).for_each(|(place, range)| *place = *range);
        let mut places = cast_mut::<_, Interaction>(interactions).iter_mut();
        self.source.for_each_in_closure(&mut |term| set(places.next(), *term));
        // An odd number of 16-bit weights leaves half a word.
        set(weights.last_mut(), 0);

        let additions = (shape.inputs + shape.interactions) as u32;
        let (mut error, mut worst, mut quantising) = (0.0, 0.0, 0.0);
        self.for_each_term(&mut |term| {
            let Term { class, place, order, weight: Weight { value, size }, reach } = *term;
            let rounding = match (shape.shift, place) {
                (None, _) => {
                    let place = if let Some(place) = place {
                        weights.get_mut(place)
                    } else {
                        intercepts.get_mut(class)
                    };
                    set(place, (value as f32).to_bits());
                    // The weight, each centring and product, and every addition that may follow.
                    value.abs() * F32_ROUNDING * f64::from(1 + 2 * order + additions)
                }
                (Some(_), None) => {
                    // The shift rounds down, by a half on average.
                    set(intercepts.first_mut(), nearest(value * LOGIT_ONE + 0.5) as u32);
                    1.0 / LOGIT_ONE
                }
                (Some(shift), Some(place)) => {
                    let rounded = nearest(value / weight_unit(shift));
                    set(cast_mut(weights).get_mut(place), rounded as i16);
                    let stored = f64::from(rounded) * weight_unit(shift);
                    quantising += value.abs() * f64::from(order) * (QUANTISING / CODE_ONE);
                    (stored - value).abs() + stored.abs() * f64::from(order - 1) * (0.5 / CODE_ONE)
                }
            };
            if place.is_none() {
                error = 0.0;
            }
            // An unused input adds nothing, however far it reaches.
            if size != 0.0 && reach != 0.0 {
                error += (rounding + size * EXPANSION_ROUNDING) * reach;
            } else if self.is_integer {
                error += rounding;
            }
            worst = larger(error, worst);
        });
        accuracy(shape, worst, quantising)
    }
}

fn accuracy(shape: &Shape, on_codes: f64, quantising: f64) -> Accuracy {
    // The steepest slope of a probability, and the error of the function that gives it.
    let (slope, own_error) = match shape.shift {
        Some(_) => (0.25, 2.4e-4),
        None if shape.classes == 1 => (0.25, 2.5e-7),
        None => (0.5, F32_ROUNDING * f64::from(shape.classes as u32 + 10)),
    };
    let logit = on_codes + quantising;
    let [probability, probability_on_codes] = [logit, on_codes].map(|error| error * slope + own_error);
    Accuracy { logit, probability, probability_on_codes }
}

fn weight_unit(shift: u8) -> f64 {
    WEIGHT_UNIT / f64::from(1_u32 << shift)
}

fn nearest(value: f64) -> i32 {
    (value + 0.5_f64.copysign(value)) as i32
}

fn larger<T: PartialOrd>(first: T, second: T) -> T {
    if first < second { second } else { first }
}

fn set<T>(place: Option<&mut T>, value: T) {
    if let Some(place) = place {
        *place = value;
    }
}
