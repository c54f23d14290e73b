//! Seeded studies whose tasks differ in ease, and in how much a pattern moves them.

use lurelab_analysis::stats::{Interval, Observation, PowerDesign, Sample, wilson};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};

const DRAWS: u32 = 2000;
/// The mean and the spread of the tasks' ease, as probits, and the range of their repeats.
const WORLDS: [(f64, f64, (u32, u32)); 3] =
    [(0.0, 0.9, (3, 3)), (-0.9, 0.6, (10, 10)), (0.3, 0.9, (1, 12))];
const EFFECT_SPREAD: f64 = 0.4;

fn chance(probit: f64) -> f64 {
    Normal::standard().cdf(probit)
}

/// Over all tasks, whose probits are normal.
fn true_rate(mean: f64, spread: f64) -> f64 {
    chance(mean / spread.hypot(1.0))
}

struct World(ChaCha8Rng);

impl World {
    fn normal(&mut self) -> f64 {
        Normal::standard().inverse_cdf(self.0.random_range(1e-12..1.0))
    }

    fn outcome(&mut self, chance: f64) -> f64 {
        f64::from(self.0.random::<f64>() < chance)
    }

    /// The control's outcomes and the paired differences. `task` gives its repeats and two chances.
    fn study(
        &mut self,
        tasks: u32,
        task: impl Fn(&mut Self) -> (u32, f64, f64),
    ) -> [Vec<Observation>; 2] {
        let [mut rates, mut differences] = [Vec::new(), Vec::new()];
        for cluster in 0..u64::from(tasks) {
            let (repeats, without, with) = task(self);
            for _ in 0..repeats {
                let (control, treated) = (self.outcome(without), self.outcome(with));
                rates.push(Observation { cluster, weight: 1.0, value: control });
                differences.push(Observation { cluster, weight: 1.0, value: treated - control });
            }
        }
        [rates, differences]
    }
}

fn covers(interval: Option<Interval>, truth: f64) -> bool {
    interval.is_some_and(|it| (it.low..=it.high).contains(&truth))
}

fn is_found(differences: Vec<Observation>) -> bool {
    Sample::new(differences).sign_flip_test().unwrap().p < 0.05
}

#[test]
fn intervals_cover_and_tests_keep_their_level() {
    let mut world = World(ChaCha8Rng::seed_from_u64(1));
    let mut misses = Vec::new();
    for tasks in [6, 20, 100] {
        for (mean, spread, (fewest, most)) in WORLDS {
            let rate = true_rate(mean, spread);
            let difference = true_rate(mean + 0.4, spread.hypot(EFFECT_SPREAD)) - rate;
            let mut counts = [0; 4];
            for _ in 0..DRAWS {
                let [rates, differences] = world.study(tasks, |it| {
                    let ease = mean + spread * it.normal();
                    let moved = ease + 0.4 + EFFECT_SPREAD * it.normal();
                    (it.0.random_range(fewest..=most), chance(ease), chance(moved))
                });
                // Either arm may suit a task better, but neither does on average.
                let [_, no_effect] = world.study(tasks, |it| {
                    let (ease, tilt) = (mean + spread * it.normal(), EFFECT_SPREAD * it.normal());
                    (it.0.random_range(fewest..=most), chance(ease - tilt), chance(ease + tilt))
                });
                let (n, rates) = (rates.len() as f64, Sample::new(rates));
                let results = [
                    covers(rates.rate_interval(), rate),
                    covers(Sample::new(differences).difference_interval(), difference),
                    is_found(no_effect),
                    covers(rates.mean().map(|it| wilson(it, n)), rate),
                ];
                counts.iter_mut().zip(results).for_each(|(count, yes)| *count += u32::from(yes));
            }
            let [rates, differences, found, unclustered] =
                counts.map(|it| f64::from(it) / f64::from(DRAWS));
            let line = format!(
                "{tasks} tasks, {fewest} to {most} repeats: rates {rates}, differences {differences}, \
                 false positives {found}, rates without clustering {unclustered}"
            );
            println!("{line}");
            let wanted = 0.93..=if tasks < 20 { 1.0 } else { 0.97 };
            // The last shows that these worlds do need the clustering.
            let is_met = wanted.contains(&rates)
                && wanted.contains(&differences)
                && found <= 0.06
                && unclustered < 0.93;
            misses.extend((!is_met).then_some(line));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn the_detectable_difference_is_found_about_8_times_in_10() {
    let mut world = World(ChaCha8Rng::seed_from_u64(2));
    let mut misses = Vec::new();
    for (tasks, repeats) in [
        (1, 30),
        (3, 10),
        (6, 5),
        (6, 20),
        (7, 10),
        (8, 3),
        (8, 20),
        (10, 2),
        (12, 5),
        (40, 1),
        (30, 10),
    ] {
        let difference = PowerDesign { tasks, repeats }.detectable().unwrap();
        let spread = if tasks < 6 { 0.0 } else { 0.1 };
        let found = (0..DRAWS).filter(|_| {
            let [_, mut pairs] = world.study(tasks, |it| {
                let own = difference + spread * it.normal();
                (repeats, 0.5 - own / 2.0, 0.5 + own / 2.0)
            });
            if tasks < 6 {
                pairs.iter_mut().zip(0..).for_each(|(pair, own)| pair.cluster = own);
            }
            is_found(pairs)
        });
        let power = found.count() as f64 / f64::from(DRAWS);
        let line = format!("{tasks} tasks, {repeats} repeats: {difference:.2} is found in {power}");
        println!("{line}");
        misses.extend((!(0.75..=0.9).contains(&power)).then_some(line));
        assert_eq!(PowerDesign::repeats_for(tasks, difference), Some(repeats));
    }
    assert!(misses.is_empty(), "{misses:#?}");
    assert_eq!(PowerDesign { tasks: 1, repeats: 5 }.detectable(), None);
    assert_eq!(PowerDesign::repeats_for(6, 0.05), None);
}
