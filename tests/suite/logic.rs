//! The automata of random conditions, held against evaluating the conditions.

use ilp::base::Rng;

use crate::common::Folder;
use crate::meaning::random_programs::{RandomProgram, Wanted};
use crate::meaning::{Calculator, assert_no_faults, seeds};

fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    (*rng.pick(choices).unwrap()).to_owned()
}

fn number(rng: &mut Rng, names: &[&str], depth: usize) -> String {
    let constant = 1 + rng.below(6);
    match if depth == 0 {
        rng.below(3)
    } else {
        rng.below(10)
    } {
        0 => rng.below(30).to_string(),
        1 | 2 => pick(rng, names),
        choice => {
            let (one, other) = (number(rng, names, depth - 1), number(rng, names, depth - 1));
            match choice {
                3 | 4 => format!("({one} + {other})"),
                5 => format!("({constant} * {one})"),
                6 => format!("({one} % {constant})"),
                7 => format!("({one} / {constant})"),
                8 => format!("max({one}, {other})"),
                _ => format!("(if {one} < {other} then {constant} else {one})"),
            }
        }
    }
}

fn word(rng: &mut Rng, names: &[&str]) -> String {
    let (name, constant) = (
        pick(rng, names),
        pick(rng, &["\"\"", "\"a\"", "\"ba\"", "\"c\""]),
    );
    [
        name.clone(),
        name.clone(),
        constant.clone(),
        format!("({name} + {constant})"),
        format!("({constant} + {name})"),
    ][rng.below(5)]
    .clone()
}

/// A condition with bounded quantifiers, and the same with `any` and `all` over lists in their place.
fn condition(rng: &mut Rng, names: &[&str], is_of_words: bool, depth: usize) -> [String; 2] {
    let operator = pick(rng, &["==", "!=", "<", "<=", ">", ">="]);
    if depth == 0 {
        let (one, other, constant) = (word(rng, names), word(rng, names), rng.below(3));
        let atom = match is_of_words.then(|| rng.below(7)) {
            None => format!(
                "{} {operator} {}",
                number(rng, names, 2),
                number(rng, names, 1)
            ),
            Some(0) => format!("starts_with({one}, {other})"),
            Some(1) => format!("len({one}) {operator} len({other}) + {constant}"),
            Some(2) => format!("len({one}) % 3 == {constant}"),
            Some(3) => format!("{one} in regex(\"(a|bc)*b?\")"),
            Some(4) => format!("{}({one}, \"ab\")", pick(rng, &["contains", "ends_with"])),
            _ => format!("{one} {operator} {other}"),
        };
        return [atom.clone(), atom];
    }
    let (bound, choice) = (["u", "v", "y"][depth - 1], rng.below(6));
    let inner = [names, &[bound]].concat();
    let (left, right) = (
        condition(
            rng,
            if choice < 2 { &inner } else { names },
            is_of_words,
            depth - 1,
        ),
        condition(rng, names, is_of_words, depth - 1),
    );
    let (range, limit, list) = if is_of_words {
        ("ABC*", format!("len({bound}) <= 2"), "short")
    } else {
        ("nat", format!("{bound} <= 9"), "0..10")
    };
    match choice {
        0 => [
            format!("(exists {bound}: {range} | {limit} and ({}))", left[0]),
            format!("any({list}, fn({bound}) = {})", left[1]),
        ],
        1 => [
            format!("(forall {bound}: {range} | {limit} implies ({}))", left[0]),
            format!("all({list}, fn({bound}) = {})", left[1]),
        ],
        _ => [0, 1].map(|side| {
            format!(
                "(({}) {} ({}))",
                left[side],
                ["and", "or", "implies", "and not"][choice - 2],
                right[side]
            )
        }),
    }
}

#[test]
fn compiled_conditions_hold_just_where_evaluation_says() {
    let mut script = String::from(
        "alphabet ABC = \"abc\"\nlet short = take(text(all_words(ABC)), 13)\nlet words = take(text(all_words(ABC)), 121)\nlet naturals = (0..70) + [1000, 12345, 2 ^ 70 + 3]\n",
    );
    for seed in 0..600 {
        let is_of_words = seed % 2 == 1;
        let [quantified, listed] = condition(
            &mut Rng::new(seed),
            &["x"],
            is_of_words,
            1 + seed as usize % 3,
        );
        script += &if is_of_words {
            format!(
                "{{ let M = minimize({{ x: ABC* | {quantified} }}); check all(words, fn(x) = M(x) == ({listed})) }}\n"
            )
        } else {
            format!(
                "{{ let M = numerals({{ x: nat | {quantified} }}); check all(naturals, fn(x) = M(if x == 0 then \"\" else digits(x, base: 2)) == ({listed})) }}\n"
            )
        };
    }
    let (status, text) = Folder::new().run(&script);
    assert_eq!(
        status,
        ilp::session::Status::Success,
        "{}",
        text.lines()
            .filter(|line| !line.starts_with("holds"))
            .collect::<Vec<_>>()
            .join("\n")
    );
}

