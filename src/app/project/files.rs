//! Reading files within a limit, and writing them whole or not at all.

use crate::store::Project;
use anyhow::{Context, Result, bail};
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub const PROJECT_EXTENSION: &str = "lookout";
/// Endings that people and editors give to spare copies.
const SPARE_ENDINGS: &[&str] = &["bak", "backup", "old", "orig", "tmp", "part"];

#[derive(Debug, thiserror::Error)]
#[error("{} exists; choose another name, or use --force to overwrite it", .0.display())]
pub struct Exists(pub PathBuf);

/// What to do if a file of that name is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Overwrite,
}

fn has_project_ending(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case(PROJECT_EXTENSION))
}

/// The file that a project's name means: `scan` is `scan.lookout`, and `v1.2` is `v1.2.lookout`.
/// A file that exists under the very name is meant as it stands.
pub fn project_path(name: &Path) -> PathBuf {
    let usual = name.with_added_extension(PROJECT_EXTENSION);
    let is_own_file = name.is_file() && (name.extension().is_some() || !usual.exists());
    if has_project_ending(name) || is_own_file {
        name.to_owned()
    } else {
        usual
    }
}

/// A project's path without `.lookout`. Any other dot is part of its name.
pub fn without_project_ending(path: &Path) -> PathBuf {
    if has_project_ending(path) {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

/// What a project is called on the screens and in the report.
pub fn project_name(path: &Path) -> String {
    short_name(&without_project_ending(path))
}

/// Whether a name that could also be that of a file of records means a project.
pub fn names_a_project(name: &Path) -> bool {
    let path = project_path(name);
    if path.is_file() {
        has_project_ending(&path) || Project::is_one(&path)
    } else {
        has_project_ending(name) || name.extension().is_none()
    }
}

/// A project without the usual ending is known by its content. Spare copies and unfinished files are not.
fn is_listed_as_project(path: &Path) -> bool {
    if has_project_ending(path) {
        return true;
    }
    let name = short_name(path).to_lowercase();
    let is_spare = name.starts_with('.')
        || name.ends_with('~')
        || name.contains(&format!(".{PROJECT_EXTENSION}"))
        || name
            .rsplit_once('.')
            .is_some_and(|(_, ending)| SPARE_ENDINGS.contains(&ending));
    !is_spare && project_path(path) == path && Project::is_one(path)
}

pub(in crate::app) fn open_project(name: &Path) -> Result<Project> {
    let path = project_path(name);
    Project::open(&path).with_context(|| path.display().to_string())
}

pub(super) fn open_or_create_project(name: &Path) -> Result<Project> {
    let path = project_path(name);
    Project::open_or_create(&path).with_context(|| path.display().to_string())
}

/// The projects named, with each folder standing for the project files in it.
pub fn projects_in(names: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut projects = Vec::new();
    for name in names {
        if !name.is_dir() {
            projects.push(name.clone());
            continue;
        }
        let entries = std::fs::read_dir(name)
            .with_context(|| format!("{} cannot be read", name.display()))?;
        let mut found: Vec<_> = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_listed_as_project(path))
            .collect();
        if found.is_empty() {
            bail!(
                "{} holds no .{PROJECT_EXTENSION} files; name a folder of projects, or the projects themselves",
                name.display()
            );
        }
        found.sort();
        projects.append(&mut found);
    }
    Ok(projects)
}

pub fn short_name(path: &Path) -> String {
    crate::domain::text::clean_line(
        &path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy(),
    )
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let cannot = || {
        format!(
            "{} cannot be read; check its name and permissions",
            path.display()
        )
    };
    let (file, mut bytes) = (File::open(path).with_context(cannot)?, Vec::new());
    let size = file.metadata().with_context(cannot)?.len();
    if size > limit
        || file
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .with_context(cannot)? as u64
            > limit
    {
        bail!(
            "{} is larger than {} MiB; split it into smaller files",
            path.display(),
            limit >> 20
        );
    }
    Ok(bytes)
}

/// Refuses, before any work is done, a target that must not be replaced.
pub fn check_target(path: &Path, existing: Existing) -> Result<()> {
    match path.exists() {
        true if existing == Existing::Keep => Err(Exists(path.to_owned()).into()),
        true if !path.is_file() => bail!(
            "{} is not a plain file; choose another name",
            path.display()
        ),
        _ => Ok(()),
    }
}

/// Has `fill` write a file beside `path`, which takes that name only once it is complete and on disk.
pub fn replace<T>(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&NamedTempFile) -> Result<T>,
) -> Result<T> {
    check_target(path, existing)?;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    if !folder.is_dir() {
        bail!(
            "{} was not written, because there is no folder {}",
            path.display(),
            folder.display()
        );
    }
    let write = || {
        // The umask narrows this, as it does for any new file.
        let permissions = path
            .metadata()
            .map_or(PermissionsExt::from_mode(0o666), |facts| {
                facts.permissions()
            });
        let file = tempfile::Builder::new()
            .prefix(".lookout-")
            .permissions(permissions)
            .tempfile_in(folder)
            .map_err(|error| std::io::Error::from(error.kind()))?;
        let value = fill(&file)?;
        file.as_file().sync_all()?;
        if existing == Existing::Overwrite {
            file.persist(path)
        } else {
            file.persist_noclobber(path)
        }
        .map_err(|error| error.error)?;
        anyhow::Ok(value)
    };
    write().with_context(|| {
        format!(
            "{} was not written; check the folder and the free space",
            path.display()
        )
    })
}

pub fn write<T>(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    if Project::is_one(path) {
        bail!(
            "{} is a Lookout project, and is never overwritten; choose another name",
            path.display()
        );
    }
    replace(path, existing, |file| {
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        let value = fill(&mut out)?;
        out.flush()?;
        Ok(value)
    })
}

pub fn write_text(path: &Path, existing: Existing, text: &str) -> Result<()> {
    write(path, existing, |out| Ok(out.write_all(text.as_bytes())?))
}

/// A consistent copy of a project, even while it is in use.
pub(super) fn back_up(project: &Project, target: &Path, existing: Existing) -> Result<()> {
    if target.canonicalize().is_ok_and(|target| {
        project
            .path()
            .canonicalize()
            .is_ok_and(|source| source == target)
    }) {
        bail!(
            "{} is the project itself; choose another name for the copy",
            target.display()
        );
    }
    replace(target, existing, |file| {
        Ok(project.copy_into(&std::path::absolute(file.path())?)?)
    })
}

/// A warning where the project lies on a network mount, whose locks may not work between hosts.
pub fn mount_warning(project: &Path) -> Option<&'static str> {
    let (path, mounts) = (
        project.canonicalize().ok()?,
        std::fs::read_to_string("/proc/self/mounts").ok()?,
    );
    let points = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        fields.next().zip(fields.next())
    });
    let (_, kind) = points
        .filter(|(point, _)| path.starts_with(point))
        .max_by_key(|(point, _)| point.len())?;
    ["nfs", "cifs", "smb", "fuse.sshfs"]
        .iter()
        .any(|network| kind.starts_with(network))
        .then_some("The project is on a network mount: use it from one host at a time.")
}
