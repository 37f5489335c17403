//! The learner for few examples: ever wider beams, each followed by runs that repair the best
//! machines so far.

use super::analogy;
use super::auto::smallest_greedy;
use super::merging::{Beam, Bounds, Evidence, Hints};
use super::tree::Draft;
use super::{Learned, Tree};
use crate::automata::Kind;
use crate::base::{Budget, Failure, Stop};
use crate::sample::Example;

/// The pairs of nodes that one unit of effort may fold.
const WORK_PER_EFFORT: u64 = 100_000_000;
/// A wider beam would not fit in memory.
const WIDEST: usize = 1 << 18;
/// Frequencies decide quickly or not at all.
const WIDEST_FOR_WALKS: usize = 16;
const WIDEST_FOR_REPAIRS: usize = 256;
const WIDEST_FOR_ANALOGY: usize = 256;
/// A machine is doubtful if it takes more than this share of the bits of the observations.
const DOUBTFUL_SHARE: f64 = 0.22;
/// The machines whose hints are pooled.
const N_KEPT: usize = 4;

/// When a search ends at the latest.
#[derive(Clone, Copy)]
pub enum Patience {
    Seconds(f64),
    /// A count of work, so that the result is the same on every run and with any number of threads.
    Effort(u64),
}

/// The smallest consistent machine that beams find. The first Ctrl-C ends the search, and not the run.
pub fn search(budget: &Budget, sample: &[Example], patience: Patience) -> Result<Learned, Failure> {
    let (within, effort) = match patience {
        Patience::Seconds(seconds) => (budget.within_seconds(seconds), u64::MAX),
        Patience::Effort(effort) => (budget.clone(), effort),
    };
    let tree = Tree::for_merging(budget, sample)?;
    let mut search = Search::new(&tree, smallest_greedy(budget, &tree)?, effort);
    if let Err(stop) = search.widen(&within, WIDEST)
        && (stop != Stop::Interrupted || !budget.absorb_interruption())
    {
        // Its own deadline and the limit on memory only end the search.
        budget.poll()?;
    }
    search.conclude(budget)
}

pub(super) struct Search<'a> {
    tree: &'a Tree<'a>,
    /// The best first.
    kept: Vec<Found>,
    expected_states: f64,
    work_left: u64,
}

struct Found {
    method: &'static str,
    draft: Draft,
    /// States, and then bits. Among memorised machines only the bits tell.
    size: (usize, u64),
    hints: std::cell::OnceCell<Hints>,
}

impl<'a> Search<'a> {
    pub fn new(tree: &'a Tree, (method, draft): (&'static str, Draft), effort: u64) -> Search<'a> {
        // A greedy pass that fails gives a few times the states that the examples could bear out.
        let expected_states = draft.n_states() as f64
            / if tree.looks_memorised(&draft) {
                3.5
            } else {
                1.5
            };
        let mut search = Search {
            tree,
            kept: Vec::new(),
            expected_states,
            work_left: effort.saturating_mul(WORK_PER_EFFORT),
        };
        search.keep(method, draft);
        search
    }

    pub fn conclude(&self, budget: &Budget) -> Result<Learned, Failure> {
        Ok(Learned {
            method: Some(self.kept[0].method),
            ..self.tree.conclude(budget, &self.kept[0].draft)?
        })
    }

    /// Even a part of a machine that is memorised costs accuracy.
    pub fn is_doubtful(&self) -> bool {
        self.kept[0].size.1 as f64 > DOUBTFUL_SHARE * self.tree.observed_bits()
    }

    /// Ends early once the machine explains its examples and wider beams have not bettered it.
    pub fn widen(&mut self, budget: &Budget, widest: usize) -> Result<(), Stop> {
        if self.tree.inputs.is_empty() {
            return Ok(());
        }
        let is_dfa = self.tree.kind == Kind::Dfa;
        let mut n_idle = 0;
        for width in std::iter::successors(Some(4), |width| Some(4 * width))
            .take_while(|&width| width <= widest)
        {
            let before = self.kept[0].size.0;
            if is_dfa && width <= WIDEST_FOR_WALKS {
                self.run(budget, Evidence::Walks, width, false)?;
            }
            if width <= WIDEST_FOR_ANALOGY {
                self.run(budget, Evidence::Analogy, width, false)?;
            }
            self.run(budget, Evidence::Marks, width, false)?;
            let mut n_vain = 0;
            while is_dfa && n_vain < 2 {
                n_vain =
                    if self.run(budget, Evidence::Marks, width.min(WIDEST_FOR_REPAIRS), true)? {
                        0
                    } else {
                        n_vain + 1
                    };
            }
            n_idle = if self.kept[0].size.0 == before
                && before != usize::MAX
                && width > WIDEST_FOR_WALKS
            {
                n_idle + 1
            } else {
                0
            };
            if n_idle >= if self.is_doubtful() { 4 } else { 2 } {
                break;
            }
        }
        Ok(())
    }

    /// Says whether it found a new best.
    fn run(
        &mut self,
        budget: &Budget,
        evidence: Evidence,
        width: usize,
        repairs: bool,
    ) -> Result<bool, Stop> {
        if self.work_left == 0 {
            return Ok(false);
        }
        let n_states = self.kept[0].draft.n_states();
        budget.show_progress(format!(
            "searching: {n_states} states so far, beam of {width}"
        ));
        let guides = self
            .kept
            .iter()
            .filter(|found| repairs && found.draft.n_states() <= 2 * n_states);
        let hints: Vec<&Hints> = guides
            .map(|found| {
                found
                    .hints
                    .get_or_init(|| Hints::new(self.tree, &found.draft))
            })
            .collect();
        // A machine that is no better may still give good hints, and one with few transitions may have more states.
        let bounds = Bounds {
            states: if evidence == Evidence::Walks {
                4 * n_states
            } else {
                n_states + n_states / 8
            },
            work: self.work_left,
        };
        let (draft, work) = if evidence == Evidence::Analogy {
            analogy::improve(budget, self.tree, width, n_states, self.work_left)?
        } else {
            Beam {
                evidence,
                width,
                expected_states: self.expected_states,
                hints: &hints,
                bounds,
            }
            .run(budget, self.tree)?
        };
        self.work_left = self.work_left.saturating_sub(work);
        let method = match evidence {
            Evidence::Marks => "a beam search",
            Evidence::Walks => "a beam search on how often the positive words take each transition",
            Evidence::Analogy => analogy::METHOD,
        };
        Ok(draft.is_some_and(|draft| self.keep(method, draft)))
    }

    /// Says whether it is the new best.
    pub fn keep(&mut self, method: &'static str, draft: Draft) -> bool {
        let n_states = if self.tree.looks_memorised(&draft) {
            usize::MAX
        } else {
            draft.n_states()
        };
        let size = (n_states, self.tree.description_bits(&draft) as u64);
        let Err(place) = self.kept.binary_search_by_key(&size, |found| found.size) else {
            return false;
        };
        self.kept.insert(
            place,
            Found {
                method,
                draft,
                size,
                hints: Default::default(),
            },
        );
        self.kept.truncate(N_KEPT);
        place == 0
    }
}
