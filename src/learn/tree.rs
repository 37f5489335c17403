//! The observation tree: a path from the root for each example, and nothing else.

use super::Learned;
use super::traces::{Seen, Trace, contradiction, traces};
use crate::automata::{Automaton, Dfa, Kind, Machine, Mealy, State, Turing};
use crate::base::{Alphabet, Budget, Failure, Limit, Stop, Symbol};
use crate::sample::Example;

/// What was observed at a node: its label in a DFA's tree, and otherwise 1 more than the column
/// of the output on the edge into it.
pub(super) type Mark = u32;

pub(super) const UNMARKED: Mark = 0;
pub(super) const ACCEPT: Mark = 1;
pub(super) const REJECT: Mark = 2;

/// Node 0 stands for "no node".
pub(super) const ROOT: u32 = 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The column of the symbol on the edge into it.
    pub column: u32,
    pub mark: Mark,
    pub first_child: u32,
    pub next_sibling: u32,
}

/// A machine before it is given a kind: a mark on each state and on each transition.
pub(super) type Draft = Automaton<Mark, Mark>;

/// The observation tree of a sample. It does not depend on the order of the examples.
pub struct Tree<'a> {
    sample: &'a [Example],
    pub(super) kind: Kind,
    pub(super) inputs: Alphabet,
    outputs: Alphabet,
    /// In depth-first order, so that a subtree is one run of memory.
    pub(super) nodes: Vec<Node>,
    /// How many nodes have each mark.
    pub(super) mark_counts: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// Fails if the examples contradict each other.
    pub fn new(budget: &Budget, sample: &'a [Example]) -> Result<Tree<'a>, Failure> {
        let (kind, traces) = traces(sample)?;
        let inputs: Alphabet = traces
            .iter()
            .flat_map(|trace| trace.input.iter().copied())
            .collect();
        let outputs: Alphabet = traces
            .iter()
            .flat_map(|trace| outputs_of(trace).iter().copied())
            .collect();
        let mut nodes = vec![Node::default(); 2];
        let mut path = vec![ROOT];
        let mut previous: Option<&Trace> = None;
        for (number, trace) in in_dictionary_order(&inputs, &traces).enumerate() {
            budget.poll_at(number)?;
            let shared =
                previous.map_or(0, |previous| common_length(&previous.input, &trace.input));
            if let Some(previous) = previous
                && let Some(length) = conflict(previous, trace, shared)
            {
                return Err(contradiction(sample, kind, [previous, trace], length));
            }
            let mut elder = path.get(shared + 1).copied();
            path.truncate(shared + 1);
            for (depth, &symbol) in trace.input.iter().enumerate().skip(shared) {
                let node = nodes.len() as u32;
                match elder.take() {
                    Some(elder) => nodes[elder as usize].next_sibling = node,
                    None => nodes[path[depth] as usize].first_child = node,
                }
                let output = outputs_of(trace)
                    .get(depth)
                    .and_then(|&output| outputs.column(output));
                let column = inputs.column(symbol).unwrap_or_default() as u32;
                nodes.push(Node {
                    column,
                    mark: output.map_or(UNMARKED, |column| column as Mark + 1),
                    ..Node::default()
                });
                path.push(node);
            }
            budget.allow(Limit::Cells, nodes.len())?;
            if let Seen::Label(label) = trace.seen {
                nodes[path[trace.input.len()] as usize].mark = if label { ACCEPT } else { REJECT };
            }
            previous = Some(trace);
        }
        let mut mark_counts = vec![0; (outputs.len() + 1).max(3)];
        nodes[1..]
            .iter()
            .for_each(|node| mark_counts[node.mark as usize] += 1);
        Ok(Tree {
            sample,
            kind,
            inputs,
            outputs,
            nodes,
            mark_counts,
        })
    }

    /// Like [`Tree::new`], but also refuses a sample that gives merging nothing to stop at.
    pub(super) fn for_merging(budget: &Budget, sample: &'a [Example]) -> Result<Tree<'a>, Failure> {
        let tree = Tree::new(budget, sample)?;
        if tree.kind == Kind::Dfa && tree.mark_counts[REJECT as usize] == 0 {
            return Err(match tree.mark_counts[ACCEPT as usize] {
                0 => "no example has a label".into(),
                _ => "there is no negative example, so merging would accept every word; learn from positive \
                    words with `testable(k: 2)` or `reversible(k: 1)`, or `in` a family".into(),
            });
        }
        Ok(tree)
    }

    pub fn n_nodes(&self) -> usize {
        self.nodes.len() - 1
    }

    pub(super) fn marks_edges(&self) -> bool {
        self.kind != Kind::Dfa
    }

    pub(super) fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let present = |node: u32| (node != 0).then_some(node);
        let first = present(self.nodes[node as usize].first_child);
        std::iter::successors(first, move |&child| {
            present(self.nodes[child as usize].next_sibling)
        })
    }

    /// For each node, how many of the positive words visit it, and how many end there. Repeats count.
    pub(super) fn positive_counts(&self) -> (Vec<u32>, Vec<u32>) {
        let mut ends = vec![0; self.nodes.len()];
        let positives = self
            .sample
            .iter()
            .filter(|example| example.label() == Some(true));
        for word in positives.filter_map(|example| example.input.as_word()) {
            let step = |node, &symbol| {
                let column = self.inputs.column(symbol)? as u32;
                self.children(node)
                    .find(|&child| self.nodes[child as usize].column == column)
            };
            ends[word.iter().try_fold(ROOT, step).unwrap_or_default() as usize] += 1;
        }
        let mut visits = ends.clone();
        for node in (ROOT..self.nodes.len() as u32).rev() {
            visits[node as usize] += self
                .children(node)
                .map(|child| visits[child as usize])
                .sum::<u32>();
        }
        (visits, ends)
    }

    /// The tree itself, numbered breadth first.
    pub(super) fn draft(&self, budget: &Budget) -> Result<Draft, Stop> {
        let node = |index: u32| self.nodes[index as usize];
        let label = |&index: &u32| {
            if self.marks_edges() {
                UNMARKED
            } else {
                node(index).mark
            }
        };
        let step = |&parent: &u32, column: usize| {
            let child = self
                .children(parent)
                .find(|&child| node(child).column as usize == column);
            Ok(child.map(|child| {
                (
                    child,
                    if self.marks_edges() {
                        node(child).mark
                    } else {
                        UNMARKED
                    },
                )
            }))
        };
        Ok(Draft::explore(budget, self.inputs.clone(), ROOT, label, step)?.0)
    }

    /// The tree as a DFA or a Mealy machine; trajectories give their transducer. In a DFA, the
    /// name of a state that no example labels ends in `?`.
    pub fn to_machine(&self, budget: &Budget) -> Result<Machine, Stop> {
        let draft = self.draft(budget)?;
        if self.marks_edges() {
            return Ok(self.mealy(&draft).into());
        }
        let name = |state: State| {
            format!(
                "q{state}{}",
                if draft.label(state) == UNMARKED {
                    "?"
                } else {
                    ""
                }
            )
        };
        Ok(self
            .machine(&draft)
            .with_names(draft.states().map(name).collect()))
    }

    fn mealy(&self, draft: &Draft) -> Mealy {
        draft.map(
            |_| (),
            |edge| {
                Some((
                    edge.to,
                    *self.outputs.get((edge.output as usize).checked_sub(1)?)?,
                ))
            },
        )
    }

    pub(super) fn machine(&self, draft: &Draft) -> Machine {
        if self.kind == Kind::Dfa {
            let dfa: Dfa = draft.map(|mark| mark == ACCEPT, |edge| Some((edge.to, ())));
            return dfa.into();
        }
        let mealy = self.mealy(draft);
        let turing = (self.kind == Kind::Turing)
            .then(|| Turing::from_transducer(&mealy).ok())
            .flatten();
        turing.map_or_else(|| mealy.into(), Machine::from)
    }

    /// The machine for `draft`, after replaying every example on it.
    pub(super) fn conclude(&self, budget: &Budget, draft: &Draft) -> Result<Learned, Failure> {
        Ok(Learned {
            looks_memorised: self.looks_memorised(draft),
            ..Learned::replayed(budget, self.machine(draft), self.sample)?
        })
    }

    /// The information in each mark, in bits.
    pub(super) fn surprises(&self) -> Vec<f64> {
        let total: usize = self.mark_counts[1..].iter().sum();
        let surprise = |(mark, &count): (usize, &usize)| {
            if mark == 0 || count == 0 {
                0.0
            } else {
                (total as f64 / count as f64).log2()
            }
        };
        self.mark_counts.iter().enumerate().map(surprise).collect()
    }

    /// The bits that it takes to write down what was observed at the nodes.
    pub(super) fn observed_bits(&self) -> f64 {
        self.surprises()
            .iter()
            .zip(&self.mark_counts)
            .map(|(bits, &count)| bits * count as f64)
            .sum()
    }

    /// The bits that it takes to write `draft` down, with no charge for how its states are named.
    pub(super) fn description_bits(&self, draft: &Draft) -> f64 {
        let surprises = self.surprises();
        let target_bits = (draft.n_states() as f64).log2();
        let transitions: f64 = draft
            .transitions()
            .map(|edge| target_bits + surprises[edge.output as usize])
            .sum();
        let labels: f64 = draft
            .states()
            .map(|state| surprises[draft.label(state) as usize])
            .sum();
        let naming: f64 = draft
            .states()
            .skip(1)
            .map(|state| f64::from(state + 1).log2())
            .sum();
        transitions + labels - naming
    }

    pub(super) fn looks_memorised(&self, draft: &Draft) -> bool {
        draft.n_states() > 2 && self.description_bits(draft) > self.observed_bits()
    }
}

