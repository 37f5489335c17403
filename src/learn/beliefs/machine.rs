//! A DFA in which each label and each transition is a probability distribution.

use super::lanes;
use crate::automata::State;
use crate::learn::tree::{ACCEPT, Draft, Mark, UNMARKED};

/// Stands for every state that the machine lacks. Nothing is ever learned about it.
pub const UNKNOWN: usize = 0;
pub const START: usize = 1;

/// The targets of a transition that are followed one by one. The others share the rest evenly.
const N_LIKELIEST: usize = 2;
/// The share of its bits that a favourite keeps from one round to the next.
const FADING: f32 = 0.6;
/// The prior for an unknown target over any one known state.
const UNKNOWN_BITS: f32 = 1.0;
/// For a new state, which takes some rounds to learn where it leads.
const NEWBORN_BITS: f32 = 96.0;
/// Smaller odds, in bits, would slow the arithmetic down.
const LEAST_ODDS: f32 = -40.0;

/// A cell is a transition, numbered `column * n_states + state`.
pub struct SoftMachine {
    pub n_states: usize,
    /// For each cell and target, the bits that the nodes have sent.
    evidence: Vec<f32>,
    /// For each cell, a target that is assumed until the evidence takes over, and its bits.
    favourites: Vec<(usize, f32)>,
    /// For each cell and target.
    chances: Vec<f32>,
    outlines: Vec<Outline>,
    /// For each state.
    pub acceptance: Vec<f32>,
}

struct Outline {
    likeliest: [(u32, f32); N_LIKELIEST],
    rest: f32,
}

impl SoftMachine {
    /// A machine that believes `draft`, as far as the states in `kept` go. The first is the start.
    pub fn new(draft: &Draft, kept: &[State], base_rate: f32) -> SoftMachine {
        let n_states = kept.len() + START;
        let n_cells = n_states * draft.alphabet().len();
        let mut places = vec![UNKNOWN; draft.n_states()];
        (START..)
            .zip(kept)
            .for_each(|(place, &state)| places[state as usize] = place);
        let all_but_certain = (n_states as f32).log2() + 5.0;
        let mut favourites = vec![(UNKNOWN, 0.0); n_cells];
        for (place, &state) in (START..).zip(kept) {
            for (column, to, _) in draft.edges(state) {
                let target = places[to as usize];
                if target != UNKNOWN {
                    favourites[column * n_states + place] = (target, all_but_certain);
                }
            }
        }
        let rate = |&state: &State| match draft.label(state) {
            UNMARKED => base_rate,
            ACCEPT => 0.9,
            _ => 0.1,
        };
        SoftMachine {
            n_states,
            evidence: vec![0.0; n_cells * n_states],
            favourites,
            chances: Vec::new(),
            outlines: Vec::new(),
            acceptance: [base_rate]
                .into_iter()
                .chain(kept.iter().map(rate))
                .collect(),
        }
    }

    pub fn n_cells(&self) -> usize {
        self.favourites.len()
    }

    pub fn cell(&self, state: usize, column: usize) -> usize {
        column * self.n_states + state
    }

    pub fn chances(&self, cell: usize) -> &[f32] {
        &self.chances[cell * self.n_states..][..self.n_states]
    }

    pub fn likeliest(&self, cell: usize) -> usize {
        self.outlines[cell].likeliest[0].0 as usize
    }

    pub fn evidence(&mut self, cell: usize) -> &mut [f32] {
        &mut self.evidence[cell * self.n_states..][..self.n_states]
    }

    /// Turns the evidence into chances. With a `trust` below 1, weakly supported transitions melt.
    pub fn weigh(&mut self, trust: f32) {
        self.chances.clear();
        self.chances
            .extend(self.evidence.iter().map(|bits| bits * trust));
        self.outlines.clear();
        for (chances, (favourite, bits)) in self
            .chances
            .chunks_mut(self.n_states)
            .zip(&mut self.favourites)
        {
            chances[*favourite] += *bits;
            chances[UNKNOWN] += UNKNOWN_BITS;
            *bits *= FADING;
            let most = chances.iter().copied().fold(f32::MIN, f32::max);
            chances
                .iter_mut()
                .for_each(|chance| *chance = (*chance - most).max(LEAST_ODDS).exp2());
            let scale = lanes::sum(chances).recip();
            chances.iter_mut().for_each(|chance| *chance *= scale);
            self.outlines.push(Outline::of(chances));
        }
    }

    /// For each state, the expected value of `fit` after a step in `column`. `fit` must average 1.
    pub fn expect(&self, column: usize, fit: &[f32], expected: &mut [f32]) {
        for (expected, outline) in expected
            .iter_mut()
            .zip(&self.outlines[column * self.n_states..])
        {
            *expected = outline
                .likeliest
                .iter()
                .fold(outline.rest, |sum, &(target, chance)| {
                    sum + chance * fit[target as usize]
                });
        }
    }

    /// Multiplies the fit of each state by its chance of showing `mark`.
    pub fn observe(&self, mark: Mark, fit: &mut [f32]) {
        match mark {
            UNMARKED => {}
            ACCEPT => lanes::update(fit, &self.acceptance, |fit, rate| fit * rate),
            _ => lanes::update(fit, &self.acceptance, |fit, rate| fit * (1.0 - rate)),
        }
    }

    /// Goes over to other states, each a copy of its old one in `origins`. The last of them are new,
    /// and the old cells in `births` lead to them.
    pub fn renumber(&mut self, origins: &[usize], births: &[usize]) {
        let firsts = (0..self.n_cells()).step_by(self.n_states);
        let cells: Vec<usize> = firsts
            .flat_map(|first| origins.iter().map(move |origin| first + origin))
            .collect();
        for (state, &cell) in (origins.len() - births.len()..).zip(births) {
            // Past the old numbers, so that it is told from them below.
            self.favourites[cell] = (self.n_states + state, NEWBORN_BITS);
        }
        let renumbered = |(target, bits): (usize, f32)| {
            let new = target
                .checked_sub(self.n_states)
                .or_else(|| origins.iter().position(|&origin| origin == target));
            new.map_or((UNKNOWN, 0.0), |new| (new, bits))
        };
        self.favourites = cells
            .iter()
            .map(|&cell| renumbered(self.favourites[cell]))
            .collect();
        self.evidence = cells
            .iter()
            .flat_map(|cell| origins.iter().map(move |origin| (cell, origin)))
            .map(|(cell, origin)| self.evidence[cell * self.n_states + origin])
            .collect();
        self.acceptance = origins
            .iter()
            .map(|&origin| self.acceptance[origin])
            .collect();
        self.n_states = origins.len();
    }
}

impl Outline {
    fn of(chances: &[f32]) -> Outline {
        let mut likeliest = [(0, 0.0); N_LIKELIEST];
        for mut entry in (0..).zip(chances.iter().copied()) {
            for held in &mut likeliest {
                if entry.1 > held.1 {
                    std::mem::swap(&mut entry, held);
                }
            }
        }
        let rest = 1.0 - likeliest.iter().map(|(_, chance)| chance).sum::<f32>();
        Outline {
            likeliest,
            rest: rest.max(0.0),
        }
    }
}
