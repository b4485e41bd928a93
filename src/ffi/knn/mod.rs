//! K nearest neighbours.

mod model;

mod query;

mod batch;

mod index;

mod store;

mod raw;
mod request;
mod storage;
