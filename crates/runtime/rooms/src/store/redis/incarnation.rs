//! Tells whether a master may have lost writes since it stored a room.

use redis::InfoDict;

/// Names a stretch of a master's life in which it has lost no write. Each commit stamps its room
/// with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Incarnation {
    /// The start of `run_id`, which a restart changes, and of `master_replid2`, which a promotion
    /// does. Every release must write the same text here, or they would void each other's hands.
    pub history: String,
    /// The run, and how many bytes the server has taken as a replica. It cannot be rolled back
    /// without taking more. Empty if the server does not say.
    pub term: String,
}

const ZEROED: &str = "000000000000";

/// Whether `run_id` looks drawn at random, as Redis draws it each time that it starts.
pub(super) fn has_random_run_id(info: &InfoDict) -> bool {
    let id = info.get::<String>("run_id").unwrap_or_default();
    let start = id.as_bytes().get(..ZEROED.len());
    start.is_some_and(|start| start.iter().any(|digit| *digit != start[0]))
}

impl Incarnation {
    pub fn of(info: &InfoDict) -> Self {
        let field = |name| info.get::<String>(name).unwrap_or_default();
        let (run, replicated) = (field("run_id"), field("total_net_repl_input_bytes"));
        Self {
            history: format!("{run:.12}{:.12}", field("master_replid2")),
            term: match has_random_run_id(info) && !replicated.is_empty() {
                true => format!("{run:.12}.{replicated}"),
                false => String::new(),
            },
        }
    }

    /// Whether a master that is now `self` still holds all that it was given as `earlier`.
    pub fn continues(&self, earlier: &Self) -> bool {
        // Redis zeroes `master_replid2` when it frees its backlog, which loses nothing.
        let is_same_term = !self.term.is_empty() && self.term == earlier.term;
        self.history == earlier.history || (is_same_term && self.history.ends_with(ZEROED))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn master(run: &str, replid2: &str, replicated: u32) -> Incarnation {
        let [run, replid2] = [run, replid2].map(|id| id.repeat(20));
        Incarnation::of(&InfoDict::new(&format!(
            "run_id:{run}\nmaster_replid2:{replid2}\ntotal_net_repl_input_bytes:{replicated}"
        )))
    }

    #[test]
    fn only_a_freed_backlog_changes_the_history_without_a_break() {
        let promoted = master("ab", "cd", 500);
        assert_eq!(promoted.history, "ababababababcdcdcdcdcdcd");
        assert!(master("ab", "00", 500).continues(&promoted));

        let restarted = master("ba", "00", 500);
        let promoted_again = master("ab", "ef", 500);
        let promoted_again_and_zeroed = master("ab", "00", 900);
        for later in [restarted, promoted_again, promoted_again_and_zeroed] {
            assert!(!later.continues(&promoted), "{later:?}");
        }
        assert!(!master("00", "00", 0).continues(&master("00", "cd", 0)));
    }
}
