//! A model as the device holds it, and the device's answers.

use crate::commands::snapshot_bytes;
use dxkit::Result;
use dxkit::inputs::{Range, quantise};
use dxkit::knn::{Element, Index, Vote};
use dxkit::logistic::{Logistic, LogisticI16, ProbabilityQ15, Softmax};

pub enum Device<'a> {
    Logistic(Logistic<'a>),
    LogisticI16(LogisticI16<'a>),
    Softmax(Softmax<'a>),
    Knn(Index<'a, f32>),
    KnnI16(Index<'a, i16>),
}

/// What a device makes of one sample.
pub struct Answer {
    /// The sample as the model takes it: floats, or codes.
    pub sample: Vec<f64>,
    /// What firmware compares: a probability as it is returned, one for each class, or a vote's label
    /// and voters.
    pub outputs: Vec<f64>,
    pub verdict: Verdict,
}

/// Each class's probability or share, and the likeliest class.
pub struct Verdict {
    pub probabilities: Vec<f64>,
    pub likeliest: usize,
}

impl Verdict {
    pub fn of_probability(probability: f64) -> Self {
        Self {
            probabilities: vec![1.0 - probability, probability],
            likeliest: usize::from(probability >= 0.5),
        }
    }

    pub fn of_probabilities(probabilities: Vec<f64>) -> Self {
        let first_largest = (0..probabilities.len())
            .min_by(|&left, &right| probabilities[right].total_cmp(&probabilities[left]));
        Self { likeliest: first_largest.unwrap_or(0), probabilities }
    }

    pub fn of_vote(vote: Vote, counts: &[u32]) -> Self {
        let share = |&count: &u32| f64::from(count) / f64::from(vote.voters);
        Self { probabilities: counts.iter().map(share).collect(), likeliest: vote.label.into() }
    }

    /// Two classes have a cut-off.
    pub fn call(&self, cutoff: Option<f64>) -> usize {
        cutoff.map_or(self.likeliest, |cutoff| usize::from(self.probabilities[1] >= cutoff))
    }
}

impl Device<'_> {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Logistic(_) => "logistic, f32",
            Self::LogisticI16(_) => "logistic, i16",
            Self::Softmax(_) => "softmax, f32",
            Self::Knn(_) => "KNN, f32",
            Self::KnnI16(_) => "KNN, i16",
        }
    }

    pub fn ranges(&self) -> &[Range] {
        match self {
            Self::Logistic(model) => model.ranges,
            Self::LogisticI16(model) => model.ranges,
            Self::Softmax(model) => model.ranges,
            Self::Knn(index) => index.model().ranges,
            Self::KnnI16(index) => index.model().ranges,
        }
    }

    pub fn checksum(&self) -> u32 {
        match self {
            Self::Logistic(model) => model.checksum,
            Self::LogisticI16(model) => model.checksum,
            Self::Softmax(model) => model.checksum,
            Self::Knn(index) => index.model().checksum,
            Self::KnnI16(index) => index.model().checksum,
        }
    }

    pub fn snapshot(&self) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Logistic(model) => snapshot_bytes(model),
            Self::LogisticI16(model) => snapshot_bytes(model),
            Self::Softmax(model) => snapshot_bytes(model),
            Self::Knn(index) => snapshot_bytes(index.model()),
            Self::KnnI16(index) => snapshot_bytes(index.model()),
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::LogisticI16(_) | Self::KnnI16(_))
    }

    pub fn answer(&self, measurements: &[f64]) -> Result<Answer> {
        let floats = narrowed(measurements);
        let mut codes = vec![0; floats.len()];
        if self.is_integer() {
            quantise(self.ranges(), &floats, &mut codes)?;
        }
        let (outputs, verdict) = match self {
            Self::Logistic(model) => {
                let probability = model.probability(&floats)?.0.into();
                (vec![probability], Verdict::of_probability(probability))
            }
            Self::LogisticI16(model) => {
                let scaled = f64::from(model.probability(&codes)?.0);
                (vec![scaled], Verdict::of_probability(scaled / f64::from(ProbabilityQ15::ONE.0)))
            }
            Self::Softmax(model) => {
                let mut probabilities = vec![0.0; model.class_count()];
                let likeliest = model.probabilities(&floats, &mut probabilities)?;
                (widened(&probabilities), Verdict { probabilities: widened(&probabilities), likeliest })
            }
            Self::Knn(index) => voted(index, &floats)?,
            Self::KnnI16(index) => voted(index, &codes)?,
        };
        Ok(Answer {
            sample: if self.is_integer() { widened(&codes) } else { widened(&floats) },
            outputs,
            verdict,
        })
    }
}

fn voted<T: Element>(index: &Index<T>, sample: &[T]) -> Result<(Vec<f64>, Verdict)> {
    let mut scratch = vec![0; index.model().scratch_len()];
    let poll = index.query(sample, &mut scratch)?;
    Ok((
        vec![poll.vote().label.into(), poll.vote().voters.into()],
        Verdict::of_vote(poll.vote(), poll.counts()),
    ))
}

pub fn narrowed(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn widened<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}
