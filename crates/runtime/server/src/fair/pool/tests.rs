use std::time::Duration;

use tokio::time::advance;

use super::Priority::{Ordinary, Urgent};
use super::*;
use crate::fair::player;

/// Turns that were asked for. Each is named by a letter, which is a capital if it is urgent.
struct Asked(FairPool, Vec<(char, Turn, oneshot::Receiver<bool>)>);

impl Asked {
    fn add(&mut self, names: &str) {
        for name in names.chars() {
            let priority = if name.is_uppercase() {
                Urgent
            } else {
                Ordinary
            };
            let (turn, granted) = self.0.ask(player(name.into()), priority);
            self.1.push((name, turn, granted));
        }
    }

    fn running(&self) -> String {
        let granted = self.1.iter().filter(|(.., granted)| !granted.is_empty());
        granted.map(|(name, ..)| name).collect()
    }

    /// Ends turns, each time the running one that was asked for first, and gives their names.
    fn finish(&mut self, count: usize) -> String {
        let next = || {
            let index = self.1.iter().position(|(.., granted)| !granted.is_empty());
            Some(self.1.remove(index?).0)
        };
        std::iter::from_fn(next).take(count).collect()
    }
}

#[tokio::test(start_paused = true)]
async fn urgent_work_goes_first_but_not_for_ever() {
    let mut asked = Asked(FairPool::exclusive(), Vec::new());
    asked.add("aaaBBBBBCC");
    assert_eq!(asked.finish(99), "aBCBCaBBBa");
}

#[tokio::test(start_paused = true)]
async fn the_spare_turn_is_for_those_who_would_wait_behind_a_backlog() {
    let mut asked = Asked(FairPool::new(1), Vec::new());
    asked.add("aaaabbbb");
    assert_eq!(
        (asked.finish(3), asked.running()),
        ("aab".into(), "a".into())
    );
    asked.add("cD");
    assert_eq!(asked.running(), "ac");
    asked.1.retain(|(name, ..)| *name != 'c');
    assert_eq!(asked.running(), "aD");
    assert_eq!((asked.finish(1), asked.running()), ("a".into(), "D".into()));
    assert_eq!(asked.finish(99), "Dbabb");
}

#[tokio::test(start_paused = true)]
async fn those_who_give_up_leave_nothing_behind() {
    let mut asked = Asked(FairPool::new(1), Vec::new());
    asked.add("aaaaabbb");
    asked.1.retain(|(name, ..)| *name == 'b');
    asked.add("aa");
    assert_eq!(asked.finish(99), "bbaba");
    let state = asked.0.0.lock();
    assert!(state.running.is_empty() && state.queues.iter().all(FairQueue::is_empty));
}

#[tokio::test(start_paused = true)]
async fn modest_use_stays_light_however_slowly_a_backlog_moves() {
    let mut asked = Asked(FairPool::new(1), Vec::new());
    asked.add("aaaa");
    asked.finish(1);
    let mut turns_at_once = async |name: char, pause| {
        for count in 0..20 {
            asked.add(&name.to_string());
            let started = asked.running().contains(name);
            advance(Duration::from_millis(10)).await;
            asked.1.pop();
            advance(Duration::from_millis(pause)).await;
            if !started {
                return count;
            }
        }
        20
    };
    assert_eq!(turns_at_once('b', 250).await, 20);
    assert_eq!(turns_at_once('c', 50).await, 8);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn only_a_backlog_yields_the_processor() {
    let niceness = || rustix::process::getpriority_process(None).unwrap();
    let pool = FairPool::exclusive();
    let held = pool.turn(player(0), Ordinary).await;
    let run = async |who| pool.turn(player(who), Ordinary).await.run(niceness).await;
    let (first, second, last, ()) =
        tokio::join!(biased; run(1), run(2), run(2), async { drop(held) });
    let (usual, lowered) = (niceness(), (niceness() + 10).min(19));
    assert_eq!(
        [first, second, last].map(Result::unwrap),
        [usual, lowered, usual]
    );
}

#[cfg(target_os = "linux")]
#[tokio::test(start_paused = true)]
async fn a_wait_for_the_processor_does_not_count_as_use() {
    let mut asked = Asked(FairPool::new(1), Vec::new());
    asked.add("aaaa");
    asked.finish(1);
    for count in 0..20 {
        asked.add("b");
        assert_eq!(asked.running(), "ab", "at turn {count}");
        advance(Duration::from_secs(1)).await;
        let (_, turn, _) = asked.1.pop().unwrap();
        turn.run(|| ()).await.unwrap();
        advance(Duration::from_secs(1)).await;
    }
}
