//! The operator's directory of machines.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use croupier_reels::{BUILT_IN, MAX_FILE_BYTES, Machine};

const MAX_MACHINES: usize = 1000;
const MAX_ID_BYTES: usize = 32;

/// The contents of each file.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A machine file, or their directory, is wrong or cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.to_string_lossy().replace(char::is_control, "\u{fffd}"))]
pub struct MachineFileError {
    path: PathBuf,
    cause: String,
}

fn wrong(path: &Path, cause: impl Display) -> MachineFileError {
    MachineFileError {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}

/// Reads one machine file.
pub fn read_machine(path: &Path) -> Result<Machine, MachineFileError> {
    Machine::parse(read(path)?).map_err(|cause| wrong(path, cause))
}

/// Reads just enough for a file that is too large to be refused.
fn read(path: &Path) -> Result<Vec<u8>, MachineFileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| wrong(path, cause))?;
    Ok(bytes)
}

pub fn built_in() -> Files {
    BUILT_IN.map(|(id, text)| (id.into(), text.into())).into()
}

/// Hidden files are left out, as editors and Kubernetes keep their own beside ours.
pub fn read_all(directory: &Path) -> Result<Files, MachineFileError> {
    let mut files = Files::new();
    for entry in fs::read_dir(directory).map_err(|cause| wrong(directory, cause))? {
        let entry = entry.map_err(|cause| wrong(directory, cause))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".toml") && !name.starts_with('.') {
            files.insert(entry.path(), read(&entry.path())?);
        }
        if files.len() > MAX_MACHINES {
            return Err(wrong(
                directory,
                format_args!("there are more than {MAX_MACHINES} machines"),
            ));
        }
    }
    if files.is_empty() {
        return Err(wrong(directory, "there is no machine file (ID.toml) here"));
    }
    Ok(files)
}

/// The machines by id, which is the name of the file.
pub fn parse_all(files: &Files) -> Result<BTreeMap<String, Machine>, MachineFileError> {
    let mut machines = BTreeMap::new();
    for (path, bytes) in files {
        let id = machine_id(&path.file_stem().unwrap_or_default().to_string_lossy()).ok_or_else(|| {
            wrong(path, format_args!("the file's name is the machine's id: use 1 to {MAX_ID_BYTES} ASCII letters, digits, dashes and underscores"))
        })?;
        let machine = Machine::parse(bytes).map_err(|cause| wrong(path, cause))?;
        if machines.insert(id, machine).is_some() {
            return Err(wrong(
                path,
                "another file has the same name in other letter case",
            ));
        }
    }
    Ok(machines)
}

/// An id in lower case, if `text` can be one.
pub fn machine_id(text: &str) -> Option<String> {
    let id = text.trim().to_ascii_lowercase();
    let allowed = id
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    (allowed && (1..=MAX_ID_BYTES).contains(&id.len())).then_some(id)
}
