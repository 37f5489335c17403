//! Small random machines, and brute force.

use ilp::automata::{Automaton, Label};
use ilp::base::{Alphabet, Budget, Rng, Word};

/// Every word of at most `longest` symbols, by length and then by alphabet.
pub fn words_up_to(alphabet: &Alphabet, longest: usize) -> Vec<Word> {
    let mut words = vec![Word::default()];
    let mut next = 0;
    while let Some(word) = words.get(next).filter(|word| word.len() < longest).cloned() {
        words.extend(
            alphabet
                .iter()
                .map(|&symbol| word.iter().copied().chain([symbol]).collect::<Word>()),
        );
        next += 1;
    }
    words
}

/// Up to `most` states, not all reachable, with a fifth of the transitions missing.
pub fn partial<S: Label, O: Label>(
    rng: &mut Rng,
    alphabet: &Alphabet,
    most: usize,
    labels: &[S],
    outputs: &[O],
) -> Automaton<S, O> {
    let mut automaton = Automaton::new(alphabet.clone(), *rng.pick(labels).unwrap());
    for _ in 0..rng.below(most) {
        automaton
            .add_state(&Budget::default(), *rng.pick(labels).unwrap())
            .unwrap();
    }
    for state in automaton.states() {
        for column in 0..alphabet.len() {
            let cell = (
                rng.below(automaton.n_states()) as u32,
                *rng.pick(outputs).unwrap(),
            );
            automaton.set(state, column, (rng.below(5) > 0).then_some(cell));
        }
    }
    automaton
}
