//! The paths that a source file names, outside its test code.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Such as `use crate::{a, b::C}`, which gives `use crate a` and `use crate b C`. A leading `use` or
/// `mod` is kept as a segment, and so is an alias.
pub type Segments = Vec<String>;

/// Each path, with how many modules deep it stands. The file's own module is `depth` deep.
pub fn paths(source: &str, depth: usize) -> Vec<(Segments, usize)> {
    let mut found = Vec::new();
    collect(source.parse().unwrap(), &[], depth, &mut found);
    found
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(mark) => matches!(mark.as_char(), ';' | ','),
        _ => false,
    }
}

fn collect(
    tokens: TokenStream,
    prefix: &[String],
    depth: usize,
    found: &mut Vec<(Segments, usize)>,
) {
    let (mut tokens, mut path) = (tokens.into_iter(), Segments::new());
    let (mut previous, mut continues) = (String::new(), false);
    while let Some(token) = tokens.next() {
        let text = match &token {
            TokenTree::Group(_) => String::new(),
            other => other.to_string(),
        };
        match token {
            TokenTree::Ident(_) if text == "as" => {}
            TokenTree::Ident(_) if !continues => {
                let next = [prefix, std::slice::from_ref(&text)].concat();
                found.push((std::mem::replace(&mut path, next), depth));
            }
            TokenTree::Ident(_) => path.push(text.clone()),
            TokenTree::Punct(_) if continues && text == "*" => path.push(text.clone()),
            TokenTree::Group(group) if continues => {
                collect(group.stream(), &std::mem::take(&mut path), depth, found);
            }
            TokenTree::Group(group)
                if previous == "#" && group.to_string().replace(' ', "") == "[cfg(test)]" =>
            {
                tokens.find(ends_item);
            }
            TokenTree::Group(group) => {
                let is_module = path.first().is_some_and(|first| first == "mod");
                collect(group.stream(), &[], depth + usize::from(is_module), found);
            }
            _ => {}
        }
        continues = matches!(&*text, "use" | "mod" | "as") || (text == ":" && previous == ":");
        previous = text;
    }
    found.push((path, depth));
}
