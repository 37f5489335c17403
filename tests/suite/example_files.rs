//! Examples and logs as people save them.
