//! Prints how many hands of a PHH file the engine plays in a second, once they are parsed.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

#[allow(clippy::disallowed_methods, reason = "a benchmark needs the clock")]
fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a PHH file")?;
    let text = std::fs::read_to_string(path)?;
    let records = croupier_phh::sections(&text).map(|section| section.read());
    let records = records.collect::<Result<Vec<_>, _>>()?;
    for record in &records {
        if record.replay()?.matches_record == Some(false) {
            return Err("a hand is not paid as recorded".into());
        }
    }

    let (start, mut hands) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs(3) {
        for record in &records {
            // Every event is built, as at a live table.
            black_box(record.play(&mut |event| drop(black_box(event)))?);
        }
        hands += records.len();
    }
    println!("{:.0}", hands as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
