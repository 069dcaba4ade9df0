//! Which of a crate's top-level modules use which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::paths::{Segments, paths};

/// Stands for the items that `lib.rs` defines. It counts as using each module that it declares.
const ROOT: &str = "lib.rs";

pub struct Modules(BTreeMap<String, BTreeSet<String>>);

fn declared(paths: &[(Segments, usize)]) -> Vec<String> {
    let name = |(path, _): &(Segments, usize)| match &path[..] {
        [keyword, name] if keyword == "mod" => Some(name.clone()),
        _ => None,
    };
    paths.iter().filter_map(name).collect()
}

/// The paths in a module and in those below it.
fn paths_under(parent: &Path, name: &str, depth: usize) -> Vec<(Segments, usize)> {
    let folder = parent.join(name);
    let files = [folder.with_extension("rs"), folder.join("mod.rs")];
    // An inline module has no file, and was read with its parent.
    let source = files
        .iter()
        .find_map(|file| std::fs::read_to_string(file).ok());
    let mut found = paths(&source.unwrap_or_default(), depth);
    for child in declared(&found) {
        found.extend(paths_under(&folder, &child, depth + 1));
    }
    found
}

/// The name that a path looks up in the crate's root, if it leads there.
fn name_in_root(path: &[String], depth: usize) -> Option<&String> {
    let path = path.strip_prefix(&["use".to_owned()]).unwrap_or(path);
    let climbed = path
        .iter()
        .take_while(|segment| *segment == "super")
        .count();
    match path.first()?.as_str() {
        "crate" => path.get(1),
        _ => path.get(depth).filter(|_| climbed == depth),
    }
}

impl Modules {
    pub fn read(source: &Path) -> Self {
        let root = paths(&std::fs::read_to_string(source.join(ROOT)).unwrap(), 0);
        let modules = declared(&root);
        // What the root only imports belongs to the module that it came from.
        let mut owners = BTreeMap::new();
        for (path, _) in root
            .iter()
            .filter(|(path, _)| path.starts_with(&["use".to_owned()]))
        {
            let mut rest = path[1..]
                .iter()
                .filter(|segment| !matches!(&***segment, "crate" | "self"));
            owners.extend(path.last().zip(rest.next()));
        }
        owners.extend(modules.iter().zip(&modules));

        let mut uses = BTreeMap::from([(ROOT.to_owned(), modules.iter().cloned().collect())]);
        for module in &modules {
            let found = paths_under(source, module, 1);
            let used = (found.iter())
                .filter_map(|(path, depth)| name_in_root(path, *depth))
                .map(|name| owners.get(name).map_or(ROOT, |owner| owner.as_str()))
                .filter(|owner| owner != module);
            uses.insert(module.clone(), used.map(str::to_owned).collect());
        }
        Self(uses)
    }

    /// A cycle such as `a -> b -> a`, if there is one.
    pub fn cycle(&self) -> Option<String> {
        self.search(ROOT, &mut Vec::new(), &mut BTreeSet::new())
    }

    fn search<'a>(
        &'a self,
        module: &'a str,
        trail: &mut Vec<&'a str>,
        seen: &mut BTreeSet<&'a str>,
    ) -> Option<String> {
        if let Some(start) = trail.iter().position(|earlier| *earlier == module) {
            return Some(format!("{} -> {module}", trail[start..].join(" -> ")));
        }
        let used = self.0.get(module).filter(|_| seen.insert(module))?;
        trail.push(module);
        let cycle = used.iter().find_map(|next| self.search(next, trail, seen));
        trail.pop();
        cycle
    }
}
