//! Logistic and softmax models.

mod models;

mod float;

mod integer;

mod softmax;

mod coefficients;

mod stored;
