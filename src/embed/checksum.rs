//! Telling whether a downloaded file is as it should be.

use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Result};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

const BUFFER_BYTES: usize = 256 * 1024;

fn read_in_chunks(source: impl Read, mut take: impl FnMut(&[u8])) -> Result<()> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        take(chunk);
        reader.consume(length);
    }
}

/// In hexadecimal.
pub fn sha256(source: impl Read) -> Result<String> {
    let mut hasher = Sha256::new();
    read_in_chunks(source, |chunk| hasher.update(chunk))?;
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}

/// In hexadecimal. It finds damage, not forgery, and is quick enough to be worked out at every start.
fn xxh3(source: impl Read) -> Result<String> {
    let mut hasher = Xxh3::new();
    read_in_chunks(source, |chunk| hasher.update(chunk))?;
    Ok(format!("{:016x}", hasher.digest()))
}

/// False, too, if the file cannot be read.
pub(super) fn has_sha256(path: &Path, expected: &str) -> bool {
    File::open(path)
        .and_then(sha256)
        .is_ok_and(|found| found == expected)
}

/// False, too, if the file cannot be read.
pub(super) fn has_xxh3(path: &Path, expected: &str) -> bool {
    File::open(path)
        .and_then(xxh3)
        .is_ok_and(|found| found == expected)
}

fn note_beside(path: &Path) -> PathBuf {
    path.with_added_extension("xxh3")
}

/// Notes the checksum of what is about to be saved as `path`.
pub fn note(path: &Path, content: impl Read) -> Result<()> {
    std::fs::write(note_beside(path), xxh3(content)?)
}

/// A file that was copied in by hand has no note, and passes unless it is empty.
pub(super) fn is_as_noted(path: &Path) -> bool {
    match std::fs::read_to_string(note_beside(path)) {
        Ok(noted) => has_xxh3(path, &noted),
        Err(_) => path.metadata().is_ok_and(|metadata| metadata.len() > 0),
    }
}
