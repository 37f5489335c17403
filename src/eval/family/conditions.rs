//! Angluin's conditions: decided where ilp can, and otherwise derived from assumed facts by the
//! paper's implications.

use std::sync::Arc;

use super::Family;
use super::telltales::written;
use crate::base::text::{counted, joined};
use crate::eval::language::Language;
use crate::eval::{Claim, Interpreter, Outcome, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Condition {
    Learnable,
    ComputableTelltales,
    HasTelltales,
    FiniteThickness,
    DecidableInclusion,
    FindsDescriptive,
    Conservative,
    FinitelyIdentifiable,
}

use Condition::*;

/// Each condition's claim, and its name in the paper.
const NAMES: [(Condition, &str, &str); 8] = [
    (Learnable, "learnable", "Condition 1"),
    (ComputableTelltales, "computable_telltales", "Condition 1′"),
    (HasTelltales, "has_telltales", "Condition 2"),
    (FiniteThickness, "finite_thickness", "Condition 3"),
    (DecidableInclusion, "decidable_inclusion", "Condition 4"),
    (FindsDescriptive, "finds_descriptive", "Condition 5"),
    (Conservative, "conservatively_learnable", "Section 7"),
    (
        FinitelyIdentifiable,
        "finitely_identifiable",
        "Mukouchi 1992",
    ),
];

/// Premises, conclusion and source. Each is also used backwards: if the conclusion fails and all
/// premises but one hold, that one fails.
const RULES: [(&[Condition], Condition, &str); 7] = [
    (&[Learnable], HasTelltales, "Angluin 1980, Corollary 1"),
    (&[FiniteThickness], Learnable, "Angluin 1980, Corollary 2"),
    (&[ComputableTelltales], Learnable, "Angluin 1980, Theorem 1"),
    (
        &[HasTelltales, DecidableInclusion],
        Learnable,
        "Angluin 1980, Corollary 3",
    ),
    (
        &[FiniteThickness, FindsDescriptive],
        Conservative,
        "Angluin 1980, Theorem 5",
    ),
    (&[Conservative], Learnable, "its definition"),
    (&[FinitelyIdentifiable], Conservative, "its definition"),
];

/// The languages whose tell-tales a verdict shows.
pub(super) const N_SHOWN: usize = 3;

/// What is known of each condition.
type Knowledge = [Option<Claim>; NAMES.len()];

impl Condition {
    pub fn all() -> impl Iterator<Item = Condition> {
        NAMES.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn in_paper(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// Whether a family that meets it passes it on to each family whose union it is.
    fn is_hereditary(self) -> bool {
        self != FindsDescriptive
    }
}

/// A claim that rests on others, which are shown beneath it with their own reasons.
fn resting_on(truth: bool, reason: String, supports: &[(String, &Claim)]) -> Claim {
    let support = |(name, claim): &(String, &Claim)| {
        let heading = format!(
            "{}{name}",
            if claim.truth() == Some(true) {
                ""
            } else {
                "not "
            }
        );
        let reasons = claim.reasons.iter().flat_map(|reason| reason.lines());
        joined(
            [heading]
                .into_iter()
                .chain(reasons.map(|line| format!("  {line}"))),
            "\n",
        )
    };
    let witness = supports
        .iter()
        .map(|(_, claim)| claim.witness.clone())
        .find(|witness| !witness.is_none())
        .into();
    Claim {
        reasons: [reason]
            .into_iter()
            .chain(supports.iter().map(support))
            .collect(),
        witness,
        ..truth.into()
    }
}

impl Family {
    pub fn meets(self: &Arc<Self>, cx: &mut Interpreter, condition: Condition) -> Outcome<Claim> {
        let tried = match self.decide(cx, condition)? {
            claim if claim.truth().is_some() => return Ok(claim),
            open => open.reasons,
        };
        let derived = self.knowledge(cx)?[condition as usize].take();
        Ok(derived.unwrap_or_else(|| {
            Claim {
                reasons: tried,
                ..Claim::unknown("")
            }
            .because("it follows from no assumption; `assume` records what is proved elsewhere")
        }))
    }

    /// What ilp can settle by itself.
    fn decide(self: &Arc<Self>, cx: &mut Interpreter, condition: Condition) -> Outcome<Claim> {
        if condition == DecidableInclusion && self.catalogue.decides_inclusion() {
            return Ok(Claim::holds("ilp decides inclusion between its languages"));
        }
        let by_automata = match self.decidable(cx)? {
            Ok(decidable) => Claim::attempted(decidable.decide(cx, self, condition))?,
            Err(obstacle) => Claim::unknown(obstacle),
        };
        if by_automata.truth().is_some() || !self.catalogue.is_finite(cx)? {
            Ok(by_automata)
        } else {
            Claim::attempted(self.decide_finite(cx, condition))
        }
    }

    fn decide_finite(&self, cx: &mut Interpreter, condition: Condition) -> Outcome<Claim> {
        let members = self.all(cx)?.unwrap_or_default();
        let size = counted(members.len(), "language");
        if condition == FiniteThickness {
            return Ok(Claim::holds(format!("it has only {size}")));
        }
        for member in &members {
            if let Err(obstacle) = member.dfa(cx)? {
                return Ok(Claim::unknown(obstacle));
            }
        }
        let claim = Claim::holds(format!("decided: it has {size}, all regular"));
        for member in members.iter().filter(|_| condition == FinitelyIdentifiable) {
            if let Some(smaller) = self.smaller(cx, &[], member)? {
                return Ok(Claim::fails(
                    format!(
                        "decided: every sample of {} lies in {} too",
                        smaller.brief(),
                        member.brief()
                    ),
                    smaller,
                ));
            }
        }
        if matches!(condition, Learnable | ComputableTelltales | HasTelltales) {
            self.showing_telltales(cx, claim, &members)
        } else {
            Ok(claim)
        }
    }

    /// Adds the tell-tales of the first few of `members`, leaving out any that is too large to find.
    pub(super) fn showing_telltales(
        &self,
        cx: &mut Interpreter,
        mut claim: Claim,
        members: &[Arc<Language>],
    ) -> Outcome<Claim> {
        for member in members.iter().take(N_SHOWN) {
            let brief = cx.budget.capped(crate::base::Limit::Search, 30_000);
            let full = std::mem::replace(&mut cx.budget, brief);
            let found = self.telltale(cx, member);
            cx.budget = full;
            match found {
                Ok(Some(telltale)) => {
                    claim = claim.because(format!(
                        "{} has the tell-tale {}",
                        member.brief(),
                        written(&telltale)
                    ))
                }
                Ok(None) => {
                    return Err(format!(
                        "a fault in ilp: {} has no tell-tale after all",
                        member.brief()
                    )
                    .into());
                }
                Err(fault) => drop(fault.into_open_question()?),
            }
        }
        Ok(claim)
    }

    fn knowledge(self: &Arc<Self>, cx: &mut Interpreter) -> Outcome<Knowledge> {
        let mut known = Knowledge::default();
        let assumed = cx.assumed_of(&[Value::Family(self.clone())])?;
        let parts = self
            .catalogue
            .parts()
            .iter()
            .map(|part| Ok((part, cx.nested(|cx| part.knowledge(cx))?)))
            .collect::<Outcome<Vec<_>>>()?;
        for condition in Condition::all() {
            let of_parts = || {
                parts.iter().filter_map(|(part, known)| {
                    Some((
                        format!("{}({})", condition.name(), part.name),
                        known[condition as usize].as_ref()?,
                    ))
                })
            };
            let failing = of_parts()
                .find(|(_, claim)| claim.truth() == Some(false))
                .filter(|_| condition.is_hereditary());
            let holds_of_all = condition == FiniteThickness
                && !parts.is_empty()
                && of_parts().count() == parts.len();
            known[condition as usize] = match (self.decide(cx, condition)?, failing) {
                (decided, _) if decided.truth().is_some() => Some(decided),
                (_, Some(part)) => Some(resting_on(
                    false,
                    "it fails of a part of the union:".into(),
                    &[part],
                )),
                _ if holds_of_all => Some(resting_on(
                    true,
                    "it holds of each part of the union:".into(),
                    &of_parts().collect::<Vec<_>>(),
                )),
                _ => assumed
                    .iter()
                    .find(|(name, _)| *name == condition.name())
                    .map(|(_, claim)| claim.clone()),
            };
        }
        while let Some((condition, claim)) = self.consequence(&known) {
            known[condition as usize] = Some(claim);
        }
        Ok(known)
    }

    /// Something new that one rule gives.
    fn consequence(&self, known: &Knowledge) -> Option<(Condition, Claim)> {
        RULES.iter().find_map(|&(premises, conclusion, source)| {
            // The rule says that some premise fails or the conclusion holds.
            let literals = || {
                premises
                    .iter()
                    .map(|&premise| (premise, false))
                    .chain([(conclusion, true)])
            };
            let truth =
                |condition: Condition| known[condition as usize].as_ref().and_then(Claim::truth);
            let mut open =
                literals().filter(|&(condition, wanted)| truth(condition) != Some(!wanted));
            let (condition, wanted) = open
                .next()
                .filter(|&(condition, _)| truth(condition).is_none() && open.next().is_none())?;
            let supports = literals().filter_map(|(other, _)| {
                Some((
                    format!("{}({})", other.name(), self.name),
                    known[other as usize].as_ref()?,
                ))
            });
            Some((
                condition,
                resting_on(
                    wanted,
                    format!("by {source}, from:"),
                    &supports.collect::<Vec<_>>(),
                ),
            ))
        })
    }
}
