//! Files that the first release saved.
