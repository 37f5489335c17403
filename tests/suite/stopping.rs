//! Timeouts, Ctrl-C and the memory limit.
