//! KNN on the inputs that other tools got wrong, and on bad ones.

mod support;

use dxkit::inputs::{Range, quantise};
use dxkit::knn::{Element, KnnScale, KnnScaleI16, Model, Store, Vote, quantise_rows, scale_rows};
use dxkit::{Batch, Error, Result};

const A: u8 = 0;
const B: u8 = 1;

fn poll<T: Element>(model: &Model<T>, sample: &[T]) -> Result<(Vote, Vec<u32>)> {
    model.query(sample, &mut vec![0; model.scratch_len()]).map(|poll| (poll.vote(), poll.counts().to_vec()))
}

fn winner<T: Element>(rows: &[T], labels: &[u8], k: usize, sample: &[T]) -> Result<u8> {
    poll(&Model::new(rows, labels, sample.len(), k)?, sample).map(|(vote, _)| vote.label as u8)
}

#[test]
fn a_split_vote_goes_to_the_nearest_row() {
    let model = Model::new(&[1.0_f32, 4.0], &[A, B], 1, 2).unwrap();
    let mut scratch = [0; 7];
    let poll = model.query(&[3.0], &mut scratch).unwrap();
    assert_eq!(poll.vote(), Vote { voters: 2, label: B.into(), tied: true });
    assert_eq!([poll.share(A), poll.share(B), poll.share(9)], [0.5, 0.5, 0.0]);
}

#[test]
fn row_order_does_not_decide() {
    for (rows, labels) in [([-2.0_f32, 2.0], [A, B]), ([2.0, -2.0], [B, A])] {
        let model = Model::new(&rows, &labels, 1, 1).unwrap();
        assert_eq!(poll(&model, &[0.0]), Ok((Vote { voters: 2, label: A.into(), tied: true }, vec![1, 1])));
    }
}

#[test]
fn k_out_of_range_is_an_error() {
    let (rows, labels) = ([1.0_f32, 2.0, 3.0], [A, B, A]);
    let model = Model::new(&rows, &labels, 1, 3).unwrap();
    for k in [0, 4] {
        assert_eq!(Model::new(&rows, &labels, 1, k), Err(Error::InvalidK));
        assert_eq!(poll(&Model { k, ..model }, &[0.0]), Err(Error::InvalidK));
    }
    assert_eq!(model.leave_one_out(0, &mut [0; 9], &mut [], &mut []), Err(Error::InvalidK));
}

#[test]
fn scaling_travels_with_the_model() {
    let scales = [KnnScale::new(0.0, 0.1).unwrap(), KnnScale::new(0.0, 100.0).unwrap()];
    let (mut rows, sample) = ([0.10_f32, 1000.0, 0.90, 1010.0], [0.88, 1002.0]);
    assert_eq!(winner(&rows, &[A, B], 1, &sample), Ok(A));
    scale_rows(&scales, &mut rows).unwrap();
    let model = Model::new(&rows, &[A, B], 2, 1).unwrap().with_inputs(&scales, &[]).unwrap();
    assert_eq!(poll(&model, &sample).unwrap().0.label, u16::from(B));
}

#[test]
fn integer_distances_are_neither_rooted_nor_wrapped() {
    assert_eq!(winner::<i16>(&[1, 1, 1, 0], &[A, B], 1, &[0, 0]), Ok(B));
    assert_eq!(winner::<i16>(&[30000, 0, -29900, 0], &[A, B], 1, &[-30000, 0]), Ok(B));
    assert_eq!(winner::<i16>(&[32767, 0, 32766, 0], &[A, B], 1, &[-32768, 0]), Ok(B));
}

#[test]
fn labels_are_not_renumbered() {
    assert_eq!([0.0, 9.0].map(|x| winner(&[1.0_f32, 8.0], &[2, 4], 1, &[x])), [Ok(2), Ok(4)]);
    assert_eq!(winner(&[1.0_f32, 8.0], &[255, 4], 1, &[0.0]), Ok(255));
}

