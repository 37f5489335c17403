//! Seeded random automatic families, written both in ilp and for MONA.

use ilp::base::Rng;

/// One statement in the two notations.
#[derive(Clone)]
pub struct Twice {
    pub ilp: String,
    pub mona: String,
}

/// Naturals are sets of binary places. A word over "01" is its length and the places of its ones.
const MONA_PRELUDE: &str = "ws1s;
pred plus(var2 X, Y, Z) = ex2 C: 0 notin C & all1 t:
  (t + 1 in C <=> (t in X & t in Y) | (t in X & t in C) | (t in Y & t in C)) & (t in Z <=> (t in X <=> (t in Y <=> t in C)));
pred le(var2 X, Y) = X = Y | ex1 t: t in Y & t notin X & all1 u: u > t => (u in X <=> u in Y);
pred times1(var2 X, Y) = X = Y;
pred times2(var2 X, Y) = Y = X + 1;
pred times3(var2 X, Y) = plus(X, X + 1, Y);
pred times4(var2 X, Y) = Y = X + 2;
pred times5(var2 X, Y) = plus(X, X + 2, Y);
pred spelt(var1 n, var2 W) = all1 t: t in W => t < n;
pred begins(var1 m, var2 P, var1 n, var2 W) = m <= n & all1 t: t < m => (t in P <=> t in W);
";

/// Typed functions through which a term may pass.
const ILP_PRELUDE: &str = "alphabet Bits = \"01\"
fn same(value: any) -> any = value
fn affine(pair: (nat, nat), plus: list<nat> = [0]) -> nat = pair[0] * pair[1] + plus[0]
fn applied(function: fn(nat) -> nat, n: nat) = function(n)
";

fn twice(ilp: String, mona: String) -> Twice {
    Twice { ilp, mona }
}

fn places(nat: usize) -> String {
    let ones: Vec<String> = (0..20)
        .filter(|place| nat >> place & 1 == 1)
        .map(|place| place.to_string())
        .collect();
    if ones.is_empty() {
        "empty".into()
    } else {
        format!("{{{}}}", ones.join(","))
    }
}

/// `factor * name + constant`, and that it is `result`.
fn term(rng: &mut Rng, name: &str, result: &str) -> Twice {
    let (factor, constant) = (
        *rng.pick(&[1, 1, 1, 2, 3]).unwrap(),
        *rng.pick(&[0, 0, 0, 1, 2, 5]).unwrap(),
    );
    let ilp = match constant {
        1 => format!("affine(({factor}, {name}), plus: [1])"),
        2 => format!("same(affine(({factor}, {name}))) + 2"),
        5 => format!("applied(fn(n) = {factor} * n + 5, {name})"),
        _ => format!("{factor} * {name} + {constant}"),
    };
    twice(
        ilp,
        format!(
            "(ex2 T: times{factor}({name}, T) & plus(T, {}, {result}))",
            places(constant)
        ),
    )
}

fn comparison(rng: &mut Rng) -> (&'static str, &'static str) {
    *rng.pick(&[
        ("<=", "le(U, V)"),
        (">=", "le(V, U)"),
        ("<", "~le(V, U)"),
        ("==", "U = V"),
        ("!=", "U ~= V"),
    ])
    .unwrap()
}

