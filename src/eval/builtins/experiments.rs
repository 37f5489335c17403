//! Comparing learners.

builtins! {}
