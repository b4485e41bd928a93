//! K nearest neighbours.
