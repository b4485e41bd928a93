//! Lets the training rows vote on each evaluated row.

use super::indexed;
use crate::export::{Verdict, narrowed};
use crate::progress::Progress;
use crate::study::{Rows, Study};
use anyhow::Result;
use dxkit::knn::{Index, Model, Vote};
use rayon::prelude::*;

/// Rows to a call of the library, and so between steps of the progress bar.
const BATCH_ROWS: usize = 512;
/// So few rows are near enough to each other in any order.
const CELL_ROWS: usize = 256;

/// The vote on each evaluated row.
pub struct Votes {
    pub called: Vec<u8>,
    /// Class by class.
    pub shares: Vec<Vec<f64>>,
    pub tied: usize,
}

impl Votes {
    /// Rows are taken beside their neighbours, so that a query finds the index in the cache. The order
    /// of the rows never changes a vote.
    pub fn of(study: &Study, model: &Model<f32>) -> Result<Self> {
        let (rows, classes) = (study.evaluated(), study.classes.names.len());
        let mut order: Vec<_> = (0..rows.len()).collect();
        gather_neighbours(rows, &mut order, 0);
        let (values, labels): (Vec<_>, Vec<_>);
        let model = if study.test.is_some() {
            *model
        } else {
            values =
                order.iter().flat_map(|row| &model.rows[row * rows.width..][..rows.width]).copied().collect();
            labels = order.iter().map(|&row| model.labels[row]).collect();
            Model::new(&values, &labels, rows.width, model.k)?
        };
        let (votes, counts) = poll(study, &indexed(model, &mut Vec::new())?, &order)?;

        let refused = order.iter().zip(&votes).filter(|(_, vote)| vote.voters == 0);
        if let Some(&row) = refused.map(|(row, _)| row).min() {
            let problem = "this row's distances are beyond 32-bit floats; rescale the values";
            return Err(study.error_in_evaluated(row, problem));
        }
        let mut all =
            Self { called: vec![0; rows.len()], shares: vec![vec![0.0; rows.len()]; classes], tied: 0 };
        for ((&row, vote), counts) in order.iter().zip(votes).zip(counts.chunks(classes)) {
            let verdict = Verdict::of_vote(vote, counts);
            all.called[row] = verdict.likeliest as u8;
            all.shares.iter_mut().zip(verdict.probabilities).for_each(|(shares, share)| shares[row] = share);
            all.tied += usize::from(vote.tied);
        }
        Ok(all)
    }
}

/// The order of a k-d tree's leaves: halves by one input, then each half by the next.
fn gather_neighbours(rows: &Rows, order: &mut [usize], input: usize) {
    if order.len() > CELL_ROWS {
        let (middle, value) = (order.len() / 2, |row: usize| rows.sample(row)[input]);
        order.select_nth_unstable_by(middle, |&left, &right| value(left).total_cmp(&value(right)));
        let (lower, upper) = order.split_at_mut(middle);
        let next = (input + 1) % rows.width;
        rayon::join(|| gather_neighbours(rows, lower, next), || gather_neighbours(rows, upper, next));
    }
}

/// Each row's vote and its counts for each class, in `order`. Without test rows, that is the model's order.
fn poll(study: &Study, index: &Index<f32>, order: &[usize]) -> Result<(Vec<Vote>, Vec<u32>)> {
    let (test, classes) = (study.test.as_ref(), study.classes.names.len());
    let progress = Progress::new("Finding neighbours", Some(order.len() as u64));
    let (mut votes, mut counts) = (vec![Vote::INVALID; order.len()], vec![0; order.len() * classes]);
    let batches = votes.par_chunks_mut(BATCH_ROWS).zip(counts.par_chunks_mut(BATCH_ROWS * classes));
    batches.enumerate().try_for_each(|(batch, (votes, counts))| {
        let (first, mut scratch) = (batch * BATCH_ROWS, vec![0; index.model().scratch_len()]);
        let report = match test {
            Some(test) => {
                let samples =
                    order[first..][..votes.len()].iter().flat_map(|&row| narrowed(test.sample(row)));
                index.query_batch(&samples.collect::<Vec<_>>(), &mut scratch, votes, counts)
            }
            None => index.leave_one_out(first, &mut scratch, votes, counts),
        };
        progress.advance(votes.len() as u64);
        // A refused row shows in its vote.
        report.map(drop)
    })?;
    Ok((votes, counts))
}
