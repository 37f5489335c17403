//! Learning over thousands of symbols.
