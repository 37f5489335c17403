//! The learners that come with ilp.

use std::sync::Arc;

use crate::check::{Suits, Type};
use crate::eval::Value;
use crate::eval::learner::{AUTO, Learner, Task, passive};
use crate::eval::presentation::Presentation;
use crate::learn;

const RPNI: Suits = Suits::machines("rpni");
const EDSM: Suits = Suits::machines("edsm");

builtins! {
    /// The smallest consistent machine found within a fixed, reproducible amount of work. It is the
    /// learner for labelled words, Mealy traces and trajectories when none is named.
    /// > learn Even from [+"", -"a", +"aa", -"aaa"] with auto
    /// > check Even == regex("(aa)*")
    #[refine(|_| Ok(Type::Learner(Some(&AUTO))))]
    fn auto(_) -> Learner {
        Ok(passive(&AUTO, learn::auto))
    }

    /// State merging in canonical order (Oncina and García 1992): the blue state with the least
    /// word goes to the first red state that takes it.
    /// > learn Even from informant(regex("(aa)*")) with rpni for 5
    /// > check states(Even) == 2
    #[refine(|_| Ok(Type::Learner(Some(&RPNI))))]
    fn rpni(_) -> Learner {
        Ok(passive(&RPNI, learn::rpni))
    }

    /// Evidence-driven state merging (Lang, Pearlmutter and Price 1998): all blue states compete,
    /// and the merge that the most observations agree with is made.
    /// > learn Even from informant(regex("(aa)*")) with edsm for 5
    /// > check states(Even) == 2
    #[refine(|_| Ok(Type::Learner(Some(&EDSM))))]
    fn edsm(_) -> Learner {
        Ok(passive(&EDSM, learn::edsm))
    }

    /// A learner's guess after these examples, or `none`. Unlike `learn`, it reports nothing.
    /// > check guess(rpni, [+"", -"a", +"aa"]) == regex("(aa)*")
    fn guess(cx, learner: Arc<Learner>, examples: Arc<Presentation>) -> Value {
        let seen = examples.all(cx)?;
        Ok(learner.start(cx, &Task { kind: examples.shape.kind })?.guess(cx, &seen)?.value)
    }
}
