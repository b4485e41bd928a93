//! ROC curves and their analysis.
