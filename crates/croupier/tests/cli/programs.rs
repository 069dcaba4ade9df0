//! Programs written against each release, compiled and run unchanged from `tests/stored/programs`.

use crate::casino::{Casino, in_time};

// They may not be edited, so neither rustfmt nor a lint has a say in them. Those that need no
// server hold their own tests.
#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/1/client.rs"]
mod client_1;

#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/1/nim/main.rs"]
mod nim_1;

#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/2/client.rs"]
mod client_2;

#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/2/quiz.rs"]
mod quiz_2;

#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/2/ranges.rs"]
mod ranges_2;

#[tokio::test]
async fn the_first_releases_client_program_plays() {
    let casino = Casino::open(&[]);
    let story = in_time(client_1::play(&format!("http://{}", casino.address))).await;
    let expected = [
        "10000 chips",
        "5 cards on the board",
        "the deal is verified",
        "3 reels",
    ];
    assert_eq!(story.unwrap(), expected);
}

#[tokio::test]
async fn the_second_releases_client_program_plays() {
    let casino = Casino::open(&["--daily-bonus", "500"]);
    let story = in_time(client_2::play(&format!("http://{}", casino.address))).await;
    let expected = [
        "10500 chips with the bonus",
        "1 friend",
        "the spin is verified",
        "the blackjack round is verified",
        "prizes of [0, 200]",
        "stacks worth [75.0, 25.0]",
    ];
    assert_eq!(story.unwrap(), expected);
}
