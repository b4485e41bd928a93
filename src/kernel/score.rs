//! Dot products and sigmoids.
