//! What is evaluated and what is decided mean the same, and values have their checked types.
