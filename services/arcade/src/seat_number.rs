//! Games count seats from 0, and the API from 1.

pub(crate) fn seat_number(index: usize) -> i32 {
    index as i32 + 1
}
