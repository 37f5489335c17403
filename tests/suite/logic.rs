//! The automata of random conditions, held against evaluating the conditions.

use ilp::base::Rng;

use crate::common::Folder;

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
