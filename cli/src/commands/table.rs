//! `dxkit table`

use super::{Command, Job};
use crate::options::{self, Intervals};
use crate::report::Report;
use crate::sections::{self, confusion, prevalence};
use anyhow::{Result, ensure};
use dxkit::confusion::{Confusion, Counts};

/// Report every statistic of a 2x2 table
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Table {
    /// True positives
    #[arg(long = "tp", value_name = "N")]
    true_positives: u64,
    /// False positives
    #[arg(long = "fp", value_name = "N")]
    false_positives: u64,
    /// False negatives
    #[arg(long = "fn", value_name = "N")]
    false_negatives: u64,
    /// True negatives
    #[arg(long = "tn", value_name = "N")]
    true_negatives: u64,
    /// Equivocal results of subjects with the condition
    #[arg(long, value_name = "N", default_value_t = 0)]
    equivocal_positives: u64,
    /// Equivocal results of subjects without it
    #[arg(long, value_name = "N", default_value_t = 0)]
    equivocal_negatives: u64,
    /// Invalid results of subjects with the condition
    #[arg(long, value_name = "N", default_value_t = 0)]
    invalid_positives: u64,
    /// Invalid results of subjects without it
    #[arg(long, value_name = "N", default_value_t = 0)]
    invalid_negatives: u64,
    /// Also give the predictive values at this prevalence, from 0 to 1
    #[arg(long, value_name = "P", value_parser = options::probability)]
    prevalence: Option<f64>,
    #[command(flatten)]
    intervals: Intervals,
}

impl Command for Table {
    fn run(&self, _: &mut Job) -> Result<Report> {
        let counts = Counts {
            true_positives: self.true_positives,
            false_positives: self.false_positives,
            false_negatives: self.false_negatives,
            true_negatives: self.true_negatives,
            equivocal_positives: self.equivocal_positives,
            equivocal_negatives: self.equivocal_negatives,
            invalid_positives: self.invalid_positives,
            invalid_negatives: self.invalid_negatives,
        };
        ensure!(counts != Counts::default(), "the table is empty: every count is 0");
        let table = Confusion::from_counts(0, &counts);
        let sections = vec![
            confusion::whole(("", "Table"), &table, &self.intervals)?,
            prevalence::section(&table, self.prevalence, self.intervals.level)?,
        ];
        Ok(sections::report("table", "A 2x2 table".into(), sections, &self.intervals))
    }
}
