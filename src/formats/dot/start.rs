//! Which states of a drawing start.

use super::attributes::{Attributes, Key};
use super::drawing::Drawing;
use crate::automata::State;
use crate::base::text::quoted;
use crate::formats::{Advised, ReadError, Reader, named_few};

pub fn starts(reader: &mut Reader, drawing: &Drawing) -> Result<Vec<State>, ReadError> {
    if let Some(name) = &reader.options.start {
        let is_labelled = |&state: &State| drawing.label(state).is_some_and(|it| it == *name);
        let by_label = || match drawing.states().filter(is_labelled).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        };
        let named = drawing.states().find(|&state| drawing.name(state) == *name);
        return Ok(vec![named.or_else(by_label).ok_or_else(|| {
            let names = named_few(drawing.states().map(|state| drawing.name(state)));
            format!("no state is called {}; there are {names}", quoted(name))
        })?]);
    }
    if !drawing.entered.is_empty() {
        return Ok(drawing.entered.clone());
    }
    let root = drawing.graph.attributes().get(Key::Root);
    let is_root = |&state: &State| {
        drawing.attributes(state).is_true(Key::Root)
            || root.is_some_and(|it| it.raw == drawing.id(state))
    };
    let roots: Vec<State> = drawing.states().filter(is_root).collect();
    Ok(if roots.is_empty() {
        vec![singled_out(reader, drawing)]
    } else {
        roots
    })
}

/// The likeliest start where none is marked as such, with a note that names its rivals.
fn singled_out(reader: &mut Reader, drawing: &Drawing) -> State {
    let mut is_entered = vec![false; drawing.nodes.len()];
    let mut is_left = is_entered.clone();
    for arrow in drawing.arrows.iter().filter(|arrow| arrow.from != arrow.to) {
        (is_left[arrow.from as usize], is_entered[arrow.to as usize]) = (true, true);
    }
    let alone = |has_mark: &dyn Fn(Attributes) -> bool| {
        let mut marked = drawing
            .states()
            .filter(|&it| has_mark(drawing.attributes(it)));
        marked.next().filter(|_| marked.next().is_none())
    };
    // A state that leads nowhere is coloured for another reason.
    let leading = |state: Option<State>| state.filter(|&state| is_left[state as usize]);
    let has_own = |key| {
        let values = [0, 1, 2].map(|state| {
            drawing
                .attributes(state % drawing.nodes.len() as State)
                .raw(key)
        });
        let usual = if values[1] == values[2] {
            values[1]
        } else {
            values[0]
        };
        let usual = if drawing.nodes.len() < 3 { "" } else { usual };
        alone(&|node| node.raw(key) != usual)
    };
    let is_unnamed = || {
        drawing
            .states()
            .all(|it| drawing.label(it).is_some_and(|label| label.is_empty()))
    };
    let marked = [
        (
            alone(&|node| node.is(Key::Colour, &["red"])),
            "the red node",
        ),
        (
            leading(alone(&|node| node.has_style("bold"))),
            "the bold node",
        ),
        (
            leading(alone(&|node| node.has_style("filled"))),
            "the filled node",
        ),
        (
            leading(has_own(Key::Fill).or(has_own(Key::Colour))),
            "the node with a colour of its own",
        ),
        // So tools for labelled transition systems mark the start.
        (
            alone(&|node| node.is(Key::Rings, &["2"])).filter(|_| is_unnamed()),
            "the node with a ring",
        ),
    ];
    let marked = marked
        .into_iter()
        .filter_map(|(state, why)| Some((state?, why)));
    let sources = drawing
        .states()
        .filter(|&it| is_left[it as usize] && !is_entered[it as usize]);
    let sources = sources.map(|state| match state {
        0 => (state, "the first node"),
        _ => (state, "the first node that no edge enters"),
    });
    let mut candidates: Vec<(State, &str)> = marked.chain(sources.take(7)).collect();
    if candidates.is_empty() {
        let is_usual =
            |&state: &State| ["0", "q0", "s0", "start", "init"].contains(&drawing.id(state));
        let usual = drawing.states().filter(is_usual);
        candidates.extend(
            [0].into_iter()
                .chain(usual)
                .map(|state| (state, "the first node")),
        );
    }
    let (start, why) = candidates[0];
    let mut rivals: Vec<State> = candidates
        .iter()
        .map(|it| it.0)
        .filter(|&it| it != start)
        .collect();
    rivals.sort_unstable();
    rivals.dedup();
    if start != 0 || why != "the red node" || !rivals.is_empty() {
        let rivals = match named_few(rivals.iter().map(|&state| drawing.name(state))) {
            names if names.is_empty() => names,
            names => format!(", though {names} could be meant"),
        };
        reader.notes.push(format!(
            "no arrow marks the start, so {why}, {}, was taken{rivals}; {} names another",
            quoted(&drawing.name(start)),
            reader.advice("start", Advised::Unspecified)
        ));
    }
    let has_only_ring = alone(&|node| node.has_ring()) == Some(start);
    if has_only_ring && drawing.attributes(start).is(Key::Rings, &["2"]) {
        reader.notes.push(format!(
            "the second ring of {} was read as acceptance, though some tools draw one for the start or the current state",
            quoted(&drawing.name(start))
        ));
    }
    start
}
