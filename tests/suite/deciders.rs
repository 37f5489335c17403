//! Turing machines that accept, reject or get stuck.
