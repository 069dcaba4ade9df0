//! Names what people bring in place of PHH.

/// How much of a file is looked at.
const SAMPLE_BYTES: usize = 4096;

/// How a line near the top starts, and what that makes the file. The first match counts.
const SIGNS: &[(&str, &str)] = &[
    ("PK\u{3}\u{4}", "a ZIP archive"),
    ("\u{1f}\u{fffd}\u{8}", "a gzip archive"),
    ("PokerStars ", "a PokerStars text history"),
    ("Poker Hand #", "a GGPoker text history"),
    ("Full Tilt Poker Game #", "a Full Tilt text history"),
    ("Winamax Poker ", "a Winamax text history"),
    ("***** 888", "an 888poker text history"),
    ("***** Hand History", "a partypoker text history"),
    ("Ignition Hand #", "an Ignition text history"),
    ("Bovada Hand #", "a Bovada text history"),
    ("<session ", "an iPoker XML history"),
    ("*** HOLE CARDS ***", "a poker site's text history"),
    ("Dealt to ", "a poker site's text history"),
    ("Seat ", "a poker site's text history"),
    ("<", "XML or HTML"),
    ("{", "JSON"),
];

/// What `text` is, if it is something known other than PHH.
pub(crate) fn recognise(text: &str) -> Option<&'static str> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let starts_a_line = |sign: &str| {
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
        (sample.lines()).any(|line| line.trim_start_matches(is_blank).starts_with(sign))
    };
    let is_binary = sample.contains('\0') || sample.matches('\u{fffd}').count() > sample.len() / 16;
    let is_possible = |sign: &str| !is_binary || sign.contains(char::is_control);
    let known = SIGNS
        .iter()
        .find(|(sign, _)| is_possible(sign) && starts_a_line(sign));
    let binary = is_binary.then_some("binary data, or text in an encoding other than UTF-8");
    known.map(|&(_, what)| what).or(binary)
}
