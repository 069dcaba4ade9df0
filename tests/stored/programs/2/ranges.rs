//! Reads a range with `croupier-cards`, and writes it back.

use croupier_cards::{Range, RangeWarning};

#[test]
fn a_range_is_read_with_its_warnings_and_written_back() {
    let (range, warnings) = Range::read("QQ+,AK").unwrap();
    assert_eq!((range.len(), range.notation().as_str()), (34, "AA-QQ, AKs, AKo"));
    assert!(warnings.is_empty());

    let (range, warnings) = Range::read("65s+").unwrap();
    assert_eq!(range.notation(), "65s");
    assert!(matches!(&warnings[..], [RangeWarning::PlusAddsNothing { hand, .. }] if hand == "65s"));
}
