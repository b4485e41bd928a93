//! Plots of measurements by class.

use super::{Axis, Ink, Plot, Point, Shape};

/// More dots than this hide each other, and swell the page.
const MOST_DOTS: usize = 1500;
const REGION_CELLS: usize = 96;
const REGION_SHADES: f64 = 5.0;

/// The least and the greatest finite value, moved apart if there is no room between them.
pub fn span(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    // Far enough inside f64's range for a width, with margins, to be finite.
    let values = values.into_iter().filter(|value| value.is_finite()).map(|value| value.clamp(-1e300, 1e300));
    let [low, high] =
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
    if low > high {
        [0.0, 1.0]
    } else if high - low <= (high.abs() * 1e-13).max(1e-300) {
        let room = (high.abs() * 0.01).max(0.5);
        [low - room, high + room]
    } else {
        [low, high]
    }
}

/// `count` evenly spaced values, both ends included.
pub fn steps([low, high]: [f64; 2], count: usize) -> impl DoubleEndedIterator<Item = f64> + Clone {
    (0..count).map(move |step| low + (high - low) * (step as f64 / (count - 1) as f64))
}

/// Each row's class, for plots of one or two of its measurements.
pub struct Samples<'a> {
    pub class_names: &'a [String],
    pub classes: &'a [u8],
}

impl Samples<'_> {
    fn of_class<T>(&self, class: usize, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        values
            .into_iter()
            .zip(self.classes)
            .filter(move |(_, of)| usize::from(**of) == class)
            .map(|(value, _)| value)
    }

    pub fn histogram(&self, name: &str, values: &[f64], threshold: Option<f64>) -> Plot {
        let [low, high] = span(values.iter().copied());
        let bins = ((values.len() as f64).sqrt() as usize * 2).clamp(10, 64);
        let edges: Vec<_> = steps([low, high], bins + 1).collect();
        let mut plot = Plot::new(format!("{name} by class"), Axis::fitted(name), Axis::fitted("Rows"));
        let mut tallest = 0.0_f64;
        for (class, class_name) in self.class_names.iter().enumerate() {
            let mut counts = vec![0.0; bins];
            for value in self.of_class(class, values) {
                counts[(((value - low) / (high - low) * bins as f64) as usize).min(bins - 1)] += 1.0;
            }
            tallest = counts.iter().copied().fold(tallest, f64::max);
            let bars = edges.windows(2).zip(counts).filter(|(_, count)| *count > 0.0);
            let bars = bars.map(|(edge, count)| [(edge[0], count), (edge[1], 0.0)]).collect();
            plot.add(Ink::Series(class), Shape::Tiles(bars, 0.55)).named(class_name);
        }
        if let Some(threshold) = threshold.filter(|threshold| (low..=high).contains(threshold)) {
            plot.add(Ink::Dark, Shape::Dashes(vec![(threshold, 0.0), (threshold, tallest)])).named("cut-off");
        }
        plot
    }

    /// Tukey's box plot: whiskers reach the last value within 1.5 boxes of the box.
    pub fn boxes(&self, name: &str, values: &[f64]) -> Plot {
        let mut plot =
            Plot::new(format!("{name} by class"), Axis::categories("", self.class_names), Axis::fitted(name));
        for class in 0..self.class_names.len() {
            let mut sorted: Vec<_> = self.of_class(class, values.iter().copied()).collect();
            if sorted.is_empty() {
                continue;
            }
            sorted.sort_unstable_by(f64::total_cmp);
            let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
                let place = share * (sorted.len() - 1) as f64;
                sorted[place as usize] * (1.0 - place.fract()) + sorted[place.ceil() as usize] * place.fract()
            });
            let reach = (lower - 1.5 * (upper - lower))..=(upper + 1.5 * (upper - lower));
            let (inside, outside): (Vec<f64>, Vec<f64>) =
                sorted.iter().partition(|value| reach.contains(value));
            let (x, ink) = (class as f64, Ink::Series(class));
            plot.add(ink, Shape::Line(vec![(x, inside.first().copied().unwrap_or(lower)), (x, lower)]))
                .add(ink, Shape::Line(vec![(x, upper), (x, inside.last().copied().unwrap_or(upper))]))
                .add(ink, Shape::Tiles(vec![[(x - 0.3, upper), (x + 0.3, lower)]], 0.55))
                .add(Ink::Dark, Shape::Line(vec![(x - 0.3, median), (x + 0.3, median)]))
                .add(ink, Shape::Dots(outside.into_iter().map(|value| (x, value)).collect()));
        }
        plot
    }

    pub fn scatter(&self, names: [&str; 2], points: &[Point]) -> Plot {
        let title = format!("{} against {}", names[1], names[0]);
        let mut plot = Plot::new(title, Axis::fitted(names[0]), Axis::fitted(names[1]));
        self.add_dots(&mut plot, points);
        plot
    }

    pub fn add_dots(&self, plot: &mut Plot, points: &[Point]) {
        let room = (MOST_DOTS / self.class_names.len()).max(50);
        let mut is_thinned = false;
        for (class, class_name) in self.class_names.iter().enumerate() {
            let stride = self.of_class(class, points).count().div_ceil(room).max(1);
            is_thinned |= stride > 1;
            let dots = self.of_class(class, points.iter().copied()).step_by(stride).collect();
            plot.add(Ink::Series(class), Shape::Dots(dots)).named(class_name);
        }
        if is_thinned {
            plot.remark(&format!("At most {room} rows of each class are drawn."));
        }
    }

    /// Shades the plane by the class that `decide` gives, and by its share or probability.
    pub fn regions(
        &self,
        names: [&str; 2],
        points: &[Point],
        mut decide: impl FnMut(Point) -> Option<(usize, f64)>,
    ) -> Plot {
        let widened = |[low, high]: [f64; 2]| [low - (high - low) * 0.04, high + (high - low) * 0.04];
        let ranges =
            [span(points.iter().map(|point| point.0)), span(points.iter().map(|point| point.1))].map(widened);
        let [x, y] = ranges.map(|range| steps(range, REGION_CELLS + 1).collect::<Vec<_>>());
        let mut plot = Plot::new(
            "Decision boundary",
            Axis::between(names[0], ranges[0]),
            Axis::between(names[1], ranges[1]),
        );
        for row in y.windows(2) {
            let shade = |cell: &[f64]| {
                let (class, share) = decide((cell[0].midpoint(cell[1]), row[0].midpoint(row[1])))?;
                Some((class, (share * REGION_SHADES).round()))
            };
            let shades: Vec<_> = x.windows(2).map(shade).collect();
            let mut start = 0;
            for run in shades.chunk_by(|left, right| left == right) {
                if let Some((class, shade)) = run[0] {
                    let tile = [(x[start], row[1]), (x[start + run.len()], row[0])];
                    plot.add(
                        Ink::Series(class),
                        Shape::Tiles(vec![tile], 0.04 + 0.26 * (shade / REGION_SHADES).powi(2)),
                    );
                }
                start += run.len();
            }
        }
        self.add_dots(&mut plot, points);
        plot.remark(
            "The colour is the class that the model calls, and is stronger where the model is surer.",
        );
        plot
    }
}
