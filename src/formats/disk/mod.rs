//! Reading files as text, and writing them.

mod read;
mod write;

use std::io;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pub use read::{STANDARD_INPUT, read_data, read_text};
pub use write::{check_writable, is_same_file, write_file};

use crate::base::{Budget, Stop};

/// Does `work` on a thread of its own, which is left behind if the budget ends first. A pipe or a
/// device can keep whoever opens, reads or writes it waiting for ever.
fn without_blocking<T: Send + 'static>(
    budget: &Budget,
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<io::Result<T>, Stop> {
    let (sender, receiver) = channel();
    if let Err(error) = std::thread::Builder::new().spawn(move || sender.send(work()).is_ok()) {
        return Ok(Err(error));
    }
    loop {
        let received = receiver.recv_timeout(Duration::from_millis(20));
        budget.poll()?;
        match received {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(error @ RecvTimeoutError::Disconnected) => return Ok(Err(io::Error::other(error))),
        }
    }
}

/// The system's words without its error number.
fn reason(error: &io::Error) -> String {
    error
        .to_string()
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_lowercase()
}
