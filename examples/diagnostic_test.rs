//! A diagnostic test from start to end: a simulated population, its 2x2 table and ROC curve, and
//! what prevalence does to each statistic.
//!
//! Run it with `cargo run --example diagnostic_test`.

use dxkit::confusion::{Confusion, Counts, Projection, SummaryOptions};
use dxkit::roc::{AucInterval, Curve};
use dxkit::simulate::{Generator, Moments, Normal, Population, Scale, Scaler, Simulation, Spectrum, Study};
use dxkit::stats::{Estimate, Level};
use dxkit::{Cutoff, Direction, Result, Rule, Truth};

const POPULATION: Population = Population {
    negatives: Normal { mean: 0.0, sd: 0.5 },
    positives: Normal { mean: 1.0, sd: 0.5 },
    prevalence: 0.5,
};
const THRESHOLD: f64 = 0.75;

fn main() -> Result<()> {
    let generator = &mut Generator::new(2021);

    let (scores, truths) = sample(generator, 0.1)?;
    print_histogram("8192 subjects at 10% prevalence", &scores, &truths);
    let (scores, truths) = sample(generator, 0.5)?;
    print_histogram("8192 subjects at 50% prevalence", &scores, &truths);

    let mut table = Confusion::new(0);
    table.record_score_batch(&Cutoff::new(Rule::Above, THRESHOLD)?, &scores, &truths)?.complete()?;
    print_table("That sample, with scores above 0.75 called positive", &table)?;
    print_table("Another sample of the same design, from its counts alone", &recorded_table())?;
    print_roc(&scores, &truths)?;

    prevalence_sweep(generator)?;
    let screening = Projection::from_rates(1.0, 0.95, 0.05, 1000)?;
    println!(
        "\nScreening 1000 people at 5% prevalence, with sensitivity 1 and specificity 0.95:\n\
         {:.1} true and {:.1} false positives, so PPV is {:.3}",
        screening.true_positives,
        screening.false_positives,
        screening.ppv.get()?
    );
    spectrum_effect(generator)
}

fn sample(generator: &mut Generator, prevalence: f64) -> Result<(Vec<f64>, Vec<Truth>)> {
    let subjects = Population { prevalence, ..POPULATION }.subjects(generator, 8192)?;
    Ok(subjects.map(|subject| (subject.score, subject.truth)).unzip())
}

fn recorded_table() -> Confusion {
    let counts = Counts {
        true_negatives: 3828,
        false_positives: 268,
        false_negatives: 1228,
        true_positives: 2868,
        ..Counts::default()
    };
    Confusion::from_counts(0, &counts)
}

fn print_histogram(title: &str, scores: &[f64], truths: &[Truth]) {
    const SUBJECTS_PER_MARK: usize = 40;
    let mut bins = [[0_usize; 2]; 16];
    for (score, &truth) in scores.iter().zip(truths) {
        bins[(((score + 1.5) * 4.0) as usize).min(15)][truth as usize] += 1;
    }
    println!("\n{title} (- healthy, + diseased; the end bins take all beyond them)");
    for (bin, [healthy, diseased]) in (0..).zip(bins) {
        let bar = |mark: &str, count: usize| mark.repeat(count.div_ceil(SUBJECTS_PER_MARK));
        println!("{:>6.2} {}{}", f64::from(bin) / 4.0 - 1.5, bar("-", healthy), bar("+", diseased));
    }
}

fn print_table(title: &str, table: &Confusion) -> Result<()> {
    let (counts, summary) = (table.counts(), table.summary(SummaryOptions::default())?);
    let exact = POPULATION.expected(Rule::Above, THRESHOLD)?;
    println!(
        "\n{title}\nTN {}, FP {}, FN {}, TP {}",
        counts.true_negatives, counts.false_positives, counts.false_negatives, counts.true_positives
    );
    print_estimate("PPV", summary.ppv, exact.ppv.get()?)?;
    print_estimate("NPV", summary.npv, exact.npv.get()?)?;
    print_estimate("Sensitivity", summary.sensitivity, exact.sensitivity)?;
    print_estimate("Specificity", summary.specificity, exact.specificity)?;
    print_estimate("LR+", summary.lr_positive, exact.lr_positive.get()?)?;
    print_estimate("LR-", summary.lr_negative, exact.lr_negative.get()?)?;
    print_estimate("Odds ratio", summary.odds_ratio, exact.odds_ratio.get()?)
}

