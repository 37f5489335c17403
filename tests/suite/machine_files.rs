//! Machines as other tools save them, and as other tools will read them.

use ilp::automata::{Builder, Machine};
use ilp::base::{Budget, Failure, Rng, Stop, Symbol};
use ilp::formats::{Content, Options, Reader, Writer};
use ilp::session::Status;

use crate::common::{Folder, repository};

fn fault(name: &str) -> String {
    std::fs::read_to_string(repository("tests/faults").join(name)).unwrap()
}

/// Loads `text` as `X` with these further arguments. The claim must hold, and the notes must have
/// `note` in them, or be none if that is empty.
#[track_caller]
fn holds(name: &str, text: &str, arguments: &str, claim: &str, note: &str) {
    let script = format!("let X = load({name:?}{arguments})\ncheck {claim}");
    let said = Folder::new().with(name, text).passes(&script);
    let is_right = match note {
        "" => !said.contains("note:"),
        _ => said.contains(note),
    };
    assert!(is_right, "{name}: {text}\n{said}");
}

#[track_caller]
fn is_refused(name: &str, text: &str, expected: &str) {
    let (status, said) = Folder::new()
        .with(name, text)
        .run(&format!("let X = load({name:?})"));
    assert!(
        status == Status::Error && said.contains(expected),
        "{text}\n{said}"
    );
}

/// A graph that starts in `p` and accepts in `q`.
fn acceptor(statements: &str) -> String {
    format!("digraph {{ __start0 -> p; q [shape=doublecircle]\n{statements} }}")
}

/// States 0 and 1, of which the last is final.
fn jflap(kind: &str, transitions: &[(usize, usize, &str)]) -> String {
    let transition = |(from, to, body): &(usize, usize, &str)| {
        format!("<transition><from>{from}</from><to>{to}</to>{body}</transition>\n")
    };
    format!(
        "<structure><type>{kind}</type><automaton>\n<state id=\"0\"><initial/></state><state id=\"1\"><final/></state>\n{}</automaton></structure>",
        transitions.iter().map(transition).collect::<String>()
    )
}

