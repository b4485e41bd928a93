//! Samples, and each source made from them.

use crate::support::Random;
use dxkit::roc::{Curve, GridAccumulator, GridBin, GridScale, RocAccumulator, RocBin};
use dxkit::{Direction, Truth};

pub const HIGHER: Direction = Direction::HigherIsPositive;
pub const LOWER: Direction = Direction::LowerIsPositive;

pub type AnyRoc = RocAccumulator<Vec<RocBin>>;
pub type AnyGrid = GridAccumulator<Vec<GridBin>>;

pub fn empty_roc(direction: Direction, capacity: usize) -> AnyRoc {
    AnyRoc::with_storage(0, direction, vec![RocBin::EMPTY; capacity]).unwrap()
}

pub fn empty_grid(direction: Direction, scale: GridScale, bins: usize) -> AnyGrid {
    AnyGrid::with_storage(0, direction, scale, vec![[7; 2]; bins]).unwrap()
}

pub fn exact<S: dxkit::Score>(scores: &[S], truths: &[Truth], direction: Direction) -> Curve<'static> {
    Curve::exact(scores, truths, direction, vec![0; scores.len()].leak()).unwrap().0
}

#[derive(Clone)]
pub struct Samples {
    pub scores: Vec<f32>,
    pub truths: Vec<Truth>,
}

impl FromIterator<(f32, Truth)> for Samples {
    fn from_iter<I: IntoIterator<Item = (f32, Truth)>>(samples: I) -> Self {
        let (scores, truths) = samples.into_iter().unzip();
        Self { scores, truths }
    }
}

impl Samples {
    pub fn of(positives: &[f32], negatives: &[f32]) -> Self {
        let positives = positives.iter().map(|&score| (score, Truth::Positive));
        positives.chain(negatives.iter().map(|&score| (score, Truth::Negative))).collect()
    }

    /// Both classes, on one of several awkward scales.
    pub fn random(random: &mut Random, count: usize) -> Self {
        let kind = random.below(6);
        let sample = |position: usize| {
            let is_positive = if position < 2 { position == 0 } else { random.below(3) == 0 };
            let z = random.normal() + f64::from(u8::from(is_positive));
            let score = match kind {
                0 => z as f32,
                1 => (2.0 * z).round() as f32,
                2 => (1.0 / (1.0 + (-8.0 * z).exp())) as f32,
                3 => random.any_f32(),
                4 => f32::from_bits([0.5_f32, 1.0][random.below(2)].to_bits() + random.below(40) as u32 - 20),
                _ => [f32::MIN, -1e-45, -0.0, 0.0, 1e-45, 0.5, 1.0, f32::MAX][random.below(8)],
            };
            (score, Truth::from(is_positive))
        };
        (0..count).map(sample).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (f32, Truth)> {
        self.scores.iter().copied().zip(self.truths.iter().copied())
    }

    pub fn exact(&self, direction: Direction) -> Curve<'static> {
        exact(&self.scores, &self.truths, direction)
    }

    /// Recorded one at a time.
    pub fn fill_roc(&self, mut roc: AnyRoc) -> AnyRoc {
        self.iter().for_each(|(score, truth)| _ = roc.record(score, truth));
        roc
    }

    pub fn roc(&self, capacity: usize) -> AnyRoc {
        self.fill_roc(empty_roc(HIGHER, capacity))
    }

    /// Recorded one at a time.
    pub fn grid(&self, direction: Direction, lower: f32, upper: f32, bins: usize) -> AnyGrid {
        let mut grid = empty_grid(direction, GridScale::Floats { lower, upper }, bins);
        self.iter().for_each(|(score, truth)| _ = grid.record(score, truth));
        grid
    }

    /// The AUC by its definition, pair by pair.
    pub fn auc_by_pairs(&self, direction: Direction) -> f64 {
        let class = |truth| self.iter().filter(move |sample| sample.1 == truth).map(|sample| sample.0);
        let (mut half_wins, mut pairs) = (0_u64, 0_u64);
        for positive in class(Truth::Positive) {
            for negative in class(Truth::Negative) {
                let wins = if direction == HIGHER { positive > negative } else { positive < negative };
                half_wins += 2 * u64::from(wins) + u64::from(positive == negative);
                pairs += 1;
            }
        }
        half_wins as f64 / (2 * pairs) as f64
    }
}
