//! The automata of the atoms. Most are simplest from place 0 upwards, so they are stated that way
//! and then reversed. A word's digit is 0 past its end, and otherwise 1 more than its column.

use std::collections::VecDeque;
use std::hash::Hash;

use dashu_int::ops::{Abs, BitTest, RemEuclid};
use dashu_int::{IBig, UBig};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::diagram::{LEAF, Link, Relation, Store};
use super::solver::{Solver, Sort};
use super::{Atom, Linear, Variable};
use crate::base::{Element, Limit, Stop, Word};

/// A complete table over an atom's letters, which are numbered by their bits. The start is 0.
struct Table {
    n_letters: usize,
    targets: Vec<u32>,
    accepting: Vec<bool>,
}

impl Solver {
    pub(super) fn atom(&self, atom: &Atom) -> Result<Relation, Stop> {
        let variables = &atom.variables();
        let is_counted = variables
            .iter()
            .any(|&variable| self.sort(variable) != Sort::Binary);
        let digit_of = |symbol| {
            self.alphabet
                .column(symbol)
                .map_or(usize::MAX, |column| column + 1)
        };
        let digits_of = |word: &Word| {
            word.iter()
                .map(|&symbol| digit_of(symbol))
                .collect::<Vec<_>>()
        };
        match atom {
            Atom::Sum { sum, is_exact, .. } if is_counted => {
                // The sum moves one way only, so past the constant it cannot come back.
                let reach = sum.constant.clone().abs() + 1u8;
                let step = |total: &IBig, digits: &[usize]| {
                    Some((total + weighed(sum, digits)).clamp(-reach.clone(), reach.clone()))
                };
                self.upwards(
                    variables,
                    IBig::ZERO,
                    |total| {
                        if *is_exact {
                            (total + &sum.constant).is_zero()
                        } else {
                            total + &sum.constant <= IBig::ZERO
                        }
                    },
                    step,
                )
            }
            Atom::Sum { sum, is_exact, .. } => {
                // What the higher places may still add up to.
                let step = |room: &IBig, digits: &[usize]| {
                    Some(room - weighed(sum, digits))
                        .filter(|left| !is_exact || !left.bit(0))
                        .map(|left| left >> 1)
                };
                self.upwards(
                    variables,
                    -&sum.constant,
                    |room| {
                        if *is_exact {
                            room.is_zero()
                        } else {
                            *room >= IBig::ZERO
                        }
                    },
                    step,
                )
            }
            Atom::Divides(modulus, sum) => {
                let reduced =
                    |total: IBig, modulus: &UBig| total.rem_euclid(IBig::from(modulus.clone()));
                let step = |(residue, modulus): &(UBig, UBig), digits: &[usize]| {
                    let residue = reduced(residue + weighed(sum, digits), modulus);
                    match (is_counted, modulus.bit(0), residue.bit(0)) {
                        (true, ..) => Some((residue, modulus.clone())),
                        (_, true, is_odd) => Some((
                            if is_odd { residue + modulus } else { residue } >> 1,
                            modulus.clone(),
                        )),
                        (_, false, is_odd) => (!is_odd).then(|| (residue >> 1, modulus >> 1)),
                    }
                };
                self.upwards(
                    variables,
                    (reduced(sum.constant.clone(), modulus), modulus.clone()),
                    |(residue, _)| residue.is_zero(),
                    step,
                )
            }
            Atom::Among(variable, elements) => {
                let mut spellings = Vec::with_capacity(elements.len());
                for element in elements.iter() {
                    spellings.push(match element {
                        Element::Word(word) => digits_of(word).into_iter().rev().collect(),
                        Element::Nat(nat) if self.sort(*variable) == Sort::Binary => (0..nat
                            .bit_len())
                            .rev()
                            .map(|place| usize::from(nat.bit(place)))
                            .collect(),
                        Element::Nat(nat) => {
                            let length = usize::try_from(nat).unwrap_or(usize::MAX);
                            self.budget.allow(Limit::States, length)?;
                            vec![1; length]
                        }
                    });
                }
                spellings.sort_unstable();
                // The run of spellings that begin with what has been read, and its length.
                let step = |&(start, end, depth): &(usize, usize, usize), digits: &[usize]| {
                    let until = |digit: usize| {
                        start
                            + spellings[start..end]
                                .partition_point(|spelling| spelling.get(depth) < Some(&digit))
                    };
                    if depth == 0 && digits[0] == 0 {
                        Some((start, end, 0))
                    } else {
                        Some((until(digits[0]), until(digits[0] + 1), depth + 1))
                            .filter(|run| run.0 < run.1)
                    }
                };
                self.downwards(
                    variables,
                    (0, spellings.len(), 0),
                    |&(start, _, depth)| spellings[start].len() == depth,
                    step,
                )
            }
            Atom::Accepted(variable, dfa) if variable.is_word => {
                let step = |&(state, has_ended): &(u32, bool), digits: &[usize]| match digits[0]
                    .checked_sub(1)
                {
                    None => Some((state, true)),
                    Some(column) => Some((
                        dfa.walk(
                            state,
                            self.alphabet.get(column..=column).filter(|_| !has_ended)?,
                        )?,
                        false,
                    )),
                };
                self.upwards(variables, (0, false), |&(state, _)| dfa.label(state), step)
            }
            Atom::Accepted(_, dfa) => {
                let step = |&(state, has_begun): &(u32, bool), digits: &[usize]| match digits[0] {
                    0 if !has_begun => Some((state, false)),
                    digit => Some((dfa.step(state, ['0', '1'][digit].into())?.0, true)),
                };
                self.downwards(variables, (0, false), |&(state, _)| dfa.label(state), step)
            }
            Atom::Prefix(..) => self.upwards(
                variables,
                (),
                |()| true,
                |(), digits| (digits[0] == 0 || digits[0] == digits[1]).then_some(()),
            ),
            Atom::Before(..) => {
                let step = |&(by_length, by_symbols): &(std::cmp::Ordering, std::cmp::Ordering),
                            digits: &[usize]| {
                    Some((
                        by_length.then((digits[0] != 0).cmp(&(digits[1] != 0))),
                        by_symbols.then(digits[0].cmp(&digits[1])),
                    ))
                };
                self.upwards(
                    variables,
                    (std::cmp::Ordering::Equal, std::cmp::Ordering::Equal),
                    |(by_length, by_symbols)| by_length.then(*by_symbols).is_lt(),
                    step,
                )
            }
            Atom::Wrapped(_, before, _, after) if after.is_empty() => {
                // The digits that the whole has yet to show.
                let step = |due: &VecDeque<usize>, digits: &[usize]| {
                    let mut due = due.clone();
                    due.push_back(digits[1]);
                    (due.pop_front() == Some(digits[0]) && digits[1] <= self.alphabet.len())
                        .then_some(due)
                };
                self.upwards(
                    variables,
                    digits_of(before).into(),
                    |due| due.iter().all(|&digit| digit == 0),
                    step,
                )
            }
            Atom::Wrapped(_, _, _, after) => {
                let after = digits_of(after);
                let step = |&n_shown: &usize, digits: &[usize]| match digits[1] {
                    0 => (digits[0] == after.get(n_shown).copied().unwrap_or(0))
                        .then_some((n_shown + 1).min(after.len())),
                    inner => (n_shown == 0 && inner == digits[0]).then_some(0),
                };
                self.upwards(variables, 0, |&n_shown| n_shown == after.len(), step)
            }
            Atom::Longer(..) => self.downwards(
                variables,
                false,
                |&is_longer| is_longer,
                |&is_longer, digits| {
                    (is_longer || digits[1] == 0).then_some(is_longer || digits[0] != 0)
                },
            ),
        }
    }

