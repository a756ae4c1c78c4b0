//! Telling whether a downloaded file is still as it arrived.

use std::fs::File;
use std::io::{BufRead, BufReader, Result};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Whether a download has this SHA-256 digest.
pub fn has_digest(bytes: &[u8], expected: &str) -> bool {
    use sha2::Digest;
    sha2::Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect::<String>()
        == expected
}

/// The file's XXH3. It finds damage, not forgery, and is quick enough to be worked out at every start.
pub fn of_file(path: &Path) -> Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path)?);
    let mut hasher = Xxh3::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.digest());
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

fn note_beside(path: &Path) -> PathBuf {
    path.with_added_extension("xxh3")
}

/// Notes the checksum of what is about to be saved as `path`.
pub fn note(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(note_beside(path), format!("{:016x}", xxh3_64(bytes)))
}

/// A file that was copied in by hand has no note, and passes unless it is empty.
pub fn is_as_noted(path: &Path) -> bool {
    match std::fs::read_to_string(note_beside(path)) {
        Ok(noted) => of_file(path).is_ok_and(|found| format!("{found:016x}") == noted),
        Err(_) => path.metadata().is_ok_and(|facts| facts.len() > 0),
    }
}
