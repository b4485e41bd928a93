//! N x N tables, against scikit-learn and caret.

mod support;

use dxkit::confusion::{Actual, Confusion, Counts, Multiclass, MulticlassSummary, Predicted, SummaryOptions};
use dxkit::snapshot::Load;
use dxkit::stats::{Estimate, Interval, Level};
use dxkit::{Batch, Error};
use serde_json::Value;
use support::snapshot::{check_golden, refusal, resealed, saved};
use support::tolerance::STATISTIC;
use support::{Random, assert_close, expected, number, numbers};

type Table = Multiclass<Vec<u64>>;

fn empty(tag: u32, classes: usize) -> Table {
    Table::with_storage(tag, classes, vec![7; classes * classes]).unwrap()
}

fn table(counts: &[u64]) -> Table {
    let classes = counts.len().isqrt();
    let mut table = empty(0, classes);
    for (at, &count) in counts.iter().enumerate() {
        table.add(Predicted((at % classes) as u8), Actual((at / classes) as u8), count).unwrap();
    }
    table
}

fn reference_table(entry: &Value) -> Table {
    table(&numbers(&entry["actual_by_predicted"]).iter().map(|&count| count as u64).collect::<Vec<_>>())
}

fn summary(table: &Table) -> MulticlassSummary {
    table.summary(Level::default(), Interval::Exact).unwrap()
}

#[track_caller]
fn check(fields: &[(&str, Estimate)], reference: &Value) {
    for (key, field) in fields {
        assert_close(field.value, number(&reference[key]), STATISTIC, key);
    }
}

