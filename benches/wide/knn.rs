//! KNN over shapes, values of K and kinds of rows, by scan and by index.

use crate::Timer;
use crate::support::Random;
use dxkit::knn::{Element, Index, Model, Poll, Store, Vote, index_len};
use dxkit::snapshot::{Load, Save};

const QUERIES: usize = 64;

/// Rows, features and K.
const SHAPES: [[usize; 3]; 14] = [
    [10, 2, 1],
    [10, 200, 5],
    [1000, 2, 5],
    [1000, 3, 5],
    [1000, 9, 5],
    [1000, 30, 1],
    [1000, 30, 5],
    [1000, 30, 17],
    [1000, 30, 50],
    [1000, 200, 50],
    [10_000, 200, 5],
    [100_000, 2, 5],
    [100_000, 8, 50],
    [100_000, 30, 5],
];

pub fn run(timer: &Timer) {
    for kind in ["correlated", "noise", "coarse", "sorted"] {
        for shape @ [rows, features, _] in SHAPES {
            let values = draw(kind, rows + QUERIES, features);
            time(
                timer,
                &format!("knn f32 {kind}"),
                shape,
                &Vec::from_iter(values.iter().map(|&it| it as f32)),
            );
            let codes = Vec::from_iter(values.iter().map(|&it| (it * 500.0) as i16));
            time(timer, &format!("knn i16 {kind}"), shape, &codes);
        }
    }
    store::<2, 10>(timer);
    store::<30, 1000>(timer);
    store::<200, 1000>(timer);
    store::<2, 100_000>(timer);
}

fn store<const FEATURES: usize, const ROWS: usize>(timer: &Timer) {
    let name = |what| format!("knn store {ROWS}x{FEATURES} {what}");
    let values = Vec::from_iter(draw("noise", ROWS, FEATURES).iter().map(|&it| it as f32));
    let mut store = Box::new(Store::<f32, FEATURES, ROWS>::new(2, 1));
    let mut fill = || {
        store.reset();
        values.as_chunks().0.iter().for_each(|row| store.push(row, 1).unwrap());
    };
    // A filter may skip the pushes, and the load must still find rows.
    fill();
    timer.time(&name("push"), ROWS, fill);
    let mut bytes = vec![0; store.model().snapshot_len()];
    store.model().save(&mut bytes).unwrap();
    timer.time(&name("load"), ROWS, || store.load(&bytes).unwrap());
}

/// The queries are the last rows. In "sorted" rows, each is nearer to them than the one before.
fn draw(kind: &str, rows: usize, features: usize) -> Vec<f64> {
    let mut random = Random::new(1);
    let mut values = Vec::new();
    for row in 0..rows {
        let factors = [random.normal(), random.normal(), random.normal()];
        values.extend((0..features).map(|feature| match kind {
            "correlated" => factors[feature % 3] + 0.2 * random.normal(),
            "noise" => random.normal(),
            "coarse" => factors[feature % 3].round(),
            _ => 4.0 * row as f64 / rows as f64,
        }));
    }
    values
}

fn time<T: Element>(timer: &Timer, kind: &str, [rows, features, k]: [usize; 3], values: &[T]) {
    let name = |what| format!("{kind} {rows}x{features} k{k} {what}");
    if !timer.wants(&name("")) {
        return;
    }
    let (values, samples) = values.split_at(rows * features);
    let labels = Vec::from_iter((0..rows).map(|row| (row % 3) as u8));
    let model = Model::new(values, &labels, features, k).unwrap();
    let (mut scratch, mut words) = (vec![0; model.scratch_len()], vec![0; index_len(rows, features)]);
    let (mut votes, mut counts) = ([Vote::INVALID; QUERIES], [0; QUERIES * 3]);
    let mut bytes = vec![0; model.snapshot_len()];

    timer.time(&name("save"), rows, || model.save(&mut bytes));
    timer.time(&name("verify"), rows, || model.verify().unwrap());
    timer.time(&name("build"), rows, || Index::build(model, &mut words, &mut scratch).is_ok());
    let index = Index::build(model, &mut words, &mut scratch).unwrap();
    let samples_in_turn = || samples.chunks(features);
    timer.time(&name("scan"), QUERIES, || samples_in_turn().all(|it| model.query(it, &mut scratch).is_ok()));
    timer.time(&name("index"), QUERIES, || samples_in_turn().all(|it| index.query(it, &mut scratch).is_ok()));
    timer.time(&name("neighbours"), QUERIES, || {
        samples_in_turn().all(|it| model.query(it, &mut scratch).and_then(Poll::neighbours).is_ok())
    });
    let left_out = QUERIES.min(rows);
    timer.time(&name("leave one out"), left_out, || {
        index.leave_one_out(0, &mut scratch, &mut votes[..left_out], &mut counts).unwrap()
    });
    timer.time(&name("scan batch"), QUERIES, || {
        model.query_batch(samples, &mut scratch, &mut votes, &mut counts)
    });
    timer.time(&name("index batch"), QUERIES, || {
        index.query_batch(samples, &mut scratch, &mut votes, &mut counts)
    });
}
