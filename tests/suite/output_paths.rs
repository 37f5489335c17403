//! Where ilp writes, and where it refuses to.
