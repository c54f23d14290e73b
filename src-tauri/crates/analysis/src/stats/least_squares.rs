//! Weighted least squares with fixed effects absorbed.

/// A term whose own variation is below this share of what it began with repeats others.
const COLLINEAR: f64 = 1e-10;
const MOST_SWEEPS: usize = 20_000;

pub(super) struct Solution {
    /// The terms that are not collinear with fixed effects or with earlier terms.
    pub kept: Vec<usize>,
    /// Each of the others, with how much of each kept term before it makes it up.
    pub aliases: Vec<(usize, Vec<f64>)>,
    /// Those that are kept, with the fixed effects taken out.
    pub columns: Vec<Vec<f64>>,
    pub coefficients: Vec<f64>,
    /// Of the weighted cross products of `columns`.
    pub inverse: Vec<Vec<f64>>,
    pub residuals: Vec<f64>,
}

/// Each of `fixed` numbers its groups from 0. None if they cannot be taken out.
pub(super) fn solve(
    outcome: &[f64],
    terms: &[Vec<f64>],
    fixed: &[Vec<u32>],
    weights: &[f64],
) -> Option<Solution> {
    let dot = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).zip(weights).map(|((a, b), w)| a * b * w).sum::<f64>()
    };
    let mut residuals = demeaned(outcome, fixed, weights)?;
    let (mut kept, mut columns, mut inverse) =
        (Vec::new(), Vec::<Vec<f64>>::new(), Vec::<Vec<f64>>::new());
    let mut aliases = Vec::new();
    for (at, term) in terms.iter().enumerate() {
        let column = demeaned(term, fixed, weights)?;
        let cross: Vec<f64> = columns.iter().map(|other| dot(other, &column)).collect();
        let mut explained = times(&inverse, &cross);
        let own =
            dot(&column, &column) - cross.iter().zip(&explained).map(|(a, b)| a * b).sum::<f64>();
        if own <= COLLINEAR * dot(term, term) {
            aliases.push((at, explained));
            continue;
        }
        // The inverse grows by a row and a column, through its Schur complement.
        explained.push(-1.0);
        inverse.push(Vec::new());
        for (row, left) in inverse.iter_mut().zip(&explained) {
            row.resize(explained.len(), 0.0);
            row.iter_mut().zip(&explained).for_each(|(it, right)| *it += left * right / own);
        }
        kept.push(at);
        columns.push(column);
    }
    let cross: Vec<f64> = columns.iter().map(|column| dot(column, &residuals)).collect();
    let coefficients = times(&inverse, &cross);
    for (column, coefficient) in columns.iter().zip(&coefficients) {
        residuals.iter_mut().zip(column).for_each(|(it, value)| *it -= coefficient * value);
    }
    Some(Solution { kept, aliases, columns, coefficients, inverse, residuals })
}

pub(super) fn times(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}

pub(super) fn group_count(groups: &[u32]) -> usize {
    groups.iter().max().map_or(0, |last| *last as usize + 1)
}

/// Takes out each grouping's means in turn, until none is left.
fn demeaned(values: &[f64], fixed: &[Vec<u32>], weights: &[f64]) -> Option<Vec<f64>> {
    let mut values = values.to_vec();
    let tolerance = 1e-13 * values.iter().fold(0.0, |most: f64, it| most.max(it.abs()));
    for _ in 0..MOST_SWEEPS {
        let mut largest: f64 = 0.0;
        for groups in fixed {
            let mut sums = vec![(0.0, 0.0); group_count(groups)];
            for ((group, value), weight) in groups.iter().zip(&values).zip(weights) {
                let (sum, total) = &mut sums[*group as usize];
                (*sum, *total) = (*sum + weight * value, *total + weight);
            }
            let means: Vec<f64> = sums.iter().map(|(sum, total)| sum / total).collect();
            values.iter_mut().zip(groups).for_each(|(it, group)| *it -= means[*group as usize]);
            largest = means.iter().fold(largest, |most, it| most.max(it.abs()));
        }
        if fixed.len() < 2 || largest <= tolerance {
            return Some(values);
        }
    }
    None
}
