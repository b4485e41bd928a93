//! A whole logistic analysis of the Wisconsin breast cancer data: four models, their tests and
//! intervals, a prediction, and the accuracy on the test rows.

use dxkit::confusion::Confusion;
use dxkit::fit::{Design, Fit, FitTerm, FitTest, Fitted, Rows, workspace_len};
use dxkit::stats::{Estimate, Level};
use dxkit::{Cutoff, Rule, Truth};
use std::error::Error;

const DATA: &str = include_str!("../tests/reference/data/wdbc.csv");
const INPUTS: [(&str, usize); 4] = [("radius", 0), ("texture", 1), ("concavity", 6), ("symmetry", 8)];
const MAINS: [FitTerm; 4] = [FitTerm::input(0), FitTerm::input(1), FitTerm::input(2), FitTerm::input(3)];
const CROSSED: [FitTerm; 3] = [MAINS[0], MAINS[1], FitTerm::pair(0, 1)];

fn main() -> Result<(), Box<dyn Error>> {
    let (measurements, truths) = load("train")?;
    let (rows, level) = (Rows::new(&measurements, &truths), Level::default());

    let mut workspaces = [[0.0; workspace_len(4, 4)]; 4];
    let mut fits = Vec::new();
    for (terms, workspace) in [&MAINS[..1], &MAINS[..2], &CROSSED, &MAINS].into_iter().zip(&mut workspaces) {
        let mut fit = Fit::new(&Design::with_terms(INPUTS.len(), terms), workspace)?;
        print_model(&fit.run(&rows)?)?;
        fits.push(fit);
    }
    let [radius, both, _, four] = &mut fits[..] else { unreachable!("there are four models") };

    println!("Tests of nested models");
    print_tests("texture", both, &radius.result()?, &rows)?;
    print_tests("concavity and symmetry", four, &both.result()?, &rows)?;

    println!("\n95% intervals, with radius and texture");
    for index in 0..3 {
        let name = name(&both.result()?, index);
        let (wald, profile) =
            (both.result()?.wald_interval(index, level)?, both.profile_interval(index, level, &rows)?);
        println!("  {name:<12} Wald {}, profile {}", interval(wald), interval(profile));
        if index > 0 {
            let (wald, profile) = (wald.odds_ratio(1.0)?, profile.odds_ratio(1.0)?);
            println!("    odds ratio Wald {}, profile {}", interval(wald), interval(profile));
        }
    }

    let radius = radius.result()?;
    println!("\nWith radius alone");
    println!("  odds ratio for one unit: {}", interval(radius.wald_interval(1, level)?.odds_ratio(1.0)?));
    let Estimate { value, lower, upper, .. } = radius.predict(&[13.0, 0.0, 0.0, 0.0], level)?.probability;
    println!("  probability of malignancy at 13: {value:.4} ({lower:.3}, {upper:.3})");

    let (measurements, truths) = load("test")?;
    for threshold in [0.5, 0.2] {
        let (cutoff, mut table) = (Cutoff::new(Rule::AtLeast, threshold)?, Confusion::new(0));
        for (sample, &truth) in measurements.chunks(INPUTS.len()).zip(&truths) {
            table.record_score(&cutoff, radius.predict(sample, level)?.probability.value, truth)?;
        }
        let (sensitivity, specificity) = (table.sensitivity()?, table.specificity()?);
        println!("  test rows at {threshold}: sensitivity {sensitivity:.2}, specificity {specificity:.2}");
    }
    Ok(())
}

/// The four inputs of each training or test row, and whether it is malignant.
fn load(split: &str) -> Result<(Vec<f64>, Vec<Truth>), Box<dyn Error>> {
    let (mut measurements, mut truths) = (Vec::new(), Vec::new());
    for record in csv::Reader::from_reader(DATA.as_bytes()).records() {
        let record = record?;
        if &record[31] == split {
            for (_, column) in INPUTS {
                measurements.push(record[column].parse()?);
            }
            truths.push(Truth::from(&record[30] == "M"));
        }
    }
    Ok((measurements, truths))
}

fn name(fitted: &Fitted, index: usize) -> String {
    let Some(term) = fitted.term(index) else { return "(intercept)".into() };
    term.factors().iter().map(|&input| INPUTS[usize::from(input)].0).collect::<Vec<_>>().join(":")
}

fn interval(estimate: Estimate) -> String {
    format!("{:.3} ({:.3}, {:.3})", estimate.value, estimate.lower, estimate.upper)
}

fn print_model(fitted: &Fitted) -> dxkit::Result<()> {
    let names: Vec<_> = (0..fitted.coefficients().len()).map(|index| name(fitted, index)).collect();
    println!("diagnosis ~ {}", names[1..].join(" + "));
    println!("  {:<15} {:>9} {:>8} {:>8} {:>9}", "", "estimate", "SE", "z", "p");
    for (index, name) in names.iter().enumerate() {
        let line = fitted.coefficient(index)?;
        let p = if line.p_value < 1e-3 {
            format!("{:.2e}", line.p_value)
        } else {
            format!("{:.4}", line.p_value)
        };
        println!("  {name:<15} {:>9.4} {:>8.4} {:>8.3} {p:>9}", line.estimate, line.standard_error, line.z);
    }
    let summary = fitted.summary();
    println!("  null deviance {:.2} on {} df", summary.null_deviance, summary.null_df);
    println!("  residual deviance {:.2} on {} df", summary.deviance, summary.residual_df);
    println!("  log likelihood {:.4}, AIC {:.2}\n", summary.log_likelihood, summary.aic);
    Ok(())
}

fn print_tests(added: &str, larger: &mut Fit, smaller: &Fitted, rows: &Rows) -> dxkit::Result<()> {
    let ratio = larger.result()?.likelihood_ratio_test(smaller)?;
    for (kind, test) in [("likelihood ratio", ratio), ("score", larger.score_test(smaller, rows)?)] {
        let FitTest { statistic, degrees_of_freedom, p_value } = test;
        println!("  adding {added}: {kind} {statistic:.2} on {degrees_of_freedom} df, p {p_value:.2e}");
    }
    Ok(())
}
