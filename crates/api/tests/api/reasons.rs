use std::fs;
use std::path::Path;

use croupier_api::error::Reason;

/// The Rust under `directory`, without its folders of tests.
fn sources(directory: &Path) -> String {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("tests") && !path.ends_with("node_modules") {
            sources(&path)
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            fs::read_to_string(path).unwrap()
        } else {
            String::new()
        }
    };
    fs::read_dir(directory).unwrap().map(read).collect()
}

#[test]
fn every_reason_is_raised_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let code = sources(&root.join("services")) + &sources(&root.join("crates/runtime"));
    let named: Vec<_> = code
        .split(|c: char| !c.is_alphanumeric() && c != ':')
        .filter_map(|path| path.strip_prefix("Reason::"))
        .collect();
    let is_unused = |reason: &Reason| !named.contains(&format!("{reason:?}").as_str());
    assert_eq!(Reason::all().filter(is_unused).collect::<Vec<_>>(), []);
}

#[test]
fn parameters_are_held_to_the_catalogue() {
    let fits = |keys| Reason::InsufficientChips.has_parameters(keys);
    assert!(fits(&["floor"]) && fits(&["needed", "floor"]));
    assert!(!fits(&["needed"]) && !fits(&["floor", "other"]));
}