    /// That the digits of a unary natural or of a word spell one: no gap, and no digit too large.
    pub(super) fn well_formed(&self, variable: Variable) -> Result<Relation, Stop> {
        let greatest = match self.sort(variable) {
            Sort::Binary => return Ok(Relation::constant(true)),
            Sort::Unary => 1,
            Sort::Word => self.alphabet.len(),
        };
        self.downwards(
            &[variable],
            false,
            |_| true,
            |&has_begun, digits| {
                (digits[0] <= greatest && (digits[0] != 0 || !has_begun)).then_some(digits[0] != 0)
            },
        )
    }

    /// The relation of an automaton that reads from the highest place down.
    fn downwards<K: Eq + Hash>(
        &self,
        variables: &[Variable],
        start: K,
        accepts: impl Fn(&K) -> bool,
        step: impl Fn(&K, &[usize]) -> Option<K>,
    ) -> Result<Relation, Stop> {
        let bits = self.bits(variables);
        self.relation(
            &bits,
            &self.tabulate(variables, &bits, start, accepts, step)?,
        )
    }

    /// The relation of an automaton that reads from place 0 up. A zero letter must not change its verdict.
    fn upwards<K: Eq + Hash>(
        &self,
        variables: &[Variable],
        start: K,
        accepts: impl Fn(&K) -> bool,
        step: impl Fn(&K, &[usize]) -> Option<K>,
    ) -> Result<Relation, Stop> {
        let bits = self.bits(variables);
        let forward = self.tabulate(variables, &bits, start, accepts, step)?;
        let (n_letters, n_states) = (forward.n_letters, forward.accepting.len());
        let mut sources = vec![Vec::new(); forward.targets.len()];
        for (cell, &target) in forward.targets.iter().enumerate() {
            sources[target as usize * n_letters + cell % n_letters].push((cell / n_letters) as u32);
        }
        // The states from which the places read so far lead to acceptance.
        let finals: Vec<u32> = (0..n_states as u32)
            .filter(|&state| forward.accepting[state as usize])
            .collect();
        let mut n_members = 0;
        let reversed = self.explore(
            n_letters,
            finals,
            |set| set.first() == Some(&0),
            |set, letter| {
                let mut earlier: Vec<u32> = set
                    .iter()
                    .flat_map(|&state| &sources[state as usize * n_letters + letter])
                    .copied()
                    .collect();
                earlier.sort_unstable();
                n_members += earlier.len();
                self.budget.allow(Limit::Cells, n_members).map(|()| earlier)
            },
        )?;
        self.relation(&bits, &reversed)
    }

