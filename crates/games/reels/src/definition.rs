//! A machine as the text that is stored, hashed and put into proofs.

use crate::Machine;

/// A TOML string. A machine's text has no control characters, so JSON's escapes are TOML's.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Machine {
    /// A machine file with every value spelled out and no comments. Files that differ only in
    /// their comments or layout have the same definition.
    pub fn definition(&self) -> String {
        let id = |index: usize| quoted(&self.symbols[index].id);
        let symbols = self.symbols.iter().map(|symbol| {
            let [id, name, icon] =
                [&symbol.id, &symbol.name, &symbol.icon].map(|text| quoted(text));
            format!("{{id={id},name={name},icon={icon}}}")
        });
        let reels = self.reels.iter().map(|reel| {
            let weights = reel
                .weights
                .iter()
                .enumerate()
                .map(|(index, weight)| format!("{}={weight}", id(index)));
            format!(
                "{{stop_after_ms={},weights={{{}}}}}",
                reel.stop_after.as_millis(),
                joined(weights)
            )
        });
        let lines = self.lines.iter().map(|line| {
            format!(
                "{{id={},name={},symbols=[{}],count={},mixed={},pays={}}}",
                quoted(&line.id),
                quoted(&line.name),
                joined(line.symbols.iter().map(|&index| id(index.into()))),
                line.count,
                line.mixed,
                line.pays
            )
        });
        format!(
            "name={}\nprice={}\nfavours_player={}\nsymbols=[{}]\nreels=[{}]\nlines=[{}]\n",
            quoted(&self.name),
            self.price,
            self.odds.favour_player(),
            joined(symbols),
            joined(reels),
            joined(lines)
        )
    }
}