#[test]
fn each_tools_habits_are_understood() {
    for (name, claim, note) in [
        (
            "comma_edge.dot",
            r#"X == regex("x(x|y)*")"#,
            "several transitions",
        ),
        ("open_e_epsilon.dot", r#"X == regex("x")"#, "empty word"),
        ("ff_alergia.dot", r#"X == regex("a*")"#, "FlexFringe"),
        (
            "red_double_is_current.dot",
            r#"X(word("push", "pull", "kick", "pull"))"#,
            "second ring",
        ),
        (
            "root_start.dot",
            r#"X == regex("x") and states(X) == 2"#,
            "",
        ),
        ("filled_start.dot", r#"X == regex("01*")"#, "filled node"),
        ("labelled_start.dot", r#"X == regex("a(ba)*")"#, ""),
        (
            "lts_start_ring.dot",
            r#"X(word("ask", "tell"))"#,
            "with a ring",
        ),
        (
            "two_sources.dot",
            r#"X == regex("yx")"#,
            r#""left", was taken, though "right""#,
        ),
        ("moore_empty.dot", r#"X("aa") == "yy""#, "Moore"),
        ("moore_record.dot", r#"X("aa") == "10""#, "Moore"),
        ("moore_slash.dot", r#"X("aa") == "10""#, "Moore"),
        ("mealy_empty.dot", r#"X("ab") == "λx""#, "empty output"),
        ("mealy_bar_nodes.dot", r#"X("aa") == "xy""#, "passed over"),
        ("concat_node.dot", r#"X == regex("a")"#, ""),
        ("strict.dot", r#"X == regex("b")"#, "`strict`"),
        ("strict.txt", r#"X == regex("a")"#, "dot"),
        (
            "subgraph_attr.dot",
            r#"not X("") and not X("a")"#,
            "apply to nothing",
        ),
        ("subgraph_reopen.dot", r#"X == regex("a")"#, ""),
        (
            "entity.dot",
            r#"all(["α", "it's", "p", "a|b", "x\ny"], fn(s) = X(word(s)))"#,
            "not split",
        ),
        ("invis.dot", r#"X == regex("ab")"#, ""),
        (
            "only_strings.jff",
            r#"X == regex("xy(yx)*")"#,
            "letter by letter",
        ),
        (
            "mealy_strings.jff",
            r#"X("abc") == "011""#,
            "letter by letter",
        ),
        (
            "trailing_blank.jff",
            r#"X == regex("x y*")"#,
            "blank at one end",
        ),
        ("jflap8.jflap", r#"X == regex("x")"#, ""),
        ("expression.jff", r#"X == regex("x|y*")"#, ""),
        (
            "bang_blank.jff",
            r#"X("ab") == "ab" and steps(X, "ab") == 3"#,
            "",
        ),
        ("tilde_first.jff", r#"X("a") == "y""#, "takes the first"),
        ("box.jff", r#"X("aa") == "aa""#, ""),
        (
            "block_transition.jff",
            r#"X("ab") == "ab" and steps(X, "ab") == 1"#,
            "",
        ),
    ] {
        holds(name, &fault(name), "", claim, note);
    }
}

#[test]
fn other_models_are_refused_by_name() {
    for (name, model) in [
        ("mona_guards.dot", "Boolean guards"),
        ("buchi_guards.dot", "Büchi"),
        ("sevpa.dot", "pushdown"),
        ("smm_sure.dot", "probabilistic"),
    ] {
        is_refused(name, &fault(name), model);
    }
    for (statements, model) in [
        (
            r#"p -> p [label="!a"] p -> q [label="a"]"#,
            "Boolean guards",
        ),
        (r#"p -> q [label="a & ~b"]"#, "Boolean guards"),
        (r#"p -> q [label="a, Z / AZ"]"#, "pushdown"),
        (r#"p -> q [label="a:1.0"]"#, "probabilistic"),
        ("p -- q", "no direction"),
    ] {
        is_refused("m.dot", &acceptor(statements), model);
    }
    is_refused(
        "m.dot",
        r#"digraph FST { 0 -> 1 [label="a:b"] }"#,
        "OpenFST",
    );
    for label in ["!send", "R&D", "HTTP 1.0", "ACK(V,V,0)"] {
        let text = acceptor(&format!("p -> q [label={label:?}]"));
        holds("m.dot", &text, "", &format!("X(word({label:?}))"), "");
    }
}

#[test]
fn an_attribute_that_bears_on_the_meaning_is_used_or_named() {
    for (statements, language, note) in [
        ("q -> p [label=a dir=back]", "a", ""),
        ("p -> q -> q [label=\"A,B,S\"]", "[ABS]+", "several"),
        ("p -> q [label=a dir=both]", "a(aa)*", "dir=both"),
        ("p -> q [label=a dir=none]", "a", "dir=none"),
        ("p -> q [xlabel=a]", "a", "xlabel"),
        ("p -> q [label=a headlabel=b]", "a", "headlabel"),
        (
            "p -> q [label=a] p -> q [label=b style=invis]",
            "a",
            "invis",
        ),
        ("p -> q [label=a guard=\"x > 1\"]", "a", "\"guard\""),
        (
            "p -> q [label=a key=0] p -> q [label=b key=0]",
            "b",
            "`key`",
        ),
        ("p -> q [label=a] __start1 -> q", "a?", "2 start states"),
        (
            "p -> q [label=a] p -> out; out [shape=point]",
            "a?",
            "mark acceptance",
        ),
        ("p -> q [label=a] p [peripheries=3]", "a?", ""),
        ("p -> q [label=a] lost -> q", "a", "empty word"),
        (
            "edge [label=a] {p} -> {q r} -> {s [final=true]}",
            "aa?",
            "determinised",
        ),
        ("p -> q [label=a] } digraph { a -> b", "a", "2 graphs"),
    ] {
        let claim = format!("X == regex({language:?})");
        holds("m.dot", &acceptor(statements), "", &claim, note);
    }
}

#[test]
fn options_settle_what_a_dot_file_leaves_open() {
    let text = acceptor(r#"p -> q [label="ab|c, d"]"#);
    for (arguments, claim) in [
        (r#", labels: "symbols""#, r#"X(word("ab|c, d"))"#),
        (r#", labels: "strings""#, r#"X("ab|c, d")"#),
        (
            r#", labels: "lists""#,
            r#"X(word("ab")) and X("c") and X("d")"#,
        ),
        (r#", labels: "lists", start: "q""#, r#"X("")"#),
    ] {
        holds("m.dot", &text, arguments, claim, "");
    }
    let two = acceptor("p -> q [label=a]") + &acceptor("p -> q [label=b]");
    holds("m.dot", &two, ", index: 1", r#"X == regex("b")"#, "");
}

#[test]
fn lists_of_rules_on_one_edge() {
    for label in [r"a/x, b/y\nc/y", r"a / x\nb, c / y", "a/x | b/y | c/y"] {
        let text = format!("digraph {{ __start0 -> p -> p [label=\"{label}\"] }}");
        holds("m.dot", &text, "", r#"X("abc") == "xyy""#, "several");
    }
    let text = acceptor(r#"p -> p [label="0 → 1, R\n1 → R"] p -> q [label="□;□,S"]"#);
    holds("m.dot", &text, "", r#"X("010") == "111""#, "Turing");
}

#[test]
fn a_moore_machines_first_output_counts_and_is_saved() {
    let folder = Folder::new()
        .with("a.dot", fault("moore_a.dot"))
        .with("b.dot", fault("moore_b.dot"));
    let said = folder.passes(
        r#"let A = load("a.dot"); let B = load("b.dot")
        check A == A and A != B and minimize(A) != B and A == mealy { start s; s: t / on -> s }
        for path in ["c.dot", "c.jff"] { save A to path; check load(path) == A and load(path) != B }"#,
    );
    assert!(said.contains("without the first output"), "{said}");
}

#[test]
fn jflaps_wildcards_mean_what_they_do_there() {
    let rule = |read: &str, write: &str| {
        format!("<read>{read}</read><write>{write}</write><move>S</move>")
    };
    let machine = |rules: &[(&str, &str)]| {
        let bodies: Vec<String> = rules
            .iter()
            .map(|(read, write)| rule(read, write))
            .collect();
        jflap(
            "turing",
            &Vec::from_iter(bodies.iter().map(|body| (0, 1, body.as_str()))),
        )
    };
    let claim = r#"X("b") == "x" and X("a") == none"#;
    holds(
        "m.jff",
        &machine(&[("!a", "x")]),
        "",
        claim,
        "one more step",
    );
    let claim = r#"X("b") == "x" and X("a") == "y""#;
    holds("m.jff", &machine(&[("!a", "x"), ("a", "y")]), "", claim, "");
    holds(
        "m.jff",
        &machine(&[("a", "y"), ("~", "x")]),
        "",
        claim,
        "nondeterministic",
    );
    let overlapping = machine(&[("!a", "x"), ("b", "y")]);
    holds(
        "m.jff",
        &overlapping,
        "",
        r#"X("b") == "y""#,
        "takes the first",
    );
    is_refused(
        "m.jff",
        &machine(&[("!a", "x"), ("!b", "x")]),
        "nondeterministic",
    );
}

#[test]
fn nothing_in_a_jflap_file_is_passed_over_in_silence() {
    let text = jflap(
        "fa",
        &[(
            0,
            1,
            "<read>&#97;<!-- then --><![CDATA[<]]></read><pop>Z</pop>",
        )],
    );
    holds("m.jff", &text, "", r#"X == regex("a<")"#, "<pop>");
    let text = jflap("mealy", &[(0, 0, "<read>ab</read><transout>x</transout>")]);
    holds("m.jff", &text, "", r#"X("ab") == "λx""#, "letter by letter");
    holds(
        "m.jff",
        &text,
        r#", labels: "symbols""#,
        r#"X(word("ab")) == "x""#,
        "",
    );
    is_refused("m.jff", &text[..text.len() - 20], "not XML");
    is_refused("m.jff", &text.repeat(2), "after its root");
}

#[test]
fn saved_dot_has_names_and_says_who_cannot_read_it() {
    let folder = Folder::new();
    let save = |machine: &str| {
        folder.passes(&format!(
            "let M = {machine}\nsave M to \"m.dot\"\ncheck load(\"m.dot\") == M"
        ))
    };
    assert!(!save(r#"regex("a")"#).contains("note:"));
    assert!(
        folder
            .read("m.dot")
            .contains("\n    s0 -> s1 [label=\"a\"]\n")
    );
    for (machine, note) in [
        (
            r#"mealy { start s; s: "GET /a" / ok -> s }"#,
            "AALpy and LearnLib would",
        ),
        (
            r#"mealy { start s; s: a / "SYN/ACK" -> s }"#,
            ": LearnLib would",
        ),
        (r#"dfa { start s; s: "\"" -> s }"#, ": AALpy would"),
        (r#"dfa { start s; s: "007" -> s }"#, ": AALpy would"),
        (r#"dfa { start "a->b" }"#, "the state"),
    ] {
        let said = save(machine);
        assert!(said.contains(note), "{said}");
    }
}

#[test]
fn saved_jflap_runs_the_same_there_or_is_refused() {
    let folder = Folder::new();
    let save = |machine: &str| {
        folder.run(&format!("let M = {machine}\nsave M to \"m.jff\"\ncheck transitions(load(\"m.jff\")) == transitions(M)"))
    };
    for (machine, reads) in [
        (
            "turing { start s; s: * / R -> s; s: a / L -> s; s: _ / S -> halt }",
            &["", "a", "!□,a"][..],
        ),
        (
            r#"dfa { start s; s: "[" -> s; s: "!" -> s }"#,
            &["!", "[[-[]"],
        ),
    ] {
        let (status, said) = save(machine);
        assert!(status == Status::Success, "{said}");
        let text = folder.read("m.jff");
        let document = roxmltree::Document::parse(&text).unwrap();
        let elements = document
            .descendants()
            .filter(|node| node.has_tag_name("read"));
        assert_eq!(
            Vec::from_iter(elements.map(|node| node.text().unwrap_or(""))),
            reads
        );
    }
    for machine in [
        r#"turing { start s; s: "!" / R -> halt }"#,
        r#"turing { start s; s: a / "~" R -> halt }"#,
        "turing { start s; s: ab / R -> halt }",
        r#"dfa { start s; s: "a[0]" -> s }"#,
    ] {
        let (status, said) = save(machine);
        assert!(
            status == Status::Error && said.contains("use .dot"),
            "{said}"
        );
    }
}

fn loaded(budget: &Budget, text: &str, name: &str) -> Result<Content, Failure> {
    let mut reader = Reader {
        budget,
        text,
        options: &Options::default(),
        notes: Vec::new(),
    };
    reader.read(name.as_ref()).map_err(|error| error.failure)
}

#[test]
fn any_text_loads_back_or_is_refused_on_saving() {
    const PIECES: [&str; 24] = [
        "a", "q1", " ", "\0", "\u{fffe}", "\u{feff}", "\u{85}", "\n", "\r", "\\", "\"", "/", ",",
        "|", "ε", "&", "amp;", "<", "]]>", "N", " [", " -> ", "{", "}",
    ];
    let (mut rng, budget) = (Rng::new(1), Budget::default());
    let mut n_refused = 0;
    for _ in 0..300 {
        let mut text =
            || String::from_iter((0..=rng.below(3)).map(|_| PIECES[rng.below(PIECES.len())]));
        let (start, other) = (text(), text());
        let mut builder = Builder::<(), Symbol, ()>::new(&start);
        let to = builder.state(&other);
        let _ = builder.rule(0, Symbol::new(&text()), Symbol::new(&text()), to, ());
        let mealy = builder.finish(&budget).unwrap();
        let dfa = mealy.map(|()| true, |edge| Some((edge.to, ())));
        for machine in [Machine::from(mealy), dfa.into()] {
            for name in ["m.dot", "m.jff"] {
                let saved =
                    Writer::new(&budget).write(&Content::Machine(machine.clone()), name.as_ref());
                let Ok(saved) = saved else {
                    assert_eq!(name, "m.jff");
                    n_refused += 1;
                    continue;
                };
                let Ok(Content::Machine(again)) = loaded(&budget, &saved, name) else {
                    panic!("{saved}");
                };
                let has_names = machine
                    .states()
                    .all(|state| again.name(state) == machine.name(state));
                assert!(
                    again.is_identical(&machine) && has_names && !saved.contains('\0'),
                    "{saved}"
                );
            }
        }
    }
    assert!(n_refused < 400, "{n_refused}");
}

#[test]
fn a_tape_symbol_may_look_like_part_of_a_label() {
    for symbol in ["→", "->", ";", "□", "a R", "*", ","] {
        Folder::new().passes(&format!(
            "let M = turing {{ start s; s: a / {symbol:?} R -> s; s: {symbol:?} / b L -> halt }}
            save M to \"m.dot\"; check transitions(load(\"m.dot\")) == transitions(M)"
        ));
    }
}

#[test]
fn a_long_file_reads_the_same_wherever_it_is_cut() {
    // The parser takes 32 KiB at a time, so the padding moves that cut through each statement.
    let statements =
        "subgraph x { p } -> /* c */ {\"q\" + \"\"} [label=<a>]; p -> q [label=\"b\\\nc\"] // d\n";
    for shift in 0..statements.len() + 64 {
        let text = acceptor(&format!(
            "p;/*{}*/{statements}",
            " ".repeat((1 << 15) - shift)
        ));
        let Ok(Content::Machine(machine)) = loaded(&Budget::default(), &text, "m.dot") else {
            panic!("{shift}");
        };
        let rules: Vec<String> = machine
            .rules()
            .map(|rule| machine.rule_texts(rule).join(" "))
            .collect();
        assert_eq!(rules, ["p a q", "p bc q"], "{shift}");
    }
    let long = acceptor(&"p -> q [label=a]\n".repeat(3000));
    is_refused("m.dot", &long.replace(" }", "p -> [ }"), "line 3002");
}

#[test]
fn reading_and_writing_can_be_interrupted() {
    let (budget, interrupted) = (Budget::default(), Budget::default());
    interrupted.set_interrupted(true);
    let folder = Folder::new();
    for name in ["m.dot", "m.jff"] {
        folder.passes(&format!(
            "let M = random_dfa(1000)\nsave M to {name:?}\ncheck load({name:?}) == M"
        ));
        let text = folder.read(name);
        let content = loaded(&budget, &text, name).unwrap();
        let stopped = Some(Failure::Stopped(Stop::Interrupted));
        assert_eq!(loaded(&interrupted, &text, name).err(), stopped);
        assert_eq!(
            Writer::new(&interrupted)
                .write(&content, name.as_ref())
                .err(),
            stopped
        );
    }
}

#[test]
fn a_picture_is_well_formed_whatever_its_symbols() {
    let folder = Folder::new().with(
        "m.dot",
        acceptor("p -> q [label=\"\u{fffe}\u{ffff}\u{1}\"]"),
    );
    folder.passes("render load(\"m.dot\") to \"m.svg\"");
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let svg = folder.read("m.svg");
    roxmltree::Document::parse_with_options(&svg, options).unwrap();
    assert!(svg.contains("fffe"), "{svg}");
}

#[test]
fn a_label_that_may_stand_for_several_symbols_is_named() {
    let with = |label: &str| {
        acceptor(&format!(
            "p -> q [label=\"{label}\"]; q -> q [label=a]; q -> p [label=b]"
        ))
    };
    let reads = |label: &str| format!("word([{label:?}]) in X");
    for label in [
        "a-z", "[0-9]", "[a-zA-Z]", "{x,y}", "Σ", "else", "a+b", "a;b", "a b",
    ] {
        let note = "was read as one symbol";
        holds("m.dot", &with(label), "", &reads(label), note);
        holds(
            "m.dot",
            &with(label),
            r#", labels: "symbols""#,
            &reads(label),
            "",
        );
    }
    for label in ["SYN+ACK", "log-in", "a c", "+", "[x]"] {
        holds("m.dot", &with(label), "", &reads(label), "");
    }
    let latex = r#"p -> q [label="$\\varepsilon$"]"#;
    holds(
        "m.dot",
        &acceptor(latex),
        "",
        r#""" in X"#,
        "the empty word",
    );
    let chart = "subgraph cluster_0 { p; r } p -> r [label=a]; r -> q [label=b, ltail=cluster_0]";
    holds(
        "m.dot",
        &acceptor(chart),
        "",
        r#"X == regex("ab")"#,
        "`ltail`",
    );
}

#[test]
fn numbers_that_sum_to_one_in_each_state_are_probabilities() {
    let with = |one: &str, other: &str| {
        acceptor(&format!(
            "p -> q [label=\"{one}\"]; p -> p [label=\"{other}\"]"
        ))
    };
    for gap in [" ", ",", "\\n"] {
        let text = with(&format!("a{gap}0.3"), &format!("b{gap}0.7"));
        is_refused("m.dot", &text, "a probabilistic model");
    }
    let claim = r#"word(["set 0.5"]) in X"#;
    holds("m.dot", &with("set 0.5", "set 1.0"), "", claim, "");
}

#[test]
fn the_subset_construction_is_no_acceptance_condition() {
    let titled = |title: &str| acceptor(&format!("label=\"{title}\"; p -> q [label=a]"));
    holds(
        "m.dot",
        &titled("Rabin-Scott"),
        "",
        r#"X == regex("a")"#,
        "",
    );
    is_refused("m.dot", &titled("[Rabin 1]"), "infinite words");
}
