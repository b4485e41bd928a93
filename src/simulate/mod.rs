//! Simulated populations, splits and scalers.
