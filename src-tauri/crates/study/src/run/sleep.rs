//! Noticing that the machine has slept, or the process was suspended.
//!
//! Pages' timers, logins and the time limit all run on meanwhile, so no episode that spans such a
//! gap is a fair one.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

const TICK: Duration = Duration::from_millis(500);
/// A busy machine does not keep a thread that only ticks waiting so long.
const GAP: Duration = Duration::from_secs(15);

pub(super) struct SleepWatch(Arc<Mutex<Ticks>>);

struct Ticks {
    /// Of the two clocks, the first stands still in sleep on most systems, and the second can be set.
    last: (Instant, SystemTime),
    gaps: u32,
}

impl SleepWatch {
    pub fn start() -> Self {
        let ticks =
            Arc::new(Mutex::new(Ticks { last: (Instant::now(), SystemTime::now()), gaps: 0 }));
        let watched = Arc::downgrade(&ticks);
        std::thread::spawn(move || {
            while watched.upgrade().map(|it| Self(it).gaps()).is_some() {
                std::thread::sleep(TICK);
            }
        });
        Self(ticks)
    }

    /// How many there have been so far.
    pub fn gaps(&self) -> u32 {
        let mut ticks = self.0.lock();
        let (steady, wall) =
            std::mem::replace(&mut ticks.last, (Instant::now(), SystemTime::now()));
        ticks.gaps += u32::from(steady.elapsed().max(wall.elapsed().unwrap_or_default()) > GAP);
        ticks.gaps
    }
}
