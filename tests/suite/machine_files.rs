//! Machines as other tools save them.
