//! Output that nobody reads, and lists with nothing in them.

use std::io;

use crate::casino::Casino;
use crate::command::command;

const HAND: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../games/phh/tests/data/proven.phh"
);

#[test]
fn no_command_panics_on_a_closed_pipe() {
    let casino = Casino::open(&[]);
    let (server, data) = (casino.address.as_str(), casino.data_dir());
    for (arguments, status) in [
        (&["--help"][..], 0),
        (&["equity", "AhKh", "65s+", "--board", "2c7d9hJs"], 0),
        (&["replay", HAND], 0),
        (&["slots", "odds"], 0),
        (&["icm", "--stacks", "5,3", "--prizes", "1"], 0),
        (&["arena", "tournament", "--entrants", "2"], 0),
        (
            &[
                "arena",
                "holdem",
                "--players",
                "caller,raiser",
                "--hands",
                "2",
            ],
            0,
        ),
        (
            &[
                "load",
                "--server",
                server,
                "--tables",
                "1",
                "--warm-up",
                "0s",
                "--duration",
                "1ms",
            ],
            0,
        ),
        (&["slots", "spin", "--json", "--server", server], 0),
        (&["play", "--auto", "--server", server], 0),
        (&["admin", "tables", "list", "--data-dir", data], 0),
        (&["equity", "AhKh", "nonsense"], 1),
        (&["verify", HAND], 1),
        (&["audit", "--data-dir", data], 1),
    ] {
        let (_, closed) = io::pipe().unwrap();
        let mut command = command(arguments);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(
            command.status().unwrap().code(),
            Some(status),
            "{arguments:?}"
        );
    }
}

#[test]
fn an_empty_list_says_so_to_people_and_is_empty_for_scripts() {
    let casino = Casino::open(&[]);
    for (list, said) in [
        (&["admin", "log"][..], "There are no actions in the log.\n"),
        (&["admin", "reports"], "There are no open reports.\n"),
        (
            &["admin", "reports", "--resolved"],
            "There are no closed reports.\n",
        ),
    ] {
        assert_eq!(casino.run(list).stdout, said);
        assert_eq!(casino.run(&[list, &["--json"]].concat()).stdout, "");
    }
}
