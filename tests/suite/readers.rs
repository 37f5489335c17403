//! Files as other tools write them and as people save them.

use ilp::session::Status;

use crate::common::{Folder, repository};

/// A claim about `X`, the value of each file in `tests/files`.
const FILES: [(&str, &str); 13] = [
    ("acceptor.adl", r#"X == regex("a+b*")"#),
    ("append.jff", r#"X("qr") == "qrx""#),
    ("beaver.txt", r#"steps(X, "") == 6"#),
    (
        "door.dot",
        r#"X(word("push", "pull")) == word("creak", "thud")"#,
    ),
    ("ends-in-b.jff", r#"X == regex("(a|b)*b")"#),
    ("erase.txt", r#"X("aabc") == "bc""#),
    (
        "examples.jsonl",
        r#"take(X, 9) == [+"ab", -word("SYN", "ACK")]"#,
    ),
    ("flip.yaml", r#"X("01a") == "101""#),
    (
        "labelled.dat",
        r#"take(X, 9) == [+"", -"a", +word("a", "12")]"#,
    ),
    (
        "log.csv",
        r#"map(X, fn(e) = e.input) == [word("open", "pay, by card", "ship"), word("open", "cancel")]"#,
    ),
    (
        "sample.adl",
        r#"take(X, 9) == [+"", -"a#", unlabelled("ab")]"#,
    ),
    (
        "traces.dat",
        r#"take(X, 9) == ["ab" -> "xy", "a" -> "x", "bb" -> "yz"]"#,
    ),
    (
        "words.txt",
        r#"map(X, fn(e) = e.input) == ["ab", "abab", "ba"]"#,
    ),
];

pub fn files() -> impl Iterator<Item = (&'static str, String)> {
    FILES.iter().map(|&(name, _)| {
        (
            name,
            std::fs::read_to_string(repository("tests/files").join(name)).unwrap(),
        )
    })
}

fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut saved: Vec<Vec<u8>> = [
        text,
        &text.replace('\n', "\r\n"),
        &text.replace('\n', "\r"),
        &text.replace('\n', " \n"),
        &format!("{text}\n \n"),
        text.trim_end(),
        &marked,
    ]
    .map(|text| text.into())
    .into();
    saved.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    saved.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    saved
}

#[test]
fn each_format_loads_however_it_was_saved() {
    for ((name, text), (_, claim)) in files().zip(FILES) {
        for bytes in as_people_save(&text) {
            Folder::new()
                .with(name, bytes)
                .passes(&format!("let X = load({name:?})\ncheck {claim}"));
        }
    }
}

#[test]
fn a_script_runs_however_it_was_saved() {
    for bytes in as_people_save(
        "# Even\nmachine M = dfa {\n\tstart s; accept s\n\ts: a -> t\n\tt: a -> s\n}\nprint M(\"aa\")\n",
    ) {
        assert_eq!(
            Folder::new().with("s.ilp", bytes).ilp(&["s.ilp"]),
            (0, "true\n".into(), String::new())
        );
    }
}

/// Loads `text` as `X` with these further arguments, checks the claim, and gives the transcript.
#[track_caller]
fn holds(name: &str, text: &str, arguments: &str, claim: &str) -> String {
    Folder::new()
        .with(name, text)
        .passes(&format!("let X = load({name:?}{arguments})\ncheck {claim}"))
}

#[track_caller]
fn is_refused(name: &str, text: &str, expected: &[&str]) {
    let (status, said) = Folder::new()
        .with(name, text)
        .run(&format!("learn H from load({name:?})"));
    assert!(
        status == Status::Error && expected.iter().all(|part| said.contains(part)),
        "{said}"
    );
}

fn jflap(kind: &str, n_states: usize, transitions: &[(usize, usize, &str)]) -> String {
    let state = |id| {
        format!(
            "<state id=\"{id}\" name=\"q{id}\">{}{}</state>\n",
            if id == 0 { "<initial/>" } else { "" },
            if id == n_states - 1 { "<final/>" } else { "" }
        )
    };
    let transition = |(from, to, body): &(usize, usize, &str)| {
        format!("<transition><from>{from}</from><to>{to}</to>{body}</transition>\n")
    };
    format!(
        "<structure><type>{kind}</type><automaton>\n{}{}</automaton></structure>",
        (0..n_states).map(state).collect::<String>(),
        transitions.iter().map(transition).collect::<String>()
    )
}

#[test]
fn logs_in_many_dialects() {
    let traces = r#"map(X, fn(e) = e.input) == ["ab", "c"]"#;
    for (text, arguments) in [
        ("Export of Monday\n\nCASE;Activity\n1;a\n;\n2;c\n1;b\n", ""),
        (
            "sep=\t\ncase:concept:name\tconcept:name\n1\ta\n1\tb\n2\tc\n",
            "",
        ),
        ("ff_id, ff_symb, ff_ttype\n1, a, 0\n1, b, 0\n2, c, 0\n", ""),
        (
            ",Ticket,Step,label\n0,x,a,red\n1,x,b,red\n2,y,c,blue\n",
            r#", id: "ticket", symbol: "STEP", label: []"#,
        ),
        ("case,activity\n1,a\n1,b\ncase,activity\n2,c\n", ""),
        ("day,n,symb\n1,1,a\n1,1,b\n2,1,c\n", r#", id: ["day", "n"]"#),
    ] {
        holds(
            "l.csv",
            text,
            arguments,
            &format!("{traces} and all(X, fn(e) = e.label != false)"),
        );
    }
    holds(
        "l.csv",
        "id,symb,type\n1,a,1\n2,b,0\n",
        "",
        r#"take(X, 9) == [+"a", -"b"]"#,
    );
    holds(
        "l.csv",
        "c,i,o\n1,a,x\n1,b,y\n",
        r#", id: "c", symbol: "i", output: "o""#,
        r#"take(X, 9) == ["ab" -> "xy"]"#,
    );
    is_refused(
        "l.csv",
        "Title\nticket,step\n1,a\n",
        &["line 2", r#"the columns are "ticket" and "step""#],
    );
    is_refused(
        "l.csv",
        "case,activity\r\n1,a\r\n\r\n1,\"b\r\n2,c\r\n",
        &["line 4", "never closed"],
    );
    is_refused(
        "l.csv",
        "case,activity\n1,a\n1,b,c\n",
        &["line 3", "1,b,c", "3 cells"],
    );
    is_refused("l.csv", "case,activity\n1,a\n1,\n", &["line 3", "no event"]);
}

#[test]
fn a_long_file_keeps_its_order_and_blames_its_first_bad_line() {
    let file = |line: &dyn Fn(usize) -> String| {
        format!("40000 1\n{}", (2..40_002).map(line).collect::<String>())
    };
    let trace = |number| format!("1 1 a{number}/x\n");
    holds(
        "x.dat",
        &file(&trace),
        "",
        "map(X, fn(e) = str(e.input)) == map(2..40002, fn(n) = \"a\" + str(n))",
    );
    let spoilt = |number| {
        if number > 20_000 && number % 1500 == 0 {
            "1 2 a/x\n".into()
        } else {
            trace(number)
        }
    };
    is_refused(
        "x.dat",
        &file(&spoilt),
        &["line 21000", "the length is given as 2"],
    );
    let last_is_plain = |number| {
        if number == 40_001 {
            "1 1 a\n".into()
        } else {
            trace(number)
        }
    };
    holds(
        "x.dat",
        &file(&last_is_plain),
        "",
        "take(X, 1) == [+word(\"a2/x\")]",
    );
}

#[test]
fn cells_are_never_formulas() {
    let folder = Folder::new();
    folder.passes("let P = [word(\"=1+1\", \"'@x\")]\nsave P to \"p.csv\"\ncheck load(\"p.csv\")[0].input == P[0]\nsave summary(P) to \"t.csv\"");
    assert_eq!(folder.read("p.csv"), "case,symbol\n1,'=1+1\n1,''@x\n");
    assert!(
        folder
            .read("t.csv")
            .starts_with("figure,value\nexamples,1\n")
    );
}

#[test]
fn word_lists() {
    let folder = Folder::new()
        .with("yes.txt", "to be\n")
        .with("no.txt", "\nbe\n");
    let said = folder.passes(r#"check take(load("yes.txt", negatives: "no.txt", tokens: true), 9) == [+word("to", "be"), -"", -word("be")]"#);
    assert!(said.contains("line 1 is blank"), "{said}");
    assert!(holds("w.txt", "+ a\n", "", r#"take(X, 9) == [+"a"]"#).contains("format: \"words\""));
    holds(
        "w.txt",
        "+ a\n",
        ", format: \"words\"",
        r#"X[0].input == "+ a""#,
    );
}

#[test]
fn jflap_labels_say_how_they_were_read() {
    let file = |label: &str| {
        jflap(
            "fa",
            3,
            &[
                (0, 1, "<read>a</read>"),
                (1, 2, &format!("<read>{label}</read>")),
            ],
        )
    };
    for (label, arguments, claim, note) in [
        ("b,c", "", r#"X == regex("a(b|c)")"#, "\"a or b\""),
        ("b,c", ", labels: \"strings\"", r#"X("ab,c")"#, ""),
        ("bc", "", r#"X == regex("abc")"#, "letter by letter"),
        ("bc", ", labels: \"symbols\"", r#"X(word("a", "bc"))"#, ""),
        ("λ", "", r#"X == regex("a")"#, "empty word"),
        ("[b-d]", "", r#"X == regex("a(b|c|d)")"#, ""),
    ] {
        assert!(holds("m.jff", &file(label), arguments, claim).contains(note));
    }
    holds(
        "m.jff",
        &jflap(
            "mealy",
            1,
            &[(0, 0, "<read>a</read><transout>x</transout>")],
        ),
        "",
        r#"X("aa") == "xx""#,
    );
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    is_refused("m.jff", &jflap("pda", 1, &[]), &["pushdown"]);
    is_refused(
        "m.jff",
        &jflap("turing</type><tapes>2</tapes><type>", 2, &[]),
        &["2 tapes"],
    );
    let rule = |write: &str| format!("<read>a</read><write>{write}</write><move>R</move>");
    is_refused(
        "m.jff",
        &jflap("turing", 2, &[(0, 1, &rule("a")), (0, 1, &rule("b"))]),
        &["line 5", "line 4", "deterministic"],
    );
    is_refused(
        "m.yaml",
        "name: x\nsource code: |\n  blank: ' '\n  start state: A\n  table:\n    A:\n      0: {R: B}\n",
        &["line 7", "no state B"],
    );
    is_refused(
        "m.txt",
        "0 a a r 0\n0 b b r 0\n0 c c up 0\n",
        &["line 3", "a move is"],
    );
}

#[test]
fn morphett_wildcards_have_their_priorities() {
    let machine = "* * 4 r halt\n* b 3 r halt\n0 a a r 1\n0 c c r 2\n1 * 2 r halt\n1 a 1 r halt\n";
    holds(
        "m.txt",
        machine,
        "",
        r#"map(["aa", "ab", "cb", "cz"], X) == ["a1", "a2", "c3", "c4"]"#,
    );
}

#[test]
fn one_of_several_busy_beavers() {
    let text = "1RB1LB_1LA1RZ\n1RB 1LB  1LA ---\n";
    assert!(holds("m.txt", text, "", r#"steps(X, "") == 6"#).contains("2 machines"));
    holds("m.txt", text, ", index: 1", r#"steps(X, "") == 5"#);
}

/// Each is a fault that users of other tools have reported.
mod reported_elsewhere {
    use super::*;

    fn passes(script: &str) -> String {
        Folder::new().passes(script)
    }

    #[test]
    fn the_empty_word_is_data() {
        holds(
            "s.dat",
            "2 1\n1 0\n0 1 a\n",
            "",
            r#"len(X) == 2 and guess(auto, X)("") and not guess(auto, X)("a")"#,
        );
    }

    #[test]
    fn a_learned_machine_replays_its_sample() {
        passes(
            r#"learn H from ["aa" -> "xx", "ba" -> "yz"]; check states(H) == 2 and H("ba") == "yz""#,
        );
    }

    #[test]
    fn a_contradiction_names_both_lines() {
        is_refused(
            "s.adl",
            "+ a\n+ b\n\n# c\n+ c\n- d\n- a\n",
            &["\"a\"", "line 1", "line 7"],
        );
    }

    #[test]
    fn merging_needs_negatives() {
        for learner in ["rpni", "edsm"] {
            let (status, said) =
                Folder::new().run(&format!(r#"learn H from [+"ab", +"abab"] with {learner}"#));
            assert!(
                status == Status::Error && said.contains("testable") && said.contains("reversible"),
                "{said}"
            );
        }
    }

    #[test]
    fn minimising_is_not_learning() {
        passes(
            r#"let P = ["rrrr" -> word("hi", "ok", "ok", "ok")]; learn H from P; check states(minimize(observation_tree(P))) == 5 and states(H) == 2"#,
        );
    }

    #[test]
    fn a_partial_dfa_stays_partial() {
        passes(
            r#"let M = minimize(finite(["a", "aba"])); check states(M) == 4 and not M("ababa")"#,
        );
    }

    #[test]
    fn a_long_witness_is_abbreviated() {
        let (status, said) = Folder::new().run(r#"check regex("a{5000}") == regex("a{5001}")"#);
        assert!(
            status == Status::CheckFailed && said.contains("5000 symbols") && said.len() < 500,
            "{said}"
        );
    }

    #[test]
    fn symbols_stay_text() {
        let rules = [
            r#""<Esc>""#,
            r#""\"""#,
            r#""\\""#,
            r#""a/b""#,
            r#""a,b""#,
            r#""node""#,
            r#"" ""#,
            r#""ε""#,
        ]
        .map(|symbol| format!("s: {symbol} -> t"))
        .join("\n");
        for extension in ["dot", "jff", "ilp"] {
            passes(&format!(
                "machine M = dfa {{ start s; accept t\n{rules} }}\nsave M to \"m.{extension}\"\ncheck load(\"m.{extension}\") == M"
            ));
        }
    }

    #[test]
    fn dot_has_a_grammar() {
        let said = holds(
            "m.dot",
            r#"digraph { 4  4 -> 7 [label="a/x"] }"#,
            "",
            "states(X) == 2 and len(transitions(X)) == 1",
        );
        assert!(said.contains("first node"), "{said}");
    }

    #[test]
    fn parallel_edges_and_commas() {
        holds(
            "m.dot",
            r#"digraph { s->s [label="I[A,B] / x"] s->s [label="J / y"] }"#,
            "",
            r#"len(transitions(X)) == 2 and X(word("I[A,B]", "J")) == "xy""#,
        );
    }

    #[test]
    fn empty_moves() {
        holds(
            "m.jff",
            &jflap("fa", 3, &[(0, 1, "<read>a</read>"), (1, 2, "<read/>")]),
            "",
            r#"X == regex("a")"#,
        );
    }

    #[test]
    fn dangling_names() {
        is_refused(
            "m.jff",
            &jflap("fa", 1, &[(0, 9, "<read>a</read>")]),
            &["line 3", "`9`"],
        );
    }

    #[test]
    fn running_for_ever_is_no_rejection() {
        let said = Folder::new()
            .with("m.txt", "0 * * r 0\n")
            .run(r#"simulate load("m.txt") on "a" for 50"#)
            .1;
        assert!(said.contains("still running after 50 steps"), "{said}");
    }

    #[test]
    fn the_tape_has_no_left_end() {
        holds(
            "m.txt",
            "0 a a l 1\n1 _ x r halt\n",
            "",
            r#"steps(X, "a") == 2 and X("a") == "xa""#,
        );
    }

    #[test]
    fn yaml_as_students_type_it() {
        let text =
            "blank: ' '\nstart state: A\ntable:\n  A: {0: {write: 1, R: }, '1': {L: B}}\n  B:\n";
        holds(
            "m.yaml",
            text,
            "",
            r#"steps(X, "01") == 2 and X("01") == "11""#,
        );
    }

    #[test]
    fn variables_span_tokens() {
        let script = "let P = load(\"l.txt\", tokens: true)\nlearn H from P in patterns(flatten(map(P, fn(e) = symbols(e.input))))\ncheck fits(H, P)\nprint match(H, P[1].input)";
        let said = Folder::new()
            .with("l.txt", "user bob from h1\nuser mary ann from h2\n")
            .passes(script);
        assert!(said.contains(r#"word("mary", "ann")"#), "{said}");
    }

    #[test]
    fn the_order_of_examples_does_not_matter() {
        passes(
            r#"use abbadingo
            let (_, P, _) = abbadingo_problem(16, 60, seed: 3)
            for L in [rpni, edsm, msm, auto] { check transitions(guess(L, P)) == transitions(guess(L, shuffle(P, seed: 1))) }"#,
        );
    }
}

#[test]
fn mislabelled_examples_are_given_up_and_listed() {
    let script = r#"
        let Target = regex("(ab|ba)*c?")
        let Clean = take(informant(Target), 600)
        let Noisy = map(0..600, fn(i) = if i in [17, 200, 444] then example(Clean[i].input, label: not Clean[i].label) else Clean[i])
        learn Strict from Noisy with edsm
        learn H from Noisy with edsm(tolerate: 3)
        learn Few from Noisy with edsm(tolerate: 1)
        check H == Target and Strict != Target and len(misfits(H, Noisy)) == 3 and len(misfits(Few, Noisy)) <= 1"#;
    let said = Folder::new().passes(script);
    assert!(said.matches("gave up").count() >= 3, "{said}");
    let said = Folder::new()
        .with("s.adl", "+\n- a\n+ a a\n- a a a\n+ a a a a\n- a a\n+ a a\n")
        .passes("learn H from load(\"s.adl\") with auto(tolerate: 1)");
    assert!(said.contains("gave up -\"aa\" on line 6"), "{said}");
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new().with("w.txt", "old\n");
    let (status, said) = folder.run(r#"save [-"a"] to "w.txt""#);
    assert!(
        status == Status::Error && said.contains("cannot hold"),
        "{said}"
    );
    assert_eq!(folder.read("w.txt"), "old\n");
}

#[test]
fn a_second_reading_is_named() {
    for (edges, claim, note) in [
        (
            r#"s -> h [label="0/1 R"]; h [shape=doublecircle]"#,
            r#"X("0") == "1""#,
            "Turing machine",
        ),
        (
            r#"s -> s [label="GET /a"]"#,
            r#"X(word("GET")) == "a""#,
            "first slash",
        ),
        (
            "s -> t [label=a]; t [color=red shape=doublecircle]",
            r#"X("")"#,
            "red node",
        ),
    ] {
        let said = holds("m.dot", &format!("digraph {{ {edges} }}"), "", claim);
        assert!(said.contains(note), "{said}");
    }
    assert!(
        holds(
            "l.csv",
            "case,activity,note\n1,a,\"big\n1,b,ok\n2,a,5\"\n",
            "",
            "len(X) == 1"
        )
        .contains("line 2")
    );
    is_refused(
        "m.dot",
        r#"digraph { s -> s [label="a, Z -> AZ"] }"#,
        &["pushdown"],
    );
    is_refused(
        "m.dot",
        r#"digraph { s -> s [label="a (0.8)"] }"#,
        &["probabilistic"],
    );
}

#[test]
fn tolerance_sides_with_the_majority() {
    Folder::new().passes(r#"for n in [1, 3] { check guess(auto(tolerate: n), [+"a", -"a", +"a", +"a", -"b"])("a") }"#);
}
