//! What ends a computation that would not end by itself: limits, a deadline and Ctrl-C.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::memory;
use super::text::grouped;

/// A quantity that has a ceiling.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Limit {
    Nesting,
    Depth,
    Calls,
    Bits,
    Items,
    States,
    Cells,
    Steps,
    Search,
    Work,
    FileBytes,
    Memory,
}

/// Each limit's name on the command line, its default, and what it counts.
const LIMITS: [(Limit, &str, u64, &str); 12] = [
    (
        Limit::Nesting,
        "nesting",
        1000,
        "levels of nesting in a script or file",
    ),
    (Limit::Depth, "depth", 200_000, "calls in progress at once"),
    (
        Limit::Calls,
        "calls",
        100_000_000,
        "calls for one guess of a learner written in ilp",
    ),
    (Limit::Bits, "bits", 4_000_000, "binary digits in a natural"),
    (
        Limit::Items,
        "items",
        10_000_000,
        "items in a list, word or presentation",
    ),
    (Limit::States, "states", 4_000_000, "states in an automaton"),
    (
        Limit::Cells,
        "cells",
        100_000_000,
        "table cells in an automaton or search",
    ),
    (
        Limit::Steps,
        "steps",
        100_000_000,
        "steps of a Turing machine",
    ),
    (
        Limit::Search,
        "search",
        1_000_000,
        "candidates in one search",
    ),
    (
        Limit::Work,
        "work",
        10_000_000_000,
        "machine steps in a search for a Turing machine",
    ),
    (
        Limit::FileBytes,
        "file_bytes",
        1_000_000_000,
        "bytes in a file",
    ),
    (Limit::Memory, "memory", 3_000_000_000, "bytes of memory"),
];

impl Limit {
    pub fn all() -> impl Iterator<Item = Limit> {
        LIMITS.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        LIMITS[self as usize].1
    }

    pub fn counts(self) -> &'static str {
        LIMITS[self as usize].3
    }
}

/// The ceiling of every [`Limit`].
#[derive(Clone, Copy, Debug)]
pub struct Limits([u64; LIMITS.len()]);

impl Default for Limits {
    fn default() -> Limits {
        Limits(LIMITS.map(|entry| entry.2))
    }
}

impl Limits {
    pub fn set(&mut self, limit: Limit, ceiling: u64) {
        self.0[limit as usize] = ceiling;
    }
}

/// Why a computation ended without an answer. It is never a yes or a no.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Interrupted,
    TimedOut,
    Exceeded(Limit, u64),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Stop::Interrupted => f.write_str("interrupted"),
            Stop::TimedOut => f.write_str("the time ran out"),
            Stop::Exceeded(limit, ceiling) => write!(
                f,
                "past the limit of {} {} (raise it with `--limit {}=N`)",
                grouped(ceiling),
                limit.counts(),
                limit.name()
            ),
        }
    }
}

impl std::error::Error for Stop {}

/// Handed to every loop that may not end. Clones share the interrupt flag.
#[derive(Clone, Default, Debug)]
pub struct Budget {
    pub limits: Limits,
    signals: Arc<Signals>,
    deadline: Option<Instant>,
}

/// What passes between the work and whoever watches it.
#[derive(Default, Debug)]
struct Signals {
    /// `INTERRUPTED` and `EXPIRED`, in one word so that a poll reads both at once.
    alarms: AtomicU8,
    was_absorbed: AtomicBool,
    progress: Mutex<String>,
}

const INTERRUPTED: u8 = 1;
const EXPIRED: u8 = 2;

impl Budget {
    /// For a little work that must not fail. A default budget would, once the program uses more
    /// memory than the default limit.
    pub fn unlimited() -> Budget {
        Budget {
            limits: Limits([u64::MAX; LIMITS.len()]),
            ..Budget::default()
        }
    }

    /// Raises or clears the interruption. Safe to call from a signal handler's thread.
    pub fn set_interrupted(&self, interrupted: bool) {
        if interrupted {
            self.signals.alarms.fetch_or(INTERRUPTED, Ordering::Relaxed);
        } else {
            self.signals.alarms.fetch_and(EXPIRED, Ordering::Relaxed);
        }
        self.signals
            .was_absorbed
            .fetch_and(interrupted, Ordering::Relaxed);
    }

