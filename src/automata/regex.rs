//! Regular expressions in programmers' notation, compiled to minimal DFAs.

use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::{Dfa, Nfa, State};
use crate::base::{Alphabet, Budget, Stop, Symbol};

/// A parsed regular expression.
pub struct Regex(Hir);

impl Regex {
    /// The error says what is wrong and at which character.
    pub fn parse(text: &str) -> Result<Regex, String> {
        let located = |problem: &dyn std::fmt::Display, span: &ast::Span| {
            format!(
                "bad regular expression: {problem}, at character {}",
                span.start.column
            )
        };
        let mut tree = ast::parse::Parser::new()
            .parse(text)
            .map_err(|error| located(error.kind(), error.span()))?;
        make_classes_ascii(&mut tree);
        let hir = hir::translate::Translator::new()
            .translate(text, &tree)
            .map_err(|error| match error.kind() {
                hir::ErrorKind::UnicodeCaseUnavailable => {
                    located(&"flags that ignore case are not supported", error.span())
                }
                problem => located(problem, error.span()),
            })?;
        let hir = without_outer_anchors(hir);
        if !hir.properties().look_set().is_empty() {
            return Err(
                "bad regular expression: it always matches whole words, so `^` and `$` can only \
                stand at its ends, and `\\b` nowhere"
                    .into(),
            );
        }
        Ok(Regex(hir))
    }

    /// Whether it has a `.` or a negated class, which mean nothing without an alphabet.
    pub fn needs_alphabet(&self) -> bool {
        fn is_open(hir: &Hir) -> bool {
            match hir.kind() {
                HirKind::Class(hir::Class::Unicode(class)) => class
                    .ranges()
                    .last()
                    .is_some_and(|range| range.end() == char::MAX),
                kind => kind.subs().iter().any(is_open),
            }
        }
        is_open(&self.0)
    }

    /// Whether some repetition without a bound matches a non-empty word, so that the language is
    /// infinite if it is not empty.
    pub fn is_unbounded(&self) -> bool {
        self.0.properties().minimum_len().is_some() && self.0.properties().maximum_len().is_none()
    }

    /// Classes range over `alphabet` if there is one. A class that is open, such as `.`, then also
    /// matches its symbols of several characters.
    pub fn compile(&self, budget: &Budget, alphabet: Option<&Alphabet>) -> Result<Dfa, Stop> {
        let mut compiler = Compiler {
            budget,
            alphabet,
            nfa: Nfa::default(),
        };
        let start = compiler.nfa.add_state(budget)?;
        let end = compiler.append(start, &self.0)?;
        compiler.nfa.starts.push(start);
        compiler.nfa.accept(end);
        compiler
            .nfa
            .determinize(budget, alphabet.map_or(&[], |alphabet| alphabet))?
            .minimize(budget)
    }
}

/// `\d`, `\w` and `\s` would otherwise span Unicode.
fn make_classes_ascii(tree: &mut Ast) {
    fn ascii(class: &ast::ClassPerl) -> ast::ClassSetItem {
        let kind = match class.kind {
            ast::ClassPerlKind::Digit => ast::ClassAsciiKind::Digit,
            ast::ClassPerlKind::Space => ast::ClassAsciiKind::Space,
            ast::ClassPerlKind::Word => ast::ClassAsciiKind::Word,
        };
        ast::ClassSetItem::Ascii(ast::ClassAscii {
            span: class.span,
            kind,
            negated: class.negated,
        })
    }
    fn in_item(item: &mut ast::ClassSetItem) {
        match item {
            ast::ClassSetItem::Perl(class) => *item = ascii(class),
            ast::ClassSetItem::Bracketed(inner) => in_set(&mut inner.kind),
            ast::ClassSetItem::Union(union) => union.items.iter_mut().for_each(in_item),
            _ => {}
        }
    }
    fn in_set(set: &mut ast::ClassSet) {
        match set {
            ast::ClassSet::Item(item) => in_item(item),
            ast::ClassSet::BinaryOp(both) => [&mut both.lhs, &mut both.rhs]
                .into_iter()
                .for_each(|side| in_set(side)),
        }
    }
    match tree {
        Ast::ClassPerl(class) => {
            let kind = ast::ClassSet::Item(ascii(class));
            *tree = Ast::class_bracketed(ast::ClassBracketed {
                span: class.span,
                negated: false,
                kind,
            });
        }
        Ast::ClassBracketed(class) => in_set(&mut class.kind),
        Ast::Repetition(repetition) => make_classes_ascii(&mut repetition.ast),
        Ast::Group(group) => make_classes_ascii(&mut group.ast),
        Ast::Alternation(choice) => choice.asts.iter_mut().for_each(make_classes_ascii),
        Ast::Concat(sequence) => sequence.asts.iter_mut().for_each(make_classes_ascii),
        _ => {}
    }
}