#[test]
fn lost_distances_are_an_error_only_where_they_could_change_the_vote() {
    let lost = Err(Error::NumericRange);
    for (near, far) in [(1e30_f32, 2e30), (1e-30, 2e-30)] {
        assert_eq!(winner(&[far, near], &[A, B], 1, &[0.0]), lost);
        assert_eq!(winner(&[far, near], &[A, B], 2, &[0.0]), lost);
        assert_eq!(winner(&[far, near, near], &[A, B, B], 3, &[0.0]), Ok(B));
        assert_eq!(winner(&[far, near], &[A, B], 1, &[near]), Ok(B));
    }
    assert_eq!(winner(&[1e30_f32, 2e30, 5.0], &[A, A, B], 1, &[0.0]), Ok(B));
    assert_eq!(winner(&[1.0_f32, 1e-30], &[A, B], 1, &[0.0]), Ok(B));
    assert_eq!(winner(&[1.0_f32, -0.0, 0.0], &[A, B, B], 1, &[0.0]), Ok(B));
    assert_eq!(winner::<i16>(&[30000, 30000, 29000, 29000], &[A, B], 1, &[-30000, -30000]), lost);

    let model = Model::new(&[1.0_f32, 1e-30], &[A, B], 1, 1).unwrap();
    assert_eq!(model.query(&[0.0], &mut [0; 5]).unwrap().neighbours().err(), Some(Error::NumericRange));
}

#[test]
fn bad_samples_get_named_errors() {
    let (scales, ranges) = ([KnnScale { centre: 0.0, gain: 1e30 }], [Range { min: 0.0, max: 1e20 }]);
    let plain = Model::new(&[1.0_f32, 2.0], &[A, B], 1, 1).unwrap();
    let guarded = plain.with_inputs(&scales, &ranges).unwrap();
    for model in [plain, guarded, plain.with_inputs(&scales, &[]).unwrap()] {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert_eq!(poll(&model, &[bad]), Err(Error::NotFinite));
        }
        assert_eq!(poll(&model, &[1.0, 2.0]), Err(Error::Length));
        assert_eq!(model.query(&[1.0], &mut [0; 4]).err(), Some(Error::BufferTooShort));
    }
    assert_eq!(poll(&guarded, &[-1.0]), Err(Error::OutOfRange));
    assert_eq!(poll(&guarded, &[1e15]), Err(Error::NumericRange));

    let scales = [KnnScaleI16 { centre: -20000, min: -100, ..KnnScaleI16::NONE }];
    let integer = Model::new(&[1_i16, 2], &[A, B], 1, 1).unwrap().with_inputs(&scales, &[]).unwrap();
    assert_eq!(poll(&integer, &[-101]), Err(Error::OutOfRange));
    assert_eq!(poll(&integer, &[20000]), Err(Error::NumericRange));
}

#[test]
fn bad_models_get_named_errors() {
    assert_eq!(Model::new(&[1.0, f32::NAN], &[A, B], 1, 1), Err(Error::NotFinite));
    assert_eq!(Model::new(&[1.0_f32, 2.0, 3.0], &[A, B], 1, 1), Err(Error::Length));
    assert_eq!(Model::<f32>::new(&[], &[A], 0, 1), Err(Error::InvalidArgument));
    let model = Model::new(&[1.0_f32, 2.0], &[A, B], 1, 1).unwrap();
    assert_eq!(model.with_inputs(&[KnnScale { centre: 0.0, gain: 0.0 }], &[]), Err(Error::InvalidArgument));
    assert_eq!(model.with_inputs(&[], &[Range { min: 1.0, max: 0.0 }]), Err(Error::InvalidArgument));
    assert_eq!(model.with_inputs(&[KnnScale::NONE; 2], &[]), Err(Error::Length));
    assert_eq!(KnnScale::new(0.0, 0.0), Err(Error::InvalidArgument));
    assert_eq!(poll(&Model { layout: 0, ..model }, &[0.0]), Err(Error::InvalidObject));
    assert_eq!(poll(&Model { class_count: 1, ..model }, &[2.0]), Err(Error::InvalidObject));
}

