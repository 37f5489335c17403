//! A graph without what only lays it out or points at a state: its states and their transitions.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::attributes::{Attributes, Key};
use super::graph::Graph;
use super::labels;
use super::syntax::Text;
use crate::automata::State;
use crate::base::text::{counted, quoted};
use crate::formats::diagram::{Arrow, has_usual_name};
use crate::formats::{ReadError, Reader, lines, named_few};

/// What an edge says.
#[derive(PartialEq, Eq, Hash)]
pub struct Caption {
    pub text: String,
    pub is_html: bool,
    /// The texts that ilp stored for a label that would not read back.
    pub exact: Option<Vec<String>>,
}

pub struct Drawing<'a> {
    pub graph: Graph<'a>,
    /// The node of each state, in order.
    pub nodes: Vec<u32>,
    /// Between states, and labelled by the numbers of `captions`.
    pub arrows: Vec<Arrow>,
    pub captions: IndexSet<Caption, FxBuildHasher>,
    /// The states that an arrow from nowhere enters, in order.
    pub entered: Vec<State>,
    /// The states that an arrow to nowhere leaves, in order.
    left: Vec<State>,
    /// Whether ilp saved it, so that a label is one symbol and a node's label is its name.
    pub is_own: bool,
    is_named_by_labels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    State(State),
    /// The tail of a start arrow.
    Entry,
    /// The head of an arrow that marks acceptance.
    Exit,
    Decoration,
}

/// What the edges at a node are like.
#[derive(Clone, Copy, Default)]
struct Contacts {
    is_entered: bool,
    is_left: bool,
    has_label: bool,
}

pub fn exact(attributes: Attributes, key: Key) -> Option<Vec<String>> {
    serde_json::from_str(&labels::unescaped(&attributes.get(key)?.raw, &[])).ok()
}

fn label_of<'a>(edge: Attributes<'a>) -> Option<&'a Text<'a>> {
    let mut labels = [Key::Label, Key::SideLabel]
        .into_iter()
        .flat_map(|key| edge.get(key));
    labels.find(|label| !label.raw.trim().is_empty())
}

impl<'a> Drawing<'a> {
    pub fn new(reader: &mut Reader, mut graph: Graph<'a>) -> Result<Drawing<'a>, ReadError> {
        note_what_graphviz_drops(reader, &graph);
        let mut arrows = visible_edges(reader, &mut graph)?;
        let roles = roles(reader, &graph, &arrows)?;
        let (mut entered, mut left, mut stray_label) = (Vec::new(), Vec::new(), None);
        arrows.retain(|arrow| {
            match (roles[arrow.from as usize], roles[arrow.to as usize]) {
                (Role::State(_), Role::State(_)) => return true,
                (_, Role::State(state)) => entered.push(state),
                (Role::State(state), _) => left.push(state),
                _ => {}
            }
            stray_label = stray_label.or(label_of(graph.lists.get(arrow.label)));
            false
        });
        if let Some(text) = stray_label.map(|label| labels::shown(label, &[]))
            && !is_word_for_start(text.trim())
        {
            let text = quoted(&text);
            reader.notes.push(format!(
                "the arrow labelled {text} comes from no state, so it only marks the start"
            ));
        }
        if !left.is_empty() {
            reader
                .notes
                .push("an arrow that leads to no state was taken to mark acceptance".into());
        }
        for states in [&mut entered, &mut left] {
            states.sort_unstable();
            states.dedup();
        }
        let captions = number_captions(reader, &graph, &mut arrows)?;
        for end in arrows.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]) {
            if let Role::State(state) = roles[*end as usize] {
                *end = state;
            }
        }
        let states = (0..).zip(roles).filter(|it| matches!(it.1, Role::State(_)));
        let is_own = graph.attributes().get(Key::Kind).is_some();
        let mut drawing = Drawing {
            nodes: states.map(|(node, _)| node).collect(),
            graph,
            arrows,
            captions,
            entered,
            left,
            is_own,
            is_named_by_labels: is_own,
        };
        drawing.is_named_by_labels = is_own && drawing.has_distinct_names(reader)?;
        Ok(drawing)
    }

    /// A file edited by hand may have lost that. A halting state may be called as a running one is.
    fn has_distinct_names(&self, reader: &Reader) -> Result<bool, ReadError> {
        let is_turing = self.graph.attributes().is(Key::Kind, &["turing"]);
        let mut seen = [FxHashSet::default(), FxHashSet::default()];
        for state in self.states() {
            reader.budget.poll_at(state as usize)?;
            let name = self.name(state);
            // These differ from each other, so only the rest need be stored.
            if !is_turing && has_usual_name(&name, state) {
                continue;
            }
            let is_usual_elsewhere = name.trim_prefix('q').parse().is_ok_and(|other: State| {
                !is_turing
                    && (other as usize) < self.nodes.len()
                    && self.name(other) == name
                    && other != state
            });
            if is_usual_elsewhere
                || !seen[usize::from(is_turing && self.accepts(state))].insert(name)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.nodes.len() as State
    }

    pub fn attributes(&self, state: State) -> Attributes<'_> {
        self.graph.node_attributes(self.nodes[state as usize])
    }

    pub fn id(&self, state: State) -> &str {
        self.graph.id(self.nodes[state as usize])
    }

    /// The text in a state's node, if it was given one.
    pub fn label(&self, state: State) -> Option<Cow<'_, str>> {
        let label = self.graph.node_label(self.nodes[state as usize])?;
        Some(labels::shown(
            &label,
            &[('N', self.id(state)), ('G', &self.graph.name)],
        ))
    }

    pub fn name(&self, state: State) -> Cow<'_, str> {
        let own_name = || {
            let exact = exact(self.attributes(state), Key::Exact).and_then(|mut it| it.pop());
            exact.map(Cow::Owned).or_else(|| self.label(state))
        };
        let own_name = self.is_named_by_labels.then(own_name).flatten();
        own_name.unwrap_or_else(|| self.id(state).into())
    }

    pub fn accepts(&self, state: State) -> bool {
        let attributes = self.attributes(state);
        attributes.has_ring()
            || attributes.is_true(Key::Final)
            || self.left.binary_search(&state).is_ok()
    }

    pub fn marks_acceptance(&self) -> bool {
        self.states().any(|state| self.accepts(state))
    }

    pub fn error_at_state(&self, reader: &Reader, state: State, message: &str) -> ReadError {
        let offset = self.graph.nodes[self.nodes[state as usize] as usize].offset;
        ReadError::at(lines::number_at(reader.text, offset as usize), message)
    }

    /// At the first edge that has this caption.
    pub fn error_at_caption(&self, reader: &Reader, caption: usize, message: &str) -> ReadError {
        let arrow = self.arrows.iter().find(|it| it.label as usize == caption);
        let offset = arrow.map_or(0, |arrow| arrow.offset as usize);
        ReadError::at(lines::number_at(reader.text, offset), message)
    }
}