fn indices(it: &MulticlassSummary) -> [(&'static str, Estimate); 7] {
    [
        ("mcc", it.mcc),
        ("balanced_accuracy", it.balanced_accuracy),
        ("f1_macro", it.f1_macro),
        ("f1_micro", it.f1_micro),
        ("f1_weighted", it.f1_weighted),
        ("kappa_linear", it.kappa_linear),
        ("kappa_quadratic", it.kappa_quadratic),
    ]
}

#[test]
fn summaries_agree_with_scikit_learn() {
    for entry in expected("tables")["n_by_n"].as_array().unwrap() {
        let it = summary(&reference_table(entry));
        check(&indices(&it), entry);
        check(&[("accuracy", it.accuracy), ("kappa", it.kappa)], entry);
    }
}

#[test]
fn three_classes_and_each_against_the_rest_agree_with_caret() {
    let entry = &expected("confusion")["three_class"];
    let (table, caret) = (reference_table(entry), &entry["caret"]);
    let it = summary(&table);
    check(&indices(&it), &entry["sklearn"]);
    check(
        &[
            ("Kappa", it.kappa),
            ("AccuracyNull", it.no_information_rate),
            ("AccuracyPValue", it.no_information_p),
        ],
        caret,
    );
    assert_close(it.accuracy.lower, number(&caret["AccuracyLower"]), STATISTIC, "lower limit");
    assert_close(it.accuracy.upper, number(&caret["AccuracyUpper"]), STATISTIC, "upper limit");
    for class in 0..3 {
        let it = table.one_vs_rest(class).unwrap().summary(SummaryOptions::default()).unwrap();
        let fields = [
            ("Sensitivity", it.sensitivity),
            ("Specificity", it.specificity),
            ("Pos Pred Value", it.ppv),
            ("F1", it.f1),
        ];
        for (key, field) in fields {
            assert_close(field.value, number(&caret[key][usize::from(class)]), STATISTIC, key);
        }
    }
}

#[test]
fn huge_counts_keep_their_digits() {
    let file = expected("confusion");
    for name in ["million_rare", "huge", "huge_rare", "huge_near_chance"] {
        let entry = &file["tables"][name];
        let it = summary(&table(&["tn", "fp", "fn", "tp"].map(|cell| entry[cell].as_u64().unwrap())));
        // With two classes, every weighting gives the plain kappa.
        let kappas = [("kappa", it.kappa), ("kappa", it.kappa_linear), ("kappa", it.kappa_quadratic)];
        check(&kappas, &entry["exact"]);
        check(&[("mcc", it.mcc)], &entry["exact"]);
    }
}

#[test]
fn one_class_leaves_agreement_undefined() {
    let it = summary(&table(&[0, 0, 0, 0, 5, 0, 0, 0, 0]));
    assert_eq!([it.accuracy.value, it.f1_macro.value, it.no_information_p.value], [1.0; 3]);
    assert!([it.kappa, it.kappa_linear, it.kappa_quadratic, it.mcc].iter().all(|index| !index.defined));
    assert_eq!(empty(0, 3).summary(Level::default(), Interval::Wilson), Err(Error::Empty));
}

#[test]
fn the_true_class_picks_the_row() {
    static START: Multiclass<[u64; 2 * 2]> = Multiclass::new(4);
    let mut table = START.clone();
    table.record(Predicted(1), Actual(0)).unwrap();
    assert_eq!((table.counts(), table.count(Predicted(1), Actual(0))), (&[0, 1, 0, 0][..], Ok(1)));
    assert_eq!(
        table.one_vs_rest(1),
        Ok(Confusion::from_counts(4, &Counts { false_positives: 1, ..Counts::default() }))
    );
    table.reset();
    assert_eq!((&table, table.total()), (&START, 0));
}

#[test]
fn batches_and_pooled_snapshots_equal_one_pass() {
    let mut random = Random::new(1);
    for classes in [2, 5, 255] {
        let mut draw = || (0..3000).map(|_| random.below(classes + 1) as u8).collect::<Vec<_>>();
        let (predicted, actual) = (draw(), draw());
        let mut single = empty(3, classes);
        let refused: Vec<_> = (0..3000)
            .filter(|&at| single.record(Predicted(predicted[at]), Actual(actual[at])).is_err())
            .collect();
        assert!(refused.iter().all(|&at| usize::from(predicted[at].max(actual[at])) == classes));

        let mut batched = empty(3, classes);
        let report = batched.record_batch(Predicted(&predicted), Actual(&actual));
        assert_eq!(report, Ok(Batch { refused: refused.len(), first_refused: refused[0] }));
        assert_eq!(batched, single);

        let (mut pooled, mut loaded) = (empty(3, classes), empty(0, 255));
        for (predicted, actual) in predicted.chunks(1100).zip(actual.chunks(1100)).rev() {
            let mut device = empty(3, classes);
            _ = device.record_batch(Predicted(predicted), Actual(actual)).unwrap();
            loaded.load(&saved(&device)).unwrap();
            pooled.merge(&loaded).unwrap();
        }
        assert_eq!((&pooled, pooled.total()), (&single, 3000 - refused.len() as u64));
    }
}

#[test]
fn bad_input_is_named_and_changes_no_count() {
    for classes in [0, 1, 256, usize::MAX] {
        assert_eq!(Table::with_storage(0, classes, vec![0; 70_000]).err(), Some(Error::InvalidArgument));
    }
    assert_eq!(Table::with_storage(0, 3, vec![0; 8]).err(), Some(Error::BufferTooShort));

    let counts = [u64::MAX - 3, 1, 0, 0];
    let mut it = table(&counts);
    assert_eq!(it.record(Predicted(2), Actual(0)), Err(Error::InvalidChoice));
    assert_eq!(it.add(Predicted(1), Actual(1), 3), Err(Error::CounterFull));
    assert_eq!(it.record_batch(Predicted(&[0]), Actual(&[])), Err(Error::Length));
    assert_eq!(it.merge(&table(&[0, 0, 0, 3])), Err(Error::CounterFull));
    assert_eq!([it.merge(&empty(1, 2)), it.merge(&empty(0, 3))], [Err(Error::Incompatible); 2]);
    assert_eq!(it.one_vs_rest(2), Err(Error::InvalidChoice));
    assert_eq!((it.counts(), it.refused()), (&counts[..], 4));
}

#[test]
fn the_golden_snapshot_opens_and_damage_is_refused() {
    let mut golden = empty(0xA55A_0002, 3);
    (0..9).for_each(|at| golden.add(Predicted(at % 3), Actual(at / 3), 1 << (5 * at)).unwrap());
    golden.record(Predicted(3), Actual(0)).unwrap_err();
    let mut destination = empty(0, 4);
    check_golden("multiclass", &golden, &mut destination);
    assert_eq!((destination.classes(), destination.total()), (3, golden.total()));

    let bytes = saved(&golden);
    assert_eq!(refusal(&mut empty(0, 2), &bytes), Error::BufferTooShort);
    // Wrong numbers of classes, and a total past 64 bits.
    for (offset, patch) in [(16, &[0][..]), (16, &[2]), (16, &[4]), (16, &[0xFF; 4]), (28, &[0xFF; 8])] {
        let mut impossible = bytes.clone();
        impossible[offset..][..patch.len()].copy_from_slice(patch);
        assert_eq!(refusal(&mut destination, &resealed(impossible)), Error::SnapshotContents);
    }
}
