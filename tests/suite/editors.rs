//! The grammar for editors.
