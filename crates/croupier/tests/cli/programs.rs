//! Programs written against each release, compiled and run unchanged from `tests/stored/programs`.

use crate::casino::{Casino, in_time};

// They may not be edited, so neither rustfmt nor a lint has a say in them.
#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/1/client.rs"]
mod client_1;

// This one holds its own test.
#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../../../../tests/stored/programs/1/nim/main.rs"]
mod nim_1;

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
