//! Writing a file as a shell's `>` would, but whole or not at all wherever that can be done.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::{STANDARD_INPUT, reason, without_blocking};
use crate::base::{Budget, Failure};

/// What is at a path, once links are followed.
enum Destination {
    Absent(PathBuf),
    /// A plain file with one name, so another can take its place.
    Replaceable(PathBuf),
    /// A plain file that has other names, or is open as standard output.
    Shared,
    /// A pipe or a device.
    Stream,
}

/// Says why `path` could not be written, without changing anything.
pub fn check_writable(path: &Path) -> Result<(), String> {
    let check = || {
        if let Destination::Absent(target) = destination(path)? {
            // Missing folders will be made, so the first of them is what must be possible.
            let first = target
                .ancestors()
                .take_while(|part| !part.is_empty() && !part.exists())
                .last();
            AtomicWriteFile::open(first.unwrap_or(&target))?.discard()?;
        }
        Ok(())
    };
    check().map_err(|error| failed(path, &error))
}

/// Writes `bytes` to `path`, and makes missing folders.
pub fn write_file(budget: &Budget, path: &Path, bytes: Vec<u8>) -> Result<(), Failure> {
    budget.poll()?;
    let written = match destination(path).map_err(|error| failed(path, &error))? {
        Destination::Absent(target) => fs::create_dir_all(target.parent().unwrap_or(&target))
            .and_then(|()| replace(budget, &target, &bytes)),
        Destination::Replaceable(target) => match replace(budget, &target, &bytes) {
            // A file may be writable in a folder that is not.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => fs::write(path, bytes),
            result => result,
        },
        Destination::Shared => fs::write(path, bytes),
        Destination::Stream => {
            let path = path.to_owned();
            without_blocking(budget, move || fs::write(path, bytes))?
        }
    };
    written.map_err(|error| match budget.poll() {
        Err(stop) => stop.into(),
        Ok(()) => failed(path, &error).into(),
    })
}

/// Whether writing to `output` would change `other`, which may be standard input or not yet exist.
pub fn is_same_file(output: &Path, other: &Path) -> bool {
    match (destination_of_links(output), output.metadata()) {
        // Opening anything but a plain file could wait for ever.
        (_, Ok(metadata)) if !metadata.is_file() => false,
        (_, Ok(_)) if other == STANDARD_INPUT => is_open_as(output, Handle::stdin()),
        (_, Ok(_)) => other.is_file() && is_open_as(output, Handle::from_path(other)),
        (target, Err(_)) => {
            let absolute = |path| std::path::absolute(path).ok();
            absolute(target) == absolute(destination_of_links(other))
        }
    }
}

fn is_open_as(path: &Path, handle: io::Result<Handle>) -> bool {
    matches!((Handle::from_path(path), handle), (Ok(one), Ok(other)) if one == other)
}

fn destination(path: &Path) -> io::Result<Destination> {
    let metadata = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(Destination::Absent(destination_of_links(path)));
        }
        metadata => metadata?,
    };
    if metadata.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if !metadata.is_file() {
        return Ok(Destination::Stream);
    }
    // The system would let its administrator write even so, but somebody meant to keep this file.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    File::options().write(true).open(path)?;
    Ok(
        if has_other_names(&metadata) || is_open_as(path, Handle::stdout()) {
            Destination::Shared
        } else {
            Destination::Replaceable(destination_of_links(path))
        },
    )
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn destination_of_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow)
        .take(LONGEST_CHAIN)
        .last()
        .unwrap_or_default()
}

fn has_other_names(metadata: &Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::nlink(metadata) > 1,
        _ => { _ = metadata; false }
    }
}

fn replace(budget: &Budget, target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(target)?;
    for chunk in bytes.chunks(1 << 24) {
        budget.poll().map_err(io::Error::other)?;
        file.write_all(chunk)?;
    }
    file.commit()
}

fn failed(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {}", path.display(), reason(error))
}
