//! Scoring with logistic and softmax models.
