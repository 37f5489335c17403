//! Bytes to text, and text to files.

use std::io::{Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_8};

use crate::base::{Budget, Failure, Limit};

/// Reads a file, or a pipe, as text.
pub fn read_text(budget: &Budget, path: &Path) -> Result<String, Failure> {
    let failed = |reason: String| format!("cannot read {}: {reason}", path.display());
    let file = std::fs::File::open(path).map_err(|error| failed(reason(&error)))?;
    let size = file
        .metadata()
        .map_or(0, |metadata| metadata.len() as usize);
    budget.allow(Limit::FileBytes, size)?;
    let mut bytes = Vec::with_capacity(size);
    let most = budget.ceiling(Limit::FileBytes).saturating_add(1);
    file.take(most)
        .read_to_end(&mut bytes)
        .map_err(|error| failed(reason(&error)))?;
    budget.allow(Limit::FileBytes, bytes.len())?;
    Ok(decode(bytes).map_err(failed)?)
}

/// UTF-8, or whatever a byte order mark says.
pub fn decode(mut bytes: Vec<u8>) -> Result<String, String> {
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    bytes.drain(..mark_length);
    let refusal = |bytes: &[u8]| {
        let line = bytes[..Encoding::utf8_valid_up_to(bytes)]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            + 1;
        let place = if encoding == UTF_8 {
            format!("line {line}")
        } else {
            "it".into()
        };
        format!(
            "{place} is not {} text; save the file as UTF-8",
            encoding.name()
        )
    };
    // The bytes of UTF-8 are the text already, and a large file should not be held twice.
    let text = if encoding == UTF_8 {
        String::from_utf8(bytes).map_err(|error| refusal(error.as_bytes()))?
    } else {
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        decoded.ok_or_else(|| refusal(&bytes))?.into_owned()
    };
    match memchr::memchr(0, text.as_bytes()) {
        Some(offset) => Err(format!(
            "line {} has a zero byte, so this is not text; save the file as UTF-8",
            super::lines::number_at(&text, offset)
        )),
        // Some spreadsheets still end their lines in a bare carriage return.
        None if !text.contains('\n') => Ok(text.replace('\r', "\n")),
        None => Ok(text),
    }
}

/// Writes the whole file or nothing, and makes missing folders.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        // Writing through a link keeps the link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| {
                if folder.is_file() {
                    std::io::ErrorKind::NotADirectory.into()
                } else {
                    error
                }
            })?;
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| format!("cannot write {}: {}", path.display(), reason(&error)))
}

/// The system's words without its error number.
fn reason(error: &std::io::Error) -> String {
    error
        .to_string()
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_lowercase()
}