#[test]
fn verify_sees_a_change_in_any_field() {
    let model = Model::new(&[1.0_f32, 2.0], &[A, B], 1, 1).unwrap();
    assert_eq!(model.verify(), Ok(()));
    for changed in [
        Model { k: 2, ..model },
        Model { class_count: 3, ..model },
        Model { rows: &[1.0, 2.5], ..model },
        Model { labels: &[B, A], ..model },
        Model { rows: &[1.0], labels: &[A], ..model },
        Model { scales: &[KnnScale::NONE], ..model },
        Model { ranges: &[Range::ANY], ..model },
    ] {
        assert_eq!(changed.verify(), Err(Error::Checksum));
        assert_eq!(changed.seal().unwrap().verify(), Ok(()));
    }
}

#[test]
fn a_batch_marks_bad_samples_and_answers_the_rest() {
    let model = Model::new(&[1.0_f32, 8.0], &[A, B], 1, 1).unwrap();
    let (mut scratch, mut votes, mut counts) = ([0; 5], [Vote::INVALID; 3], [7; 6]);
    let batch = model.query_batch(&[0.0, f32::NAN, 9.0], &mut scratch, &mut votes, &mut counts);
    assert_eq!(batch, Ok(Batch { refused: 1, first_refused: 1 }));
    assert_eq!(votes.map(|vote| vote.label), [0, u16::MAX, 1]);
    assert_eq!(counts, [1, 0, 0, 0, 0, 1]);
    assert_eq!(model.query_batch(&[0.0; 2], &mut scratch, &mut votes, &mut counts), Err(Error::Length));
    let short = model.query_batch(&[0.0; 3], &mut scratch, &mut votes, &mut counts[1..]);
    assert_eq!(short, Err(Error::BufferTooShort));
    assert_eq!(model.leave_one_out(0, &mut scratch, &mut votes, &mut counts), Err(Error::Length));
}

#[test]
fn a_store_fills_up_and_refuses_without_changing() {
    let scales = [KnnScale { centre: 1.0, gain: 2.0 }];
    let mut store = Store::<f32, 1, 2>::new(2, 2).with_inputs(&scales, &[]).unwrap();
    store.push(&[1.0], A).unwrap();
    assert_eq!(poll(&store.model(), &[0.0]), Err(Error::InvalidK));
    let before = store.clone();
    assert_eq!(store.push(&[f32::NAN], A), Err(Error::NotFinite));
    assert_eq!(store.push(&[1.0], 2), Err(Error::InvalidArgument));
    assert_eq!(store, before);
    store.push(&[4.0], B).unwrap();
    assert_eq!(store.push(&[5.0], B), Err(Error::Full));
    assert_eq!(Ok(store.model()), Model::new(&[0.0, 6.0], &[A, B], 1, 2).unwrap().with_inputs(&scales, &[]));
    assert_eq!(store.clone().with_inputs(&[], &[]), Err(Error::WrongState));
    store.reset();
    assert_eq!((store.model().labels.len(), store.model().verify()), (0, Ok(())));
    assert_eq!(Store::<i16, 1, 2>::new(2, 0).push(&[1], A), Err(Error::InvalidK));
}

#[test]
fn a_quantised_model_cannot_saturate() {
    let mut random = support::Random::new(1);
    for features in [1, 2, 3, 30, 200, 5000] {
        let ranges: Vec<_> = (0..features).map(|_| Range { min: -1.0, max: random.unit() as f32 }).collect();
        let (lowest, highest): (Vec<_>, Vec<_>) = ranges.iter().map(|range| (range.min, range.max)).unzip();
        let mut scales = vec![KnnScaleI16::NONE; features];
        let (mut row, mut codes) = (vec![0; features], vec![0; features]);
        quantise_rows(&ranges, &vec![KnnScale::NONE; features], &lowest, &mut scales, &mut row).unwrap();
        quantise(&ranges, &highest, &mut codes).unwrap();
        let model = Model::new(&row, &[A], features, 1).unwrap().with_inputs(&scales, &ranges).unwrap();
        let mut scratch = vec![0; model.scratch_len()];
        let corner = model.query(&codes, &mut scratch).unwrap().neighbours().unwrap().next().unwrap();
        assert!(corner.squared_distance > 65000 * 65000, "{features} features waste their range");
    }
}