    /// Lets the run go on after an interruption that a search has answered by ending. This works
    /// only once, so that a second Ctrl-C always ends the run.
    pub fn absorb_interruption(&self) -> bool {
        let is_first = !self.signals.was_absorbed.swap(true, Ordering::Relaxed);
        if is_first {
            self.signals.alarms.fetch_and(EXPIRED, Ordering::Relaxed);
        }
        is_first
    }

    /// Whether there has been an interruption since the last was cleared, absorbed or not.
    pub fn was_interrupted(&self) -> bool {
        self.signals.alarms.load(Ordering::Relaxed) & INTERRUPTED != 0
            || self.has_absorbed_interruption()
    }

    pub fn has_absorbed_interruption(&self) -> bool {
        self.signals.was_absorbed.load(Ordering::Relaxed)
    }

    /// Says how far the work has come, for a front end to show.
    pub fn show_progress(&self, text: String) {
        *self
            .signals
            .progress
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = text;
    }

    pub fn progress(&self) -> String {
        self.signals
            .progress
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The same budget, ending after `seconds` at the latest.
    pub fn within_seconds(&self, seconds: f64) -> Budget {
        let duration = Duration::try_from_secs_f64(seconds).ok();
        let deadline = duration.and_then(|duration| Instant::now().checked_add(duration));
        Budget {
            deadline: self.deadline.into_iter().chain(deadline).min(),
            ..self.clone()
        }
    }

    /// The same budget with a limit lowered, for an attempt that is not worth the whole of it.
    pub fn capped(&self, limit: Limit, ceiling: u64) -> Budget {
        let mut budget = self.clone();
        budget.limits.set(limit, ceiling.min(self.ceiling(limit)));
        budget
    }

    /// Ends all work on this budget and its clones, as a deadline would. Whoever keeps the time
    /// this way spares each poll a look at the clock.
    pub fn expire(&self) {
        self.signals.alarms.fetch_or(EXPIRED, Ordering::Relaxed);
    }

    /// Refuses to go on if `n_bytes` more would pass the limit on memory.
    #[inline]
    pub fn allow_allocation(&self, n_bytes: usize) -> Result<(), Stop> {
        self.allow(Limit::Memory, memory::in_use().saturating_add(n_bytes))
    }

    /// All that can be seen without the clock.
    #[inline]
    pub fn poll_signals(&self) -> Result<(), Stop> {
        match self.signals.alarms.load(Ordering::Relaxed) {
            0 => self.allow_allocation(0),
            EXPIRED => Err(Stop::TimedOut),
            _ => Err(Stop::Interrupted),
        }
    }

    #[inline]
    pub fn poll(&self) -> Result<(), Stop> {
        self.poll_signals()?;
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::TimedOut),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn ceiling(&self, limit: Limit) -> u64 {
        self.limits.0[limit as usize]
    }

    pub fn exceeded(&self, limit: Limit) -> Stop {
        Stop::Exceeded(limit, self.ceiling(limit))
    }

    /// Refuses an `amount` above the limit.
    #[inline]
    pub fn allow(&self, limit: Limit, amount: usize) -> Result<(), Stop> {
        if amount as u64 > self.ceiling(limit) {
            Err(self.exceeded(limit))
        } else {
            Ok(())
        }
    }

    /// For a counter that rises by one: refuses it above the limit, and polls now and then.
    #[inline]
    pub fn count(&self, limit: Limit, counter: usize) -> Result<(), Stop> {
        self.allow(limit, counter)?;
        self.poll_at(counter)
    }

    /// A poll for tight loops, with a counter that rises by one. It reads the clock only now and then.
    #[inline]
    pub fn poll_at(&self, counter: usize) -> Result<(), Stop> {
        if counter.is_multiple_of(256) {
            self.poll()
        } else {
            self.poll_signals()
        }
    }
}

/// Why an algorithm gave no result.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Failure {
    Stopped(Stop),
    /// Its input is at fault, and the text says how.
    Invalid(String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure::Invalid(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Failure {
        Failure::Invalid(message.into())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Stopped(stop) => stop.fmt(f),
            Failure::Invalid(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Failure {}
