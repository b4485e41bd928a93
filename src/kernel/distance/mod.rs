//! Squared distances between a query and rows.
//!
//! A distance is a `u32` that orders as the distance does: the bits of the `f32` sum, added in
//! feature order, or the `i16` sum, saturated. Partial sums never fall, so a row can be abandoned
//! as soon as one passes the limit.

/// Takes the rows that a scan finds within its limit.
pub trait Sink<T> {
    /// The largest distance that is still of interest.
    fn limit(&self) -> u32;

    /// Takes the row with this number, whose distance is at most the limit.
    fn accept(&mut self, number: usize, row: &[T], distance: u32);
}

/// A type of row.
pub trait Metric: Copy {
    /// The definition, which every tuned version matches.
    fn distance(row: &[Self], query: &[Self]) -> u32;

    /// The distance if it is at most `limit`, or else any larger number.
    fn distance_within(row: &[Self], query: &[Self], _limit: u32) -> u32 {
        Self::distance(row, query)
    }

    /// Hands `sink` each row that is within its limit at the time.
    fn scan(rows: &[Self], query: &[Self], sink: &mut impl Sink<Self>) {
        for (number, row) in rows.chunks_exact(query.len().max(1)).enumerate() {
            let distance = Self::distance_within(row, query, sink.limit());
            if distance <= sink.limit() {
                sink.accept(number, row, distance);
            }
        }
    }
}

impl Metric for f32 {
    fn distance(row: &[f32], query: &[f32]) -> u32 {
        row.iter().zip(query).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b)).to_bits()
    }
}

impl Metric for i16 {
    fn distance(row: &[i16], query: &[i16]) -> u32 {
        row.iter().zip(query).fold(0, |sum, (a, &b)| sum.saturating_add(u32::from(a.abs_diff(b)).pow(2)))
    }
}