fn is_word_for_start(text: &str) -> bool {
    let text = text.trim_matches(|it: char| it == '_' || it.is_ascii_digit());
    let words = ["start", "init", "initial", "begin", "entry"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn note_what_graphviz_drops(reader: &mut Reader, graph: &Graph) {
    let line = |offset: u32| lines::number_at(reader.text, offset as usize);
    let relabelled = graph.relabelled_at.map(line).map(|line| {
        format!("line {line} gives an edge a new label, and does not add one, since the graph is `strict` or the `key` is the same")
    });
    let idle = graph.idle_attributes_at.map(line).map(|line| {
        format!("the attributes after the subgraph on line {line} apply to nothing, as in Graphviz; write `node [...]` inside it")
    });
    let unknown = Some(named_few(graph.lists.unknown_names()))
        .filter(|names| !names.is_empty())
        .map(|names| {
            format!("attributes that neither Graphviz nor ilp knows were passed over: {names}")
        });
    let mut nodes = 0..graph.nodes.len() as u32;
    let beside = nodes
        .find(|&node| !graph.node_attributes(node).raw(Key::SideLabel).is_empty())
        .map(|node| {
            format!(
                "text beside a node, such as the `xlabel` of {}, was passed over",
                quoted(graph.id(node))
            )
        });
    reader
        .notes
        .extend([relabelled, idle, unknown, beside].into_iter().flatten());
}

/// The edges that are drawn, each in the direction of its arrowhead.
fn visible_edges(reader: &mut Reader, graph: &mut Graph) -> Result<Vec<Arrow>, ReadError> {
    let mut edges = std::mem::take(&mut graph.edges);
    let lists = || (0..graph.lists.count() as u32).map(|list| graph.lists.get(list));
    let is_odd = |list: Attributes| list.is_invisible() || !list.raw(Key::Direction).is_empty();
    if !lists().any(is_odd) {
        return Ok(edges);
    }
    let (mut returning, mut n_hidden_labels, mut n_headless) = (Vec::new(), 0, 0);
    edges.retain_mut(|edge| {
        let attributes = graph.lists.get(edge.label);
        if attributes.is_invisible() && !graph.id(edge.from).starts_with("__start") {
            n_hidden_labels += usize::from(label_of(attributes).is_some());
            return false;
        }
        let reversed = Arrow {
            from: edge.to,
            to: edge.from,
            ..*edge
        };
        match attributes.raw(Key::Direction) {
            "back" => *edge = reversed,
            "both" => returning.push(reversed),
            "none" => n_headless += 1,
            _ => {}
        }
        true
    });
    reader.budget.poll()?;
    let notes = [
        (
            n_hidden_labels,
            "with a label was left out for `style=invis`",
        ),
        (
            returning.len(),
            "with `dir=both` was read in both directions",
        ),
        (
            n_headless,
            "with `dir=none` was read in the direction of `->`",
        ),
    ];
    for (count, what) in notes.into_iter().filter(|note| note.0 > 0) {
        reader
            .notes
            .push(format!("each edge {what} ({})", counted(count, "edge")));
    }
    edges.append(&mut returning);
    Ok(edges)
}

fn roles(reader: &Reader, graph: &Graph, edges: &[Arrow]) -> Result<Vec<Role>, ReadError> {
    let is_labelled: Vec<bool> = (0..graph.lists.count() as u32)
        .map(|list| graph.lists.get(list))
        .map(|list| label_of(list).or(list.get(Key::Exact)).is_some())
        .collect();
    let mut contacts = vec![Contacts::default(); graph.nodes.len()];
    for (number, edge) in edges.iter().enumerate() {
        reader.budget.poll_at(number)?;
        let (from, to) = (edge.from as usize, edge.to as usize);
        (contacts[from].is_left, contacts[to].is_entered) = (true, true);
        contacts[from].has_label |= is_labelled[edge.label as usize];
        contacts[to].has_label |= is_labelled[edge.label as usize];
    }
    let nodes = || 0..graph.nodes.len() as u32;
    let is_blank = |node| {
        graph
            .node_label(node)
            .is_some_and(|it| it.raw.trim().is_empty())
    };
    let is_bare = |node| {
        let shapes = ["none", "plain", "plaintext", "note", "underline"];
        graph.node_attributes(node).is(Key::Shape, &shapes)
    };
    let is_speck = |node| {
        let attributes = graph.node_attributes(node);
        attributes.is_invisible()
            || attributes.is(Key::Shape, &["point"])
            || is_bare(node) && (is_blank(node) || is_word_for_start(graph.id(node)))
    };
    // Where states are drawn so too, the look says nothing.
    let is_inner =
        |&node: &u32| contacts[node as usize].is_entered && contacts[node as usize].is_left;
    let looks_count = !nodes().filter(is_inner).any(is_speck) && !nodes().all(is_speck);
    let by_looks = |node: u32| {
        let Contacts {
            is_entered,
            is_left,
            has_label,
        } = contacts[node as usize];
        match (is_entered, is_left) {
            (false, _) if graph.id(node).starts_with("__start") => Some(Role::Entry),
            (false, true) if looks_count && is_speck(node) => Some(Role::Entry),
            (true, false) if looks_count && is_speck(node) && !has_label => Some(Role::Exit),
            (false, false)
                if looks_count && (is_speck(node) || is_bare(node) && graph.nodes.len() > 1) =>
            {
                Some(Role::Decoration)
            }
            _ => None,
        }
    };
    // Otherwise a start arrow is known by having no label, as an empty move has none.
    let has_entry =
        nodes().any(|node| contacts[node as usize].is_left && by_looks(node) == Some(Role::Entry));
    let is_entry = |node: u32| {
        let contacts = contacts[node as usize];
        contacts.is_left
            && !(contacts.is_entered
                || contacts.has_label
                || graph.node_attributes(node).has_ring())
            && (!has_entry || is_blank(node))
    };
    let mut n_states = 0;
    let role = |node| {
        let mark = by_looks(node).or(is_entry(node).then_some(Role::Entry));
        mark.unwrap_or_else(|| {
            n_states += 1;
            Role::State(n_states - 1)
        })
    };
    let roles = nodes().map(role).collect();
    (n_states > 0).ok_or("the graph has no states")?;
    Ok(roles)
}

/// Gives each edge the number of its caption in place of that of its attributes.
fn number_captions(
    reader: &mut Reader,
    graph: &Graph,
    edges: &mut [Arrow],
) -> Result<IndexSet<Caption, FxBuildHasher>, ReadError> {
    let mut captions = IndexSet::default();
    let mut numbers = vec![None; graph.lists.count()];
    let mut notes = IndexSet::<&str>::new();
    for (position, edge) in edges.iter_mut().enumerate() {
        reader.budget.poll_at(position)?;
        let known = &mut numbers[edge.label as usize];
        if let Some(number) = *known {
            edge.label = number;
            continue;
        }
        let attributes = graph.lists.get(edge.label);
        if !attributes.raw(Key::SideLabel).is_empty() {
            notes.insert(match attributes.raw(Key::Label).trim() {
                "" => "an edge with no `label` was read by its `xlabel`, `headlabel`, `taillabel` or `texlbl`",
                _ => "an edge with a `label` was read by that alone, and not by its `xlabel`, `headlabel`, `taillabel` or `texlbl`",
            });
        }
        if !attributes.raw(Key::TailCluster).is_empty() {
            notes.insert("an edge with `ltail` was read as leaving its own node only, and not every state of the cluster");
        }
        let label = label_of(attributes).cloned().unwrap_or_default();
        let (tail, head) = (graph.id(edge.from), graph.id(edge.to));
        let both = format!("{tail}->{head}");
        let names = [('T', tail), ('H', head), ('E', &both), ('G', &graph.name)];
        let caption = Caption {
            text: labels::shown(&label, &names).trim().to_owned(),
            is_html: label.is_html,
            exact: exact(attributes, Key::Exact),
        };
        edge.label = captions.insert_full(caption).0 as u32;
        let names_its_ends = ["\\T", "\\H", "\\E"]
            .iter()
            .any(|it| label.raw.contains(it));
        *known = (!names_its_ends).then_some(edge.label);
    }
    reader.notes.extend(notes.into_iter().map(String::from));
    Ok(captions)
}
