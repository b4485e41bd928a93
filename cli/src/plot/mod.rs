//! Plots: what each shows, apart from how it is drawn.

mod draw;
mod samples;

pub use draw::Drawing;
pub use samples::{Samples, span, steps};

use dxkit::stats::Estimate;

pub type Point = (f64, f64);

pub struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    layers: Vec<(Ink, Shape)>,
    legend: Vec<(String, Ink)>,
    remark: String,
}

#[derive(Clone)]
pub struct Axis {
    label: String,
    /// `None` fits the axis to the shapes.
    range: Option<[f64; 2]>,
    /// Names for the positions 0, 1, 2 and so on, in place of numbers.
    categories: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Ink {
    /// The palette's nth colour.
    Series(usize),
    Dark,
    Guide,
}

pub enum Shape {
    Line(Vec<Point>),
    /// A thin line.
    Outline(Vec<Point>),
    Dashes(Vec<Point>),
    Dots(Vec<Point>),
    /// A filled outline, with its opacity.
    Area(Vec<Point>, f64),
    /// Rectangles between two corners, with their opacity.
    Tiles(Vec<[Point; 2]>, f64),
}

impl Axis {
    pub fn fitted(label: &str) -> Self {
        Self { label: label.into(), range: None, categories: Vec::new() }
    }

    pub fn between(label: &str, range: [f64; 2]) -> Self {
        Self { range: Some(range), ..Self::fitted(label) }
    }

    /// From 0 to 1, with room for marks on the ends.
    pub fn share(label: &str) -> Self {
        Self::between(label, [-0.02, 1.02])
    }

    pub fn categories(label: &str, names: &[String]) -> Self {
        Self { categories: names.to_vec(), ..Self::between(label, [-0.6, names.len() as f64 - 0.4]) }
    }
}

impl Plot {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, layers: Vec::new(), legend: Vec::new(), remark: String::new() }
    }

    pub fn add(&mut self, ink: Ink, shape: Shape) -> &mut Self {
        self.layers.push((ink, shape));
        self
    }

    /// Names the ink of the last shape in the legend.
    pub fn named(&mut self, label: impl Into<String>) -> &mut Self {
        self.legend.extend(self.layers.last().map(|(ink, _)| (label.into(), *ink)));
        self
    }

    /// Adds a sentence under the plot.
    pub fn remark(&mut self, sentence: &str) -> &mut Self {
        self.remark = format!("{} {sentence}", self.remark).trim().into();
        self
    }

    /// A line through estimates, over the band of their intervals.
    pub fn band(&mut self, ink: Ink, estimates: &[(f64, Estimate)]) -> &mut Self {
        let edge =
            |pick: fn(&Estimate) -> f64| estimates.iter().map(move |(x, estimate)| (*x, pick(estimate)));
        let outline = edge(|estimate| estimate.lower).chain(edge(|estimate| estimate.upper).rev());
        self.add(ink, Shape::Area(outline.collect(), 0.18))
            .add(ink, Shape::Line(edge(|estimate| estimate.value).collect()))
    }

    /// The line of a test that tells nothing, or of perfect calibration.
    pub fn diagonal(&mut self) -> &mut Self {
        self.add(Ink::Guide, Shape::Dashes(vec![(0.0, 0.0), (1.0, 1.0)]))
    }
}

impl Shape {
    fn points(&self) -> &[Point] {
        match self {
            Self::Line(points)
            | Self::Outline(points)
            | Self::Dashes(points)
            | Self::Dots(points)
            | Self::Area(points, _) => points,
            Self::Tiles(tiles, _) => tiles.as_flattened(),
        }
    }
}
