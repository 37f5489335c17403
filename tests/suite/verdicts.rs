//! A verdict rests on every premise of its theorem, and a trial says that it is one.
