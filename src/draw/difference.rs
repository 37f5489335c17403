//! Two machines, with the places marked at which they part.

use indexmap::IndexMap;

use super::{Graph, MachineView, Mark};
use crate::automata::{Machine, Rule, State, Target};
use crate::base::{Budget, Failure, Limit, Stop, Symbol, Word};

/// Each pair of states that a word reaches, with the pair before it and the symbol between them.
type Pairs = IndexMap<[State; 2], Option<(usize, Symbol)>>;

/// Walks the two in step. No walk goes on past a difference, since all that follows would differ.
pub fn difference(budget: &Budget, machines: [&Machine; 2]) -> Result<Graph, Failure> {
    let [one, other] = machines;
    if one.kind() != other.kind() {
        return Err(format!("{} cannot be compared with {}", one.kind(), other.kind()).into());
    }
    let (live, alphabet) = (
        [live_states(budget, one)?, live_states(budget, other)?],
        one.alphabet().union(other.alphabet()),
    );
    let mut views = machines.map(MachineView::new);
    let (mut pairs, mut first, mut next) = (Pairs::from([([0, 0], None)]), None, 0);
    while let Some((&pair, _)) = pairs.get_index(next) {
        budget.count(Limit::States, next)?;
        if one.is_accepting(pair[0]) != other.is_accepting(pair[1]) {
            first.get_or_insert((next, None));
            for (view, state) in views.iter_mut().zip(pair) {
                view.mark_state(Target::State(state), Mark::Alert);
            }
        } else {
            for &symbol in alphabet.iter() {
                let rules = [0, 1].map(|side| machines[side].rule(pair[side], symbol));
                let leads_on = |side: usize, rule: &Rule| !matches!(rule.to, Target::State(to) if !live[side][to as usize]);
                match [0, 1].map(|side| rules[side].filter(|rule| leads_on(side, rule))) {
                    [None, None] => {}
                    [Some(left), Some(right)] if act_alike(left, right) => {
                        if let (Target::State(left), Target::State(right)) = (left.to, right.to) {
                            pairs.entry([left, right]).or_insert(Some((next, symbol)));
                        }
                    }
                    _ => {
                        first.get_or_insert((next, Some(symbol)));
                        for (view, rule) in views.iter_mut().zip(rules) {
                            rule.into_iter()
                                .for_each(|rule| view.mark_rule(rule, Mark::Alert));
                        }
                    }
                }
            }
        }
        next += 1;
    }
    let mut graph = Graph::default();
    // Graphviz stacks the later part on top.
    views[1].add_to(budget, &mut graph, "second")?;
    views[0].add_to(budget, &mut graph, "first")?;
    graph.add_caption(&match first {
        Some((pair, last)) => format!(
            "in orange: where they part, as on {}",
            word_to(&pairs, pair, last).abbreviated()
        ),
        None => "no difference".into(),
    });
    Ok(graph)
}

fn act_alike(one: Rule, other: Rule) -> bool {
    let halts = |rule: Rule| matches!(rule.to, Target::Halt(_));
    (one.write, one.movement, halts(one)) == (other.write, other.movement, halts(other))
}

fn word_to(pairs: &Pairs, pair: usize, last: Option<Symbol>) -> Word {
    let back = std::iter::successors(pairs[pair], |&(before, _)| pairs[before]);
    let symbols: Vec<Symbol> = last
        .into_iter()
        .chain(back.map(|(_, symbol)| symbol))
        .collect();
    symbols.into_iter().rev().collect()
}

/// For each state, whether entering it differs from having no transition. In a DFA, it does only
/// if something can still be accepted.
fn live_states(budget: &Budget, machine: &Machine) -> Result<Vec<bool>, Stop> {
    let Machine::Dfa(_) = machine else {
        return Ok(vec![true; machine.n_states()]);
    };
    let mut sources = vec![Vec::new(); machine.n_states()];
    for (number, rule) in machine.rules().enumerate() {
        budget.poll_at(number)?;
        if let Target::State(to) = rule.to {
            sources[to as usize].push(rule.from);
        }
    }
    let mut live = vec![false; machine.n_states()];
    let mut pending: Vec<State> = machine
        .states()
        .filter(|&state| machine.is_accepting(state))
        .collect();
    while let Some(state) = pending.pop() {
        live[state as usize] = true;
        pending.append(&mut sources[state as usize]);
    }
    Ok(live)
}
