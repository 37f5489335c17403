//! Pictures, as Graphviz and a browser see them.
