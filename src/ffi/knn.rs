//! `knn` for C.
