//! A characteristic sample: from every consistent sample that holds it, RPNI learns the target.

use std::collections::BTreeSet;

use crate::automata::{Automaton, Label, Machine, spell};
use crate::base::{Budget, Failure, Limit, Word};
use crate::sample::{Example, Observation};

pub fn characteristic_sample(budget: &Budget, target: &Machine) -> Result<Vec<Example>, Failure> {
    Ok(match target {
        Machine::Dfa(dfa) => {
            let inputs = telling_inputs(budget, &dfa.minimize(budget)?.complete(budget, dfa.alphabet())?, dfa.least_word().is_none())?;
            inputs.into_iter().map(|input| Example::new(input.clone(), Observation::Label(dfa.accepts(&input)))).collect()
        }
        Machine::Mealy(mealy) => {
            let inputs = telling_inputs(budget, &mealy.minimize(budget)?, false)?;
            inputs.into_iter().filter_map(|input| Some(Example::new(input.clone(), Observation::Output(mealy.translate(&input)?, None)))).collect()
        }
        Machine::Turing(_) => return Err("no procedure gives characteristic sets of Turing machines (Theorem 5.2); `characteristic_set` in `use turing` searches for one".into()),
    })
}

/// Each state's least word and each transition's, and after them what tells each from the least
/// word of every other state. In the empty language all states are one.
fn telling_inputs<S: Label, O: Label>(
    budget: &Budget,
    machine: &Automaton<S, O>,
    are_all_one: bool,
) -> Result<BTreeSet<Word>, Failure> {
    let steps = machine.access_steps();
    let least = (0..machine.n_states()).map(|state| budget.poll().map(|()| spell(&steps, state)));
    let least: Vec<Word> = least.collect::<Result<_, _>>()?;
    let mut arrivals: Vec<Vec<Word>> = least.iter().map(|word| vec![word.clone()]).collect();
    for edge in machine.transitions() {
        budget.poll()?;
        arrivals[edge.to as usize].push(
            [&least[edge.from as usize][..], &[edge.symbol]]
                .concat()
                .into(),
        );
    }
    let mut inputs = BTreeSet::new();
    for word in arrivals.iter().flatten() {
        budget.poll()?;
        inputs.insert(word.clone());
    }
    for (one, other) in machine
        .states()
        .flat_map(|one| (0..one).map(move |other| (one, other)))
        .filter(|_| !are_all_one)
    {
        let suffix = machine.apart(budget, one, other)?.ok_or("two of its states differ only in which transitions they lack, which no example shows; `complete` it first")?;
        inputs.extend(
            arrivals[one as usize]
                .iter()
                .chain(&arrivals[other as usize])
                .map(|prefix| Word::from([&prefix[..], &suffix].concat())),
        );
        budget.allow(Limit::Items, inputs.len())?;
    }
    Ok(inputs)
}
