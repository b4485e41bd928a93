//! K nearest neighbours.

mod model;

mod query;

mod batch;

mod index;

mod store;

mod raw;
mod request;
mod storage;

/// Runs known distances and votes through the float and integer kernels. Fails with DXK_ERR_SELF_TEST.
#[unsafe(no_mangle)]
pub extern "C" fn dxk_knn_self_test() -> super::status::dxk_status {
    crate::self_test::knn::run()
        .map_or_else(|error| error as super::status::dxk_status, |()| super::status::OK)
}