fn numeric_atom(rng: &mut Rng, own: &str, others: &[&str]) -> Twice {
    let ((operator, relation), other) = (comparison(rng), *rng.pick(others).unwrap_or(&own));
    let remainder = |name: &str, modulus: usize, result: &str| {
        format!(
            "(ex2 Q, T: times{modulus}(Q, T) & plus(T, {result}, {name}) & ~le({}, {result}))",
            places(modulus)
        )
    };
    let (modulus, constant) = (2 + rng.below(4), rng.below(12));
    let (left, right) = match rng.below(7) {
        0 => (
            twice(format!("{own} % {modulus}"), remainder(own, modulus, "U")),
            twice(
                (constant % modulus).to_string(),
                format!("V = {}", places(constant % modulus)),
            ),
        ),
        1 => (
            twice(format!("{own} % {modulus}"), remainder(own, modulus, "U")),
            twice(
                format!("{other} % {modulus}"),
                remainder(other, modulus, "V"),
            ),
        ),
        2 => (
            twice(own.into(), format!("U = {own}")),
            twice(constant.to_string(), format!("V = {}", places(constant))),
        ),
        3 if others.len() > 1 => (
            twice(own.into(), format!("U = {own}")),
            twice(
                others[..2].join(" + "),
                format!("plus({}, V)", others[..2].join(", ")),
            ),
        ),
        _ => (
            twice(own.into(), format!("U = {own}")),
            term(rng, other, "V"),
        ),
    };
    twice(
        format!("{} {operator} {}", left.ilp, right.ilp),
        format!("(ex2 U, V: {} & {} & {relation})", left.mona, right.mona),
    )
}

/// About the word `x`, the word `p` and the natural `a`.
fn word_atom(rng: &mut Rng) -> Twice {
    let constant = rng.below(3);
    let (ilp, mona) = [
        ("starts_with(x, p)".into(), "begins(pn, p, xn, x)".into()),
        ("starts_with(p, x)".into(), "begins(xn, x, pn, p)".into()),
        (
            "x == p + \"1\"".into(),
            "(xn = pn + 1 & begins(pn, p, xn, x) & pn in x)".into(),
        ),
        ("x == \"0\" + p".into(), "(xn = pn + 1 & x = p + 1)".into()),
        ("x in regex(\"0*\")".into(), "x = empty".into()),
        (
            "ends_with(x, \"1\")".into(),
            "(ex1 t: t + 1 = xn & t in x)".into(),
        ),
        (
            format!("len(x) <= a + {constant}"),
            format!("xn <= a + {constant}"),
        ),
        (
            format!("len(x) + {constant} == len(p)"),
            format!("xn + {constant} = pn"),
        ),
        ("len(x) > a".into(), "xn > a".to_owned()),
    ][rng.below(9)]
    .clone();
    twice(ilp, mona)
}

fn connected(rng: &mut Rng, depth: usize, atom: &mut dyn FnMut(&mut Rng) -> Twice) -> Twice {
    if depth == 0 || rng.below(5) == 0 {
        return atom(rng);
    }
    let (left, right) = (
        connected(rng, depth - 1, atom),
        connected(rng, depth - 1, atom),
    );
    let (ilp, mona) = *rng
        .pick(&[
            ("and", "&"),
            ("and", "&"),
            ("or", "|"),
            ("or", "|"),
            ("implies", "=>"),
            ("and not", "& ~"),
        ])
        .unwrap();
    twice(
        format!("(({}) {ilp} ({}))", left.ilp, right.ilp),
        format!("({} {mona} {})", left.mona, right.mona),
    )
}

pub struct RandomFamily {
    /// Declares `F`.
    pub ilp: String,
    predicates: String,
    /// The declaration and the use of each part's index, with `#` for a suffix.
    parts: Vec<(&'static str, &'static str)>,
    is_of_words: bool,
}

