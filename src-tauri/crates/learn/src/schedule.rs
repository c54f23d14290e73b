//! Which iterations explore and which test, in SkillWeaver's syntax.

use std::fmt;
use std::str::FromStr;

use rand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Schedule {
    TestProbability(f64),
    Cycle { explore: u32, test: u32 },
}

impl Default for Schedule {
    fn default() -> Self {
        Self::TestProbability(0.5)
    }
}

impl Schedule {
    /// `iteration` counts from 0.
    pub fn is_test(self, iteration: u32, random: &mut impl Rng) -> bool {
        match self {
            Self::TestProbability(chance) => random.random::<f64>() < chance,
            Self::Cycle { explore, test } => {
                u64::from(iteration) % (u64::from(explore) + u64::from(test)) >= explore.into()
            }
        }
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let plain =
            written.to_lowercase().replace(char::is_whitespace, "").replace("test-p", "test_p");
        let parts: Option<Vec<_>> = plain.split(',').map(|part| part.split_once(':')).collect();
        let read = match parts.as_deref() {
            Some([("test_probability", chance)]) => {
                chance.parse().ok().filter(|it| (0.0..=1.0).contains(it)).map(Self::TestProbability)
            }
            Some(
                [("explore", explore), ("test", test)] | [("test", test), ("explore", explore)],
            ) => {
                let counts = explore.parse().ok().zip(test.parse().ok()).filter(|it| *it != (0, 0));
                counts.map(|(explore, test)| Self::Cycle { explore, test })
            }
            _ => None,
        };
        read.ok_or_else(|| {
            format!("`{written}` is no schedule: write test_probability:X, with X from 0 to 1, or explore:X,test:Y")
        })
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TestProbability(chance) => write!(out, "test_probability:{chance}"),
            Self::Cycle { explore, test } => write!(out, "explore:{explore},test:{test}"),
        }
    }
}

impl TryFrom<String> for Schedule {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.to_string()
    }
}

/// Draws a place, each with a chance in proportion to the exponential of its score.
pub(crate) fn draw_by_softmax(scores: &[f64], random: &mut impl Rng) -> Option<usize> {
    let highest = scores.iter().copied().reduce(f64::max)?;
    let weights = scores.iter().map(|score| (score - highest).exp());
    Some(random.sample(rand::distr::weighted::WeightedIndex::new(weights).ok()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn schedules_follow_the_originals_rules() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let cycle: Schedule = " Explore:2, test:1 ".parse().unwrap();
        assert_eq!(Vec::from_iter((0..6).filter(|it| cycle.is_test(*it, random))), [2, 5]);
        let chance: Schedule = "test_probability:0.25".parse().unwrap();
        let tests = (0..4000).filter(|it| chance.is_test(*it, random)).count();
        assert!((900..1100).contains(&tests), "{tests}");
        for wrong in [
            "",
            "test_probability:1.5",
            "test_probability:nan",
            "explore:0,test:0",
            "explore:2",
            "test:-1,explore:1",
        ] {
            assert!(wrong.parse::<Schedule>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_score_one_higher_is_drawn_e_times_as_often() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let seconds =
            (0..4000).filter(|_| draw_by_softmax(&[900.0, 901.0], random) == Some(1)).count();
        assert!((seconds as f64 / 4000.0 - 0.731).abs() < 0.03, "{seconds}");
        assert_eq!(draw_by_softmax(&[], random), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn what_reads_as_a_schedule_is_written_back_the_same(text in "(explore|test|test_probability):[0-9.]{1,11}(,(explore|test):[0-9]{1,11})?") {
            if let Ok(schedule) = text.parse::<Schedule>() {
                prop_assert_eq!(schedule.to_string().parse(), Ok(schedule));
                schedule.is_test(u32::MAX, &mut ChaCha8Rng::seed_from_u64(1));
            }
        }
    }
}