    fn tabulate<K: Eq + Hash>(
        &self,
        variables: &[Variable],
        bits: &[u32],
        start: K,
        accepts: impl Fn(&K) -> bool,
        step: impl Fn(&K, &[usize]) -> Option<K>,
    ) -> Result<Table, Stop> {
        let n_letters = 1usize.checked_shl(bits.len() as u32).unwrap_or(usize::MAX);
        self.budget.allow(Limit::States, n_letters)?;
        let digit = |letter: usize, variable: Variable| {
            let places = self
                .bits_of(variable)
                .map(|bit| bits.len() - 1 - bits.partition_point(|&other| other < bit));
            places.fold(0, |digit, place| 2 * digit + (letter >> place & 1))
        };
        let letters: Vec<Vec<usize>> = (0..n_letters)
            .map(|letter| {
                variables
                    .iter()
                    .map(|&variable| digit(letter, variable))
                    .collect()
            })
            .collect();
        self.explore(
            n_letters,
            Some(start),
            |key| key.as_ref().is_some_and(&accepts),
            |key, letter| Ok(key.as_ref().and_then(|key| step(key, &letters[letter]))),
        )
    }

    fn explore<K: Eq + Hash>(
        &self,
        n_letters: usize,
        start: K,
        accepts: impl Fn(&K) -> bool,
        mut step: impl FnMut(&K, usize) -> Result<K, Stop>,
    ) -> Result<Table, Stop> {
        let mut keys = IndexSet::<K, FxBuildHasher>::from_iter([start]);
        let mut table = Table {
            n_letters,
            targets: Vec::new(),
            accepting: Vec::new(),
        };
        while table.accepting.len() < keys.len() {
            let state = table.accepting.len();
            table.accepting.push(accepts(&keys[state]));
            for letter in 0..n_letters {
                super::diagram::spend(&self.budget, 4 * table.targets.len() + 4)?;
                table
                    .targets
                    .push(keys.insert_full(step(&keys[state], letter)?).0 as u32);
            }
        }
        Ok(table)
    }

    fn relation(&self, bits: &[u32], table: &Table) -> Result<Relation, Stop> {
        fn diagram(store: &mut Store, bits: &[u32], targets: &[u32]) -> Link {
            let Some((&bit, later)) = bits.split_first() else {
                return LEAF | targets[0];
            };
            let (low, high) = targets.split_at(targets.len() / 2);
            let (low, high) = (diagram(store, later, low), diagram(store, later, high));
            store.node(bit, low, high)
        }
        let mut store = Store::default();
        let roots = table
            .targets
            .chunks(table.n_letters)
            .map(|row| diagram(&mut store, bits, row))
            .collect();
        Relation {
            nodes: store.nodes,
            roots,
            accepting: table.accepting.clone(),
        }
        .minimize(&self.budget)
    }
}

/// The coefficients of the variables whose digits are not 0, added up.
fn weighed(sum: &Linear, digits: &[usize]) -> IBig {
    sum.coefficients
        .values()
        .zip(digits)
        .filter(|&(_, &digit)| digit != 0)
        .map(|(factor, _)| factor)
        .sum()
}
