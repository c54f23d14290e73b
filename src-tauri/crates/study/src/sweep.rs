//! `--set KEY=A,B`: one run for each value.

use std::path::Path;

use crate::{InputError, StudyFile};

const MOST_COMBINATIONS: usize = 1000;

/// One value for each key.
pub(crate) struct Combination {
    pub assignments: Vec<String>,
    /// Each swept key, with its value here.
    pub swept: Vec<(String, String)>,
}

impl Combination {
    /// Such as `-steps-5-seed-2`.
    pub fn suffix(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let part = |(key, value): &(String, String)| {
            let value = value
                .trim_matches(['"', '\''])
                .replace(|it: char| !it.is_alphanumeric() && it != '.', "-");
            format!("-{}-{value}", key.rsplit('.').next().unwrap_or(key))
        };
        self.swept.iter().filter(|(key, _)| is_wanted(key)).map(part).collect()
    }
}

pub(crate) fn combinations(assignments: &[String]) -> Result<Vec<Combination>, InputError> {
    let mut all = vec![Combination { assignments: Vec::new(), swept: Vec::new() }];
    for assignment in assignments {
        let (key, list) = assignment.split_once('=').unwrap_or((assignment, ""));
        let values = values(list);
        if all.len() * values.len() > MOST_COMBINATIONS {
            let message = format!("a sweep has {MOST_COMBINATIONS} combinations at most");
            return Err(InputError::new(format!("--set {key}"), None, message));
        }
        let with = |earlier: &Combination, value: &str| {
            let (mut assignments, mut swept) = (earlier.assignments.clone(), earlier.swept.clone());
            assignments.push(if values.len() > 1 {
                format!("{key}={value}")
            } else {
                assignment.clone()
            });
            swept.extend((values.len() > 1).then(|| (key.trim().into(), value.into())));
            Combination { assignments, swept }
        };
        all = all
            .iter()
            .flat_map(|earlier| values.iter().map(|value| with(earlier, value)))
            .collect();
    }
    Ok(all)
}

/// A comma in brackets or quotes, or with a space after it, is part of its value.
fn values(list: &str) -> Vec<&str> {
    let (mut values, mut start, mut depth, mut quote) = (Vec::new(), 0, 0u32, None);
    for (at, letter) in list.char_indices() {
        match (quote, letter) {
            (Some(open), _) => quote = (open != letter).then_some(open),
            (None, '"' | '\'') if at == start || depth > 0 => quote = Some(letter),
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') => depth = depth.saturating_sub(1),
            (None, ',')
                if depth == 0 && list[at + 1..].starts_with(|it: char| !it.is_whitespace()) =>
            {
                values.push(&list[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    values.push(&list[start..]);
    values
}

impl StudyFile {
    /// A study for each combination of the overrides' comma lists, named after its values.
    pub fn open_sweep(path: &Path, overrides: &[String]) -> Result<Vec<Self>, InputError> {
        let open = |combination: Combination| {
            let mut file = Self::open(path, &combination.assignments)?;
            file.study.name += &combination.suffix(|key| key != "name");
            Ok(file)
        };
        combinations(overrides)?.into_iter().map(open).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_bare_commas_sweep() {
        let cases: [(&str, &[&str]); 5] = [
            ("5,10", &["5", "10"]),
            ("Buy tea, then pay", &["Buy tea, then pay"]),
            ("[aria],[aria,html]", &["[aria]", "[aria,html]"]),
            ("'1,000',it's", &["'1,000'", "it's"]),
            ("f(a,b),", &["f(a,b),"]),
        ];
        for (list, values) in cases {
            assert_eq!(super::values(list), values);
        }
    }
}
