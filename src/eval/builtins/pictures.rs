//! Drawing.

builtins! {}