fn without_outer_anchors(hir: Hir) -> Hir {
    match hir.kind() {
        HirKind::Alternation(choices) => {
            Hir::alternation(choices.iter().cloned().map(without_outer_anchors).collect())
        }
        HirKind::Concat(parts) => {
            let parts = parts
                .strip_prefix(&[Hir::look(Look::Start)])
                .unwrap_or(parts);
            Hir::concat(
                parts
                    .strip_suffix(&[Hir::look(Look::End)])
                    .unwrap_or(parts)
                    .to_vec(),
            )
        }
        _ => hir,
    }
}

struct Compiler<'a> {
    budget: &'a Budget,
    alphabet: Option<&'a Alphabet>,
    nfa: Nfa,
}

impl Compiler<'_> {
    /// Adds paths for `hir` from `from`, and gives the state where they end. No move is added
    /// that leads back into `from`.
    fn append(&mut self, from: State, hir: &Hir) -> Result<State, Stop> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Ok(from),
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
                .chars()
                .try_fold(from, |state, letter| self.one_of(state, [letter.into()])),
            HirKind::Class(hir::Class::Unicode(class)) => self.class(from, class),
            HirKind::Class(hir::Class::Bytes(class)) => self.class(
                from,
                &class
                    .to_unicode_class()
                    .unwrap_or_else(hir::ClassUnicode::empty),
            ),
            HirKind::Capture(group) => self.append(from, &group.sub),
            HirKind::Concat(parts) => parts
                .iter()
                .try_fold(from, |state, part| self.append(state, part)),
            HirKind::Alternation(choices) => {
                let end = self.nfa.add_state(self.budget)?;
                for choice in choices {
                    let last = self.append(from, choice)?;
                    self.nfa.connect(last, None, end);
                }
                Ok(end)
            }
            HirKind::Repetition(repetition) => self.repeat(from, repetition),
        }
    }

    fn repeat(&mut self, from: State, repetition: &hir::Repetition) -> Result<State, Stop> {
        let is_loop = repetition.max.is_none();
        let n_copies = repetition.max.unwrap_or(repetition.min.max(1));
        let end = self.nfa.add_state(self.budget)?;
        let mut state = from;
        for copy in 0..n_copies {
            if copy >= repetition.min {
                self.nfa.connect(state, None, end);
            }
            let entry = self.nfa.add_state(self.budget)?;
            self.nfa.connect(state, None, entry);
            state = self.append(entry, &repetition.sub)?;
            if is_loop && copy + 1 == n_copies {
                self.nfa.connect(state, None, entry);
            }
        }
        self.nfa.connect(state, None, end);
        Ok(end)
    }

    fn class(&mut self, from: State, class: &hir::ClassUnicode) -> Result<State, Stop> {
        let ranges = || {
            class
                .ranges()
                .iter()
                .map(|range| range.start()..=range.end())
        };
        let Some(alphabet) = self.alphabet else {
            return self.one_of(from, ranges().flatten().map(Symbol::from));
        };
        let matches = |symbol: &Symbol| {
            ranges().any(|range| range.contains(&symbol.as_char().unwrap_or(char::MAX)))
        };
        self.one_of(from, alphabet.iter().copied().filter(matches))
    }

    fn one_of(
        &mut self,
        from: State,
        symbols: impl IntoIterator<Item = Symbol>,
    ) -> Result<State, Stop> {
        let to = self.nfa.add_state(self.budget)?;
        symbols
            .into_iter()
            .for_each(|symbol| self.nfa.connect(from, Some(symbol), to));
        Ok(to)
    }
}