fn print_estimate(name: &str, estimate: Estimate, exact: f64) -> Result<()> {
    let [lower, upper] = estimate.interval()?;
    println!(
        "{name:<12} {:>19.16}  95% interval {lower:>7.4} to {upper:>7.4}  exact {exact:>7.4}",
        estimate.value
    );
    Ok(())
}

fn print_roc(scores: &[f64], truths: &[Truth]) -> Result<()> {
    // Scaling to [0, 1] keeps the scores' order, and so their curve. It does not make them probabilities.
    let mut scaler = Scaler::new(0, [Moments::EMPTY]);
    scaler.record_batch(scores)?.complete()?;
    let scaling = scaler.scaling(Scale::MinMax, 0)?;
    let scaled = scores.iter().map(|&score| scaling.apply(score)).collect::<Result<Vec<_>>>()?;

    let mut scratch = vec![0; scaled.len()];
    let (curve, batch) = Curve::exact(&scaled, truths, Direction::HigherIsPositive, &mut scratch)?;
    batch.complete()?;
    println!(
        "\nThe ROC curve of the sample at 50%, on min-max scaled scores\nThreshold  Sensitivity  Specificity"
    );
    for point in curve.points()?.skip(512).step_by(1024) {
        println!("{:>9.3} {:>12.3} {:>12.3}", point.threshold, point.sensitivity, point.specificity);
    }
    let auc = curve.auc_interval(Level::default(), AucInterval::Logit)?;
    print_estimate("AUC", auc, POPULATION.expected(Rule::Above, THRESHOLD)?.auc)
}

fn prevalence_sweep(generator: &mut Generator) -> Result<()> {
    let prevalences: Vec<_> = (1..20).map(|step| f64::from(step) / 20.0).collect();
    let mut studies = vec![Study::EMPTY; prevalences.len()];
    POPULATION.sweep(generator, Rule::Above, THRESHOLD, 2048, &prevalences, &mut studies)?;
    print_studies(
        "Prevalence moves PPV and NPV, while sensitivity, specificity and the ratios hold",
        &studies,
    )
}

/// Hypertension is a true systolic pressure above 150 mmHg, and one reading is off by about 10.
fn spectrum_effect(generator: &mut Generator) -> Result<()> {
    let pressure = Spectrum { values: Normal { mean: 135.0, sd: 15.0 }, limit: 150.0, noise_sd: 10.0 };
    let means = [125.0, 135.0, 145.0, 155.0, 165.0, 175.0];
    let mut studies = [Study::EMPTY; 6];
    pressure.sweep(generator, Rule::Above, 150.0, 2048, &means, &mut studies)?;
    print_studies(
        "The spectrum effect: as mean pressure rises from 125 to 175 mmHg, all of them move",
        &studies,
    )
}

fn print_studies(title: &str, studies: &[Study]) -> Result<()> {
    println!("\n{title}\nSamples of 2048, with exact values in brackets");
    print!("Prevalence   TN   FP   FN   TP");
    ["PPV", "NPV", "Sensitivity", "Specificity", "LR+", "LR-"].iter().for_each(|name| print!("{name:>16}"));
    println!();
    for Study { table, expected } in studies {
        let Counts { true_negatives, false_positives, false_negatives, true_positives, .. } = table.counts();
        print!("{:>10.3}", expected.prevalence);
        print!("{true_negatives:>5}{false_positives:>5}{false_negatives:>5}{true_positives:>5}");
        for (sampled, exact) in [
            (table.ppv()?, expected.ppv.get()?),
            (table.npv()?, expected.npv.get()?),
            (table.sensitivity()?, expected.sensitivity),
            (table.specificity()?, expected.specificity),
            (table.lr_positive()?, expected.lr_positive.get()?),
            (table.lr_negative()?, expected.lr_negative.get()?),
        ] {
            print!("{:>16}", format!("{sampled:.3} ({exact:.3})"));
        }
        println!();
    }
    Ok(())
}

#[test]
fn the_example_runs_and_its_recorded_table_gives_the_known_statistics() {
    assert_eq!(main(), Ok(()));
    let summary = recorded_table().summary(SummaryOptions::default()).unwrap();
    let actual =
        [summary.ppv, summary.npv, summary.sensitivity, summary.specificity].map(|figure| figure.value);
    assert_eq!(actual, [0.9145408163265306, 0.757120253164557, 0.7001953125, 0.9345703125]);
}
