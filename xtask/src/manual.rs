//! Runs the manual's Rust blocks as doctests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    fitting "docs/fitting.md"
    knn "docs/knn.md"
    roc "docs/roc.md"
    scoring "docs/scoring.md"
    simulation "docs/simulation.md"
    tables "docs/tables.md"
}
