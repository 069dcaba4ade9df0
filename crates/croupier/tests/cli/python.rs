//! Runs the manual's Python programs.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A Python with grpcio, in the root of the repository.
pub fn python() -> Command {
    let mut python = Command::new(env::var_os("CROUPIER_TEST_PYTHON").expect("a Python"));
    python.current_dir(ROOT);
    python
}

/// A folder for `PYTHONPATH`, with the code of these packages of the API.
pub fn generate_stubs(packages: &[&str]) -> TempDir {
    let stubs = TempDir::new().expect("a directory");
    let mut protoc = python();
    protoc.args(["-m", "grpc_tools.protoc", "-Iproto"]);
    protoc.args(
        ["python", "grpc_python"].map(|kind| format!("--{kind}_out={}", stubs.path().display())),
    );
    for package in packages {
        let folder = Path::new("proto/croupier").join(package).join("v1");
        let files = fs::read_dir(Path::new(ROOT).join(&folder)).expect("a package");
        protoc.args(files.map(|file| folder.join(file.expect("a file").file_name())));
    }
    assert!(protoc.status().expect("protoc").success());
    stubs
}
