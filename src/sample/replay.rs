//! Holding a machine, or a tape, against an example.

use std::collections::VecDeque;

use super::{Example, Observation};
use crate::automata::{Dfa, Ending, Machine, Mealy, Step, Turing};
use crate::base::text::counted;
use crate::base::{Budget, Stop, Symbol, Word};

/// How `machine` departs from `example`, or none if it reproduces it. A time bound is rough, so it
/// is not compared.
pub fn misfit(
    budget: &Budget,
    machine: &Machine,
    example: &Example,
) -> Result<Option<String>, Stop> {
    let Some(input) = example.input.as_word() else {
        return Ok(Some("a machine reads words, not naturals".into()));
    };
    Ok(match (machine, &example.observation) {
        (_, Observation::Unlabelled) => None,
        (Machine::Dfa(dfa), Observation::Member | Observation::Label(true)) => {
            rejection(dfa, input)
        }
        (Machine::Dfa(dfa), Observation::Label(false)) => {
            if dfa.accepts(input) {
                Some("it is accepted".into())
            } else {
                None
            }
        }
        (Machine::Mealy(mealy), Observation::Output(output, _)) => {
            wrong_output(mealy, input, output)
        }
        (Machine::Turing(turing), Observation::Output(output, _)) => {
            match turing.compute(budget, input)? {
                Some(given) if given == *output => None,
                Some(given) => Some(format!("the machine gives {}", given.abbreviated())),
                None => Some("the machine gives no output".into()),
            }
        }
        (Machine::Turing(turing), Observation::Steps(steps)) => {
            wrong_step(budget, turing, input, steps)?
        }
        _ => Some(format!(
            "{} cannot reproduce {}",
            machine.kind(),
            example.kind()
        )),
    })
}

fn at_event(position: usize, input: &[Symbol], problem: String) -> Option<String> {
    Some(format!(
        "at event {}, {:?} {problem}",
        position + 1,
        input[position]
    ))
}

fn rejection(dfa: &Dfa, input: &[Symbol]) -> Option<String> {
    if dfa.accepts(input) {
        return None;
    }
    let states: Vec<_> = std::iter::once(0)
        .chain(input.iter().scan(0, |state, &symbol| {
            *state = dfa.step(*state, symbol)?.0;
            Some(*state)
        }))
        .collect();
    // A sink hides the event to blame, which is the one that entered it.
    let is_sink = |&state: &u32| !dfa.label(state) && dfa.successors(state).all(|to| to == state);
    match states
        .iter()
        .skip(1)
        .position(is_sink)
        .unwrap_or(states.len() - 1)
    {
        position if position < input.len() => at_event(position, input, "is not allowed".into()),
        _ => Some("it ends in a state that does not accept".into()),
    }
}

fn wrong_output(mealy: &Mealy, input: &[Symbol], output: &[Symbol]) -> Option<String> {
    if input.len() != output.len() {
        return Some("its input and output differ in length".into());
    }
    let mut given = mealy.outputs(input.iter().copied());
    output
        .iter()
        .enumerate()
        .find_map(|(position, seen)| match given.next() {
            Some(given) if given == *seen => None,
            Some(given) => at_event(position, input, format!("gives {given:?}, not {seen:?}")),
            None => at_event(position, input, "has no transition".into()),
        })
}

fn wrong_step(
    budget: &Budget,
    turing: &Turing,
    input: &[Symbol],
    steps: &[Step],
) -> Result<Option<String>, Stop> {
    let (taken, ending) = turing.trajectory(budget, input, steps.len() as u64)?;
    let position = taken
        .iter()
        .zip(steps)
        .take_while(|(taken, seen)| taken == seen)
        .count();
    let reason = match (taken.get(position), ending) {
        (Some(step), _) => format!(
            "at step {}, the machine writes {:?} and moves {}",
            position + 1,
            step.write,
            step.movement
        ),
        (None, Some(Ending::Halted(_))) if position == steps.len() => return Ok(None),
        (None, Some(Ending::Halted(_))) => {
            format!("the machine halts after {}", counted(position, "step"))
        }
        (None, Some(Ending::Stuck)) => {
            format!("the machine is stuck after {}", counted(position, "step"))
        }
        (None, None) => format!(
            "the machine does not halt after {}",
            counted(position, "step")
        ),
    };
    Ok(Some(reason))
}

/// Plays `steps` on a tape that holds `input`, and gives the word that they leave, if they leave
/// one. The error says which step no tape could have produced.
pub fn replay_steps(input: &[Symbol], steps: &[Step]) -> Result<Option<Word>, String> {
    if steps.is_empty() {
        return Err("a trajectory has at least one step, the one that halts".into());
    }
    let mut tape: VecDeque<Symbol> = input.iter().copied().chain([Symbol::BLANK]).collect();
    let mut head = 0usize;
    for (number, step) in (1..).zip(steps) {
        if tape[head] != step.read {
            return Err(format!(
                "step {number} reads {:?}, but the tape holds {:?} there",
                step.read, tape[head]
            ));
        }
        tape[head] = step.write;
        match head.checked_add_signed(step.movement.offset()) {
            Some(next) => head = next,
            None => tape.push_front(Symbol::BLANK),
        }
        if head == tape.len() {
            tape.push_back(Symbol::BLANK);
        }
    }
    let mut runs = tape
        .make_contiguous()
        .split(|&symbol| symbol == Symbol::BLANK)
        .filter(|run| !run.is_empty());
    let output = runs.next().map_or_else(Word::default, Word::from);
    Ok(runs.next().is_none().then_some(output))
}
