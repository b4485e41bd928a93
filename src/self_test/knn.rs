//! Known answers for `knn`.
