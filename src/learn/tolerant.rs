//! Learning from examples of which a few are wrong, by random sample consensus (Fischler and Bolles
//! 1981): a small part of the sample is often free of them, and its machine shows them up.

use rayon::prelude::*;

use super::Learned;
use crate::base::{Budget, Failure, Rng, Stop};
use crate::sample::{Example, misfit};

/// A first part is free of wrong examples more than one time in three.
const N_TRIALS: u64 = 24;
const MOST_ROUNDS: usize = 24;
const MOST_REFUSALS: usize = 4;

/// The smallest machine that `method` was brought to find while giving up at most `most` examples.
pub fn tolerant(
    budget: &Budget,
    sample: &[Example],
    most: usize,
    method: impl Fn(&Budget, &[Example]) -> Result<Learned, Failure> + Sync,
) -> Result<Learned, Failure> {
    let whole = method(budget, sample);
    if most == 0 || matches!(whole, Err(Failure::Stopped(_))) {
        return whole;
    }
    let mut sorted: Vec<usize> = (0..sample.len()).collect();
    sorted.sort_by_key(|&position| (&sample[position].input, &sample[position].observation));
    // None where the part contradicts itself.
    let learn = |part: &[usize]| -> Result<Option<Learned>, Stop> {
        let part: Vec<Example> = part
            .iter()
            .map(|&position| sample[position].clone())
            .collect();
        let mut learned = match method(budget, &part) {
            Err(Failure::Stopped(stop)) => return Err(stop),
            Err(Failure::Invalid(_)) => return Ok(None),
            Ok(learned) => learned,
        };
        for &position in &sorted {
            learned
                .given_up
                .extend(misfit(budget, &learned.machine, &sample[position])?.map(|_| position));
        }
        Ok(Some(Learned {
            proved_minimal: false,
            ..learned
        }))
    };
    let to_beat = whole
        .as_ref()
        .map_or(usize::MAX, |learned| learned.machine.n_states());
    let trial = |seed: u64| {
        let mut rng = Rng::new(seed);
        let (mut part, mut candidates, mut n_states, mut n_refused) =
            (Vec::new(), sorted.clone(), usize::MAX, 0);
        for _ in 0..MOST_ROUNDS {
            rng.shuffle(&mut candidates);
            let added = &candidates[..candidates.len().div_ceil(most.saturating_add(1))];
            let grown = [&part, added].concat();
            // A wrong example costs states and explains only itself. So may a rare one, which is taken in the end.
            let is_suspect = |learned: &Learned| {
                learned.machine.n_states() > n_states
                    && learned.given_up.len() + added.len() >= candidates.len()
            };
            match learn(&grown)?.filter(|learned| learned.machine.n_states() < to_beat) {
                Some(learned) if n_refused >= MOST_REFUSALS || !is_suspect(&learned) => {
                    if learned.given_up.len() <= most {
                        return Ok(Some(learned));
                    }
                    (part, n_states, candidates, n_refused) =
                        (grown, learned.machine.n_states(), learned.given_up, 0);
                }
                _ => n_refused += 1,
            }
        }
        Ok(None)
    };
    let found = (0..N_TRIALS)
        .into_par_iter()
        .map(trial)
        .collect::<Result<Vec<_>, Stop>>()?;
    let size = |learned: &Learned| (learned.machine.n_states(), learned.given_up.len());
    let Some(best) = found
        .into_iter()
        .flatten()
        .filter(|learned| learned.machine.n_states() < to_beat)
        .min_by_key(size)
    else {
        return whole;
    };
    let kept: Vec<usize> = sorted
        .iter()
        .copied()
        .filter(|position| !best.given_up.contains(position))
        .collect();
    let mut best = learn(&kept)?
        .filter(|relearned| size(relearned) <= size(&best))
        .unwrap_or(best);
    best.given_up.sort_unstable();
    Ok(best)
}
