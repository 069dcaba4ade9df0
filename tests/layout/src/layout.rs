//! No import cycle among the top-level modules of the crates that run games.
#![allow(clippy::unwrap_used)]

mod modules;
mod paths;

use std::path::Path;

use modules::Modules;

const CHECKED: [&str; 4] = [
    "crates/runtime/table-host/src",
    "services/arcade/src",
    "services/house-games/src",
    "services/tables/src",
];

#[test]
fn no_modules_import_each_other() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let cycle_in = |folder: &str| {
        let source = Some(repository.join(folder)).filter(|source| source.exists())?;
        Some(format!("{folder}: {}", Modules::read(&source).cycle()?))
    };
    let cycles: Vec<_> = CHECKED.into_iter().filter_map(cycle_in).collect();
    assert_eq!(cycles, [""; 0]);
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let (direct, by_root) = (Some("a -> b -> a"), Some("lib.rs -> a -> b -> lib.rs"));
    for (inner, expected) in [
        ("use crate::a::A;", direct),
        ("use crate::{b, a::{self, A as Other}};", direct),
        ("fn f(x: super::super::a::A) {}", direct),
        ("mod deep { use super::super::super::a; }", direct),
        ("use crate::Exported;", direct),
        ("impl crate::Service {}", by_root),
        ("use crate::*;", by_root),
        (
            "use super::a; // crate::a\npub(crate) const TEXT: &str = \"crate::a\";",
            None,
        ),
        ("#[cfg(test)] mod tests { use crate::a; }", None),
    ] {
        let source = tempfile::tempdir().unwrap();
        std::fs::create_dir(source.path().join("b")).unwrap();
        for (file, text) in [
            (
                "lib.rs",
                "mod a; mod b; pub use a::A as Exported; struct Service(b::B);",
            ),
            ("a.rs", "use crate::b::B;"),
            ("b/mod.rs", "mod inner;"),
            ("b/inner.rs", inner),
        ] {
            std::fs::write(source.path().join(file), text).unwrap();
        }
        let found = Modules::read(source.path()).cycle();
        assert_eq!(found.as_deref(), expected, "{inner}");
    }
}