impl RandomFamily {
    /// A union of one or two parts with one or two indices each. A quarter are of words.
    pub fn new(seed: u64) -> RandomFamily {
        let rng = &mut Rng::new(seed);
        let mut family = RandomFamily {
            ilp: ILP_PRELUDE.into(),
            predicates: MONA_PRELUDE.into(),
            parts: Vec::new(),
            is_of_words: rng.below(4) == 0,
        };
        for number in 0..1 + rng.below(2) {
            let names = &["a", "b"][..1 + usize::from(rng.below(3) == 0)];
            if family.is_of_words {
                let member = connected(rng, 2, &mut word_atom);
                family.ilp += &format!(
                    "family P{number}(p: Bits*, a: nat) = {{ x: Bits* | {} }}\n",
                    member.ilp
                );
                family.predicates += &format!(
                    "pred dom{number}(var1 pn, var2 p, var1 a) = spelt(pn, p);\npred in{number}(var1 pn, var2 p, var1 a, var1 xn, var2 x) = spelt(xn, x) & {};\n",
                    member.mona
                );
                family.parts.push(("all1 pn#, a#: all2 p#:", "pn#, p#, a#"));
                continue;
            }
            let member = connected(rng, 2, &mut |rng| numeric_atom(rng, "x", names));
            let domain = if rng.below(3) == 0 {
                numeric_atom(rng, "a", &names[1..])
            } else {
                twice("true".into(), "true".into())
            };
            let (typed, sets) = (
                names
                    .iter()
                    .map(|name| format!("{name}: nat"))
                    .collect::<Vec<_>>()
                    .join(", "),
                names.join(", "),
            );
            family.ilp += &format!(
                "family P{number}({typed}) where {} = {{ x: nat | {} }}\n",
                domain.ilp, member.ilp
            );
            family.predicates += &format!(
                "pred dom{number}(var2 {sets}) = {};\npred in{number}(var2 {sets}, x) = {};\n",
                domain.mona, member.mona
            );
            family.parts.push(if names.len() == 1 {
                ("all2 a#:", "a#")
            } else {
                ("all2 a#, b#:", "a#, b#")
            });
        }
        family.ilp += &format!(
            "family F = union({})\n",
            (0..family.parts.len())
                .map(|number| format!("P{number}"))
                .collect::<Vec<_>>()
                .join(", ")
        );
        family
    }

    /// The formula of the definition, for `learnable`, `finitely_identifiable` or `finite_thickness`.
    pub fn mona(&self, claim: &str) -> String {
        let (every, element, is_small) = if self.is_of_words {
            ("all1 xn: all2 x:", "xn, x", "xn <= bound")
        } else {
            ("all2 x:", "x", "le(x, bound)")
        };
        let some_bound = if self.is_of_words {
            "ex1 bound:"
        } else {
            "ex2 bound:"
        };
        let part = |number: usize, suffix: &str| {
            let (all, index) = (
                self.parts[number].0.replace('#', suffix),
                self.parts[number].1.replace('#', suffix),
            );
            (
                format!("{all} dom{number}({index}) =>"),
                format!("in{number}({index}, {element})"),
            )
        };
        let each = |formula: &dyn Fn(usize) -> String| {
            (0..self.parts.len())
                .map(|number| format!("({})", formula(number)))
                .collect::<Vec<_>>()
                .join(" & ")
        };
        let formula = each(&|own| {
            let (for_own, in_own) = part(own, "1");
            if claim == "finite_thickness" {
                let (for_other, in_other) = part(own, "2");
                let is_early = if self.is_of_words {
                    "pn2 <= bound & a2 <= bound".into()
                } else {
                    self.parts[own]
                        .1
                        .split(", ")
                        .map(|name| format!("le({}, bound)", name.replace('#', "2")))
                        .collect::<Vec<_>>()
                        .join(" & ")
                };
                return format!(
                    "{every} {some_bound} {for_own} {in_own} => ~({for_other} ~({is_early} & {every} {in_own} <=> {in_other}))"
                );
            }
            let rivals = each(&|rival| {
                let (for_rival, in_rival) = part(rival, "2");
                let (holds, within, covers) = (
                    format!("({every} {is_small} & {in_own} => {in_rival})"),
                    format!("({every} {in_rival} => {in_own})"),
                    format!("({every} {in_own} => {in_rival})"),
                );
                if claim == "learnable" {
                    format!("{for_rival} {within} & {holds} => {covers}")
                } else {
                    format!("{for_rival} {holds} => {within} & {covers}")
                }
            });
            format!("{for_own} ~({every} ~{in_own}) => {some_bound} {rivals}")
        });
        format!("{}{formula};\n", self.predicates)
    }
}

/// What MONA's output says of a closed formula.
pub fn mona_verdict(output: &str) -> Option<&'static str> {
    [
        ("Formula is valid", "holds"),
        ("Formula is unsatisfiable", "fails"),
    ]
    .into_iter()
    .find(|(said, _)| output.contains(said))
    .map(|(_, verdict)| verdict)
}
