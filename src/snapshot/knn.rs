//! The knn payloads.
