//! KNN against scikit-learn and caret, on the Wisconsin and iris data.

mod support;

use dxkit::inputs::{Range, quantise};
use dxkit::knn::{KnnScale, KnnScaleI16, Model, Vote, quantise_rows, scale_rows};
use support::tolerance::KNN_DISTANCE;
use support::{Split, assert_close, expected, numbers};

struct Data {
    train: Split,
    features: usize,
    raw_rows: Vec<f32>,
    samples: Vec<f32>,
    scales: Vec<KnnScale>,
}

fn data(name: &str, features: usize, is_standardised: bool) -> Data {
    let (train, columns) = (Split::load(name, "train"), Vec::from_iter(0..features));
    let narrow = |split: &Split| split.columns(&columns).iter().map(|&value| value as f32).collect();
    let scale = |column| {
        let values = train.columns(&[column]);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64;
        if is_standardised { KnnScale::new(mean, variance.sqrt()).unwrap() } else { KnnScale::NONE }
    };
    let scales = (0..features).map(scale).collect();
    Data { features, raw_rows: narrow(&train), samples: narrow(&Split::load(name, "test")), scales, train }
}

fn check(set: &str, data: &Data) {
    let mut rows = data.raw_rows.clone();
    scale_rows(&data.scales, &mut rows).unwrap();
    for k in [1, 5, 15] {
        let reference = &expected("knn")["sets"][set]["k"][k.to_string()];
        let model = Model::new(&rows, &data.train.labels, data.features, k).unwrap();
        let model = model.with_inputs(&data.scales, &[]).unwrap();
        let mut scratch = vec![0; model.scratch_len()];
        for (query, sample) in data.samples.chunks(data.features).enumerate() {
            let poll = model.query(sample, &mut scratch).unwrap();
            let shares: Vec<_> = (0..model.class_count).map(|label| poll.share(label as u8)).collect();
            let neighbours: Vec<_> = poll.neighbours().unwrap().collect();
            let kth = f64::from(neighbours[k - 1].squared_distance).sqrt();
            assert_close(kth, numbers(&reference["kth_distance"][query])[0], KNN_DISTANCE, set);

            let positions = neighbours.iter().map(|it| data.train.positions[it.row] as f64);
            // These queries tie in decimals. In binary floats, any of the tied rows may be the nearer.
            let tie = reference["tied"].as_array().unwrap().iter().find(|tie| tie["query"] == query);
            let allowed = numbers(tie.map_or(&reference["neighbours"][query], |tie| &tie["rows_within"]));
            assert!(positions.into_iter().all(|row| allowed.contains(&row)), "{set}, k {k}, query {query}");
            for tool in ["sklearn", "caret"].into_iter().filter(|_| tie.is_none()) {
                let theirs: Vec<_> = numbers(&reference[tool][query]).iter().map(|&it| it as f32).collect();
                assert_eq!(shares, theirs, "{set}, k {k}, query {query}, {tool}");
            }
        }
    }
}

#[test]
fn neighbours_and_shares_equal_the_references() {
    check("wdbc_2_raw", &data("wdbc", 2, false));
    check("wdbc_30_standardised", &data("wdbc", 30, true));
    check("iris_raw", &data("iris", 4, false));
}

/// In tenths of a centimetre iris is exact, so its ties are the decimal ones that caret finds.
#[test]
fn integer_ties_vote_as_in_caret() {
    let data = data("iris", 4, false);
    let tenths = |values: &[f32]| Vec::from_iter(values.iter().map(|value| (value * 10.0).round() as i16));
    let (rows, samples) = (tenths(&data.raw_rows), tenths(&data.samples));
    for k in [1, 5, 15] {
        let model = Model::new(&rows, &data.train.labels, 4, k).unwrap();
        let (mut votes, mut counts) =
            (vec![Vote::INVALID; samples.len() / 4], vec![0; samples.len() / 4 * 3]);
        model.query_batch(&samples, &mut [0; 40], &mut votes, &mut counts).unwrap().complete().unwrap();
        let reference = &expected("knn")["sets"]["iris_raw"]["k"][k.to_string()];
        let shares = counts.iter().enumerate().map(|(at, &count)| votes[at / 3].share(count));
        assert!(shares.eq(numbers(&reference["caret"]).iter().map(|&share| share as f32)), "k {k}");
        let tied = (0..votes.len()).filter(|&query| votes[query].tied).map(|query| query as f64);
        assert_eq!(Vec::from_iter(tied), numbers(&reference["vote_tied"]));
    }
}

#[test]
fn the_quantised_wisconsin_model_has_the_reference_shares() {
    let data = data("wdbc", 30, true);
    let range = |column| {
        let values = || data.raw_rows.iter().chain(&data.samples).skip(column).step_by(30).copied();
        Range { min: values().fold(f32::MAX, f32::min), max: values().fold(f32::MIN, f32::max) }
    };
    let ranges: Vec<_> = (0..30).map(range).collect();
    let (mut scales, mut rows, mut codes) = ([KnnScaleI16::NONE; 30], vec![0; data.raw_rows.len()], [0; 30]);
    quantise_rows(&ranges, &data.scales, &data.raw_rows, &mut scales, &mut rows).unwrap();
    let model = Model::new(&rows, &data.train.labels, 30, 5).unwrap().with_inputs(&scales, &ranges).unwrap();
    let reference = &expected("knn")["sets"]["wdbc_30_standardised"]["k"]["5"]["sklearn"];
    for (query, sample) in data.samples.chunks(30).enumerate() {
        quantise(model.ranges, sample, &mut codes).unwrap();
        assert_eq!(model.query(&codes, &mut [0; 42]).unwrap().share(1), numbers(&reference[query])[1] as f32);
    }
}