/// A condition that is found automatic has no error, and holds just where its automaton says.
#[test]
fn typed_conditions_are_compiled_as_they_are_evaluated() {
    let (mut calculator, mut n_varying, seeds) = (Calculator::new(), 0, seeds(600));
    let samples = "alphabet AB = \"ab\"\nlet words = take(text(all_words(AB)), 15)\nlet naturals = (0..20) + [2 ^ 53 + 1, 2 ^ 70]";
    calculator.run(samples).unwrap();
    let mut faults = Vec::new();
    for seed in seeds.clone() {
        let (x, range, compile, samples, spelt) = if seed % 4 == 0 {
            (Wanted::Word, "AB*", "minimize", "words", "x")
        } else {
            (
                Wanted::Nat,
                "nat",
                "numerals",
                "naturals",
                "if x == 0 then \"\" else digits(x, base: 2)",
            )
        };
        let RandomProgram {
            definitions,
            expression,
            ..
        } = RandomProgram::condition(&mut Rng::new(seed), x);
        let script = format!("{definitions}let L = {{ x: {range} | {expression} }}\n");
        let Ok(decided) = calculator.run(&format!(
            "{script}let M = {compile}(L)\nmap({samples}, fn(x) = M({spelt}))"
        )) else {
            if !calculator.accepts(&script) {
                faults.push(format!("seed {seed}: refused\n{script}"));
            }
            continue;
        };
        let evaluated = calculator.run(&format!("map({samples}, fn(x) = x in L)"));
        let decided = decided.to_string();
        n_varying += u64::from(decided.contains("true") && decided.contains("false"));
        let evaluated = evaluated.map(|value| value.to_string());
        if evaluated.as_ref() != Ok(&decided) {
            faults.push(format!(
                "seed {seed}: decided {decided}, evaluated {evaluated:?}\n{script}"
            ));
        }
    }
    assert_no_faults(faults);
    assert!(
        n_varying > seeds.end / 20,
        "only {n_varying} were automatic and not constant"
    );
}

/// Guards let a quantifier skip values. Its verdict and witness are those of trying each in turn.
#[test]
fn bounded_quantifiers_agree_with_trying_each_value() {
    let (mut calculator, mut n_compared, seeds) = (Calculator::new(), 0, seeds(1000));
    for seed in seeds.clone() {
        let rng = &mut Rng::new(seed);
        let guard = |rng: &mut Rng| {
            let term = pick(
                rng,
                &[
                    "k", "k", "k * k", "2 ^ k", "k * n", "k + n", "n ^ k", "k % 5", "k + 0.5",
                    "12 / n",
                ],
            );
            let limit = pick(
                rng,
                &[
                    "n",
                    "n - 1",
                    "12 / n",
                    "n * 8",
                    "n / 2.0",
                    "[4, 9][n]",
                    "0",
                    "49",
                    "220",
                ],
            );
            let operator = pick(rng, &["==", "==", "<", "<=", "!=", ">"]);
            match rng.below(6) {
                0 => pick(rng, &["n > 0", "n < 2", "k < n"]),
                1 => format!("{limit} {operator} {term}"),
                _ => format!("{term} {operator} {limit}"),
            }
        };
        let mut guards: Vec<String> = (0..1 + rng.below(3)).map(|_| guard(rng)).collect();
        let end = *rng.pick(&[10, 250]).unwrap();
        guards.insert(rng.below(guards.len() + 1), format!("k < {end}"));
        let (guards, last) = (guards.join(" and "), guard(rng));
        let (quantified, settles) = if rng.coin() {
            (
                format!("exists k: nat | {guards} and {last}"),
                format!("{guards} and {last}"),
            )
        } else {
            (
                format!("forall k: nat | {guards} implies {last}"),
                format!("{guards} and not {last}"),
            )
        };
        let n = rng.below(4);
        let tried = format!(
            "let n = {n}\nlet k = find(0..{end}, fn(k) = {settles})\n(k, (k != none) == {})",
            quantified.starts_with("exists")
        );
        // The evaluation of a value past the end could have an error of its own.
        let beyond = format!("map({end}..{end} + 300, fn(k) = {settles})");
        if let (Ok(expected), Ok(_)) = (calculator.run(&tried), calculator.run(&beyond)) {
            let found = calculator.run(&format!(
                "let claim = {quantified}\n(witness(claim), verdict(claim) == \"holds\")"
            ));
            assert_eq!(
                found.map(|value| value.to_string()),
                Ok(expected.to_string()),
                "n = {n}: {quantified}"
            );
            n_compared += 1;
        }
    }
    assert!(
        n_compared > seeds.end / 2,
        "only {n_compared} were compared"
    );
}
