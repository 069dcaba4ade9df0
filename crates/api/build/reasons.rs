//! Turns `proto/reasons.txt` into the enum `Reason`.

use std::error::Error;
use std::fmt::Write;

/// The source of the enum, and of the table that describes its variants.
pub fn generate(catalogue: &str) -> Result<String, Box<dyn Error>> {
    let (mut variants, mut entries) = (String::new(), String::new());
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with('#');
    for line in catalogue.lines().filter(is_entry) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [name, code, retry, parameters, meaning] = cells[..] else {
            return Err(format!("proto/reasons.txt: {line:?} must have five cells").into());
        };
        let [variant, code, retry] = [name, code, retry].map(camel_case);
        let parameters: Vec<_> = parameters.split_whitespace().collect();
        writeln!(variants, "#[doc = {meaning:?}] {variant},")?;
        writeln!(
            entries,
            "Entry {{ reason: Reason::{variant}, name: {name:?}, code: Code::{code}, \
             retry: Retry::{retry}, parameters: &{parameters:?} }},"
        )?;
    }
    Ok(format!(
        "/// Why a call was refused. A newer server may give a reason that is not here.\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n\
         #[non_exhaustive]\n\
         pub enum Reason {{\n{variants}}}\n\
         static ENTRIES: &[Entry] = &[\n{entries}];\n"
    ))
}

fn camel_case(name: &str) -> String {
    let words = name.split('_').filter_map(|word| word.split_at_checked(1));
    words
        .map(|(first, rest)| first.to_uppercase() + &rest.to_lowercase())
        .collect()
}
