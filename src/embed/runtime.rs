//! Finding ONNX Runtime, and fetching Microsoft's build of it once where the user has none.

use super::{EmbedError, checksum};
use ort::environment::Environment;
use std::error::Error;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

const VERSION: &str = "1.32.0";

struct Wheel {
    system: &'static str,
    processor: &'static str,
    platform_tag: &'static str,
    sha256: &'static str,
    /// The XXH3 of the library inside it.
    library_checksum: u64,
}

const WHEELS: [Wheel; 3] = [
    Wheel {
        system: "linux",
        processor: "x86_64",
        platform_tag: "manylinux_2_28_x86_64",
        sha256: "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
        library_checksum: 0x66cc_3ca6_306d_bc05,
    },
    Wheel {
        system: "linux",
        processor: "aarch64",
        platform_tag: "manylinux_2_28_aarch64",
        sha256: "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
        library_checksum: 0xb0b5_6829_5c58_9169,
    },
    Wheel {
        system: "macos",
        processor: "aarch64",
        platform_tag: "macosx_14_0_arm64",
        sha256: "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
        library_checksum: 0xae51_d6e0_9ea7_85ab,
    },
];

fn cached_library(cache: &Path) -> PathBuf {
    cache.join("runtime").join(format!(
        "libonnxruntime-{VERSION}.{}",
        std::env::consts::DLL_EXTENSION
    ))
}

fn own_library() -> Option<PathBuf> {
    std::env::var_os("ORT_DYLIB_PATH")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}

/// The user's own library, or the one fetched earlier.
pub fn installed(cache: &Path) -> Option<PathBuf> {
    own_library().or_else(|| Some(cached_library(cache)).filter(|path| path.exists()))
}

/// Loads the library, once for the process. `ort` would panic if it had to look for it and failed.
pub fn load(cache: &Path) -> Result<Environment, EmbedError> {
    static LOADED: Mutex<Option<Environment>> = Mutex::new(None);
    let mut loaded = LOADED
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    if let Some(environment) = loaded.as_ref() {
        return Ok(environment.clone());
    }
    let library = sound_library(cache)?;
    let environment = start(&library)
        .map_err(|error| EmbedError::Runtime(format!("{}: {error}", library.display())))?;
    Ok(loaded.insert(environment).clone())
}

fn start(library: &Path) -> Result<Environment, Box<dyn Error>> {
    // Its own log would write over the screen.
    let silence = std::sync::Arc::new(|_, _: &str, _: &str, _: &str, _: &str| {});
    Ok(ort::init_from(library)?
        .with_telemetry(false)
        .with_logger(silence)
        .build()?)
}

/// Loading a damaged library kills the process with no message, so it is checked first.
fn sound_library(cache: &Path) -> Result<PathBuf, EmbedError> {
    use std::env::consts::{ARCH, OS};
    match own_library() {
        Some(path) if is_cut_short(&path) => return Err(EmbedError::OwnRuntimeCutShort(path)),
        Some(path) => return Ok(path),
        None => {}
    }
    let Some(wheel) = WHEELS
        .iter()
        .find(|wheel| wheel.system == OS && wheel.processor == ARCH)
    else {
        return Err(EmbedError::Runtime(format!(
            "there is no pinned build for {OS} on {ARCH}"
        )));
    };
    let path = cached_library(cache);
    if checksum::of_file(&path).is_ok_and(|found| found == wheel.library_checksum) {
        return Ok(path);
    }
    match fetch(wheel, cache) {
        Ok(()) => Ok(path),
        Err(error) if path.exists() => Err(EmbedError::DamagedRuntime {
            path,
            cause: error.to_string(),
        }),
        Err(error) => Err(EmbedError::Runtime(error.to_string())),
    }
}

/// The user's own library has no known checksum, but a 64-bit ELF file says where its last table starts.
fn is_cut_short(library: &Path) -> bool {
    const ELF_64_LITTLE_ENDIAN: &[u8; 6] = b"\x7fELF\x02\x01";
    const SECTION_TABLE_FIELD: u64 = 0x28;
    let Ok(file) = File::open(library) else {
        return false;
    };
    let mut start = [0; ELF_64_LITTLE_ENDIAN.len()];
    let mut table = [0; size_of::<u64>()];
    file.read_exact_at(&mut start, 0).is_ok()
        && start == *ELF_64_LITTLE_ENDIAN
        && file.read_exact_at(&mut table, SECTION_TABLE_FIELD).is_ok()
        && file
            .metadata()
            .is_ok_and(|facts| facts.len() <= u64::from_le_bytes(table))
}

/// Goes through pip, because pip knows the site's mirror and proxy.
fn fetch(wheel: &Wheel, cache: &Path) -> Result<(), Box<dyn Error>> {
    let folder = cache.join("runtime");
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let scratch = tempfile::tempdir_in(&folder)?;
    let pip = Command::new("python3")
        .args(
            "-m pip download --quiet --no-deps --only-binary :all: --retries 1 --timeout 30"
                .split(' '),
        )
        .args([
            "--implementation",
            "cp",
            "--python-version",
            "3.12",
            "--platform",
            wheel.platform_tag,
            &format!("onnxruntime=={VERSION}"),
        ])
        .current_dir(scratch.path())
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("python3 did not start ({error})"))?;
    let complaint = || {
        format!(
            "pip says: {}",
            String::from_utf8_lossy(&pip.stderr)
                .lines()
                .last()
                .unwrap_or("nothing")
        )
    };
    let bytes = std::fs::read(
        std::fs::read_dir(scratch.path())?
            .next()
            .ok_or_else(complaint)??
            .path(),
    )?;
    if !checksum::has_digest(&bytes, wheel.sha256) {
        return Err("the download does not match its checksum".into());
    }
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes))?;
    let name = match wheel.system {
        "macos" => format!("onnxruntime/capi/libonnxruntime.{VERSION}.dylib"),
        _ => format!("onnxruntime/capi/libonnxruntime.so.{VERSION}"),
    };
    let unpacked = scratch.path().join("library");
    let mut file = File::create(&unpacked)?;
    std::io::copy(&mut archive.by_name(&name)?, &mut file)?;
    file.sync_all()?;
    Ok(std::fs::rename(unpacked, cached_library(cache))?)
}