fn outputs_of(trace: &Trace) -> &[Symbol] {
    match &trace.seen {
        Seen::Output(output) => output,
        Seen::Label(_) => &[],
    }
}

fn common_length(left: &[Symbol], right: &[Symbol]) -> usize {
    left.iter()
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count()
}

/// The length of the input on which two traces disagree, given that they share `shared` symbols.
fn conflict(left: &Trace, right: &Trace, shared: usize) -> Option<usize> {
    match (&left.seen, &right.seen) {
        (Seen::Label(one), Seen::Label(other)) => {
            (one != other && shared == left.input.len().max(right.input.len())).then_some(shared)
        }
        _ => Some(common_length(outputs_of(left), outputs_of(right)) + 1)
            .filter(|&length| length <= shared),
    }
}

/// Sorts on a number that packs the first symbols, and reads the words only to break ties.
fn in_dictionary_order<'a>(
    inputs: &Alphabet,
    traces: &'a [Trace],
) -> impl Iterator<Item = &'a Trace> {
    let width = (inputs.len() + 1).next_power_of_two().ilog2().max(1);
    let n_packed = (u64::BITS / width) as usize;
    let digits = |index: usize| {
        traces[index]
            .input
            .iter()
            .map(|&symbol| inputs.column(symbol).map_or(0, |column| column as u64 + 1))
    };
    let key = |index| {
        digits(index)
            .zip(1..=n_packed as u32)
            .map(|(digit, place)| digit << (u64::BITS - place * width))
            .sum::<u64>()
    };
    let mut order: Vec<(u64, usize)> = (0..traces.len()).map(|index| (key(index), index)).collect();
    order.sort_unstable();
    for tied in order.chunk_by_mut(|left, right| left.0 == right.0) {
        tied.sort_by(|left, right| {
            digits(left.1)
                .skip(n_packed)
                .cmp(digits(right.1).skip(n_packed))
        });
    }
    order.into_iter().map(|(_, index)| &traces[index])
}
