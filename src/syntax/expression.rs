//! Pest's pairs to expressions, with the operators' precedence.

use pest::iterators::Pair;

use super::Diagnostic;
use super::ast::{Argument, Expression, ExpressionKind, Line, Name, Operator, Quantity};
use super::parse::{Parsed, Parser, Parts, Rule};
use crate::automata::Kind;
use crate::base::memory::with_stack;

const NOT: u8 = 4;
const COMPARISON: u8 = 5;

impl Parser<'_> {
    /// For an `expression` or an `operand`.
    pub fn expression(&self, pair: Pair<Rule>) -> Parsed<Expression> {
        // Each operator or suffix in the chain may add a level to the tree.
        let n_links = pair.clone().into_inner().len();
        self.nested(self.span(&pair), n_links.div_ceil(2), || {
            self.chain(&mut self.parts(pair), 0)
        })
    }

    /// Reads operands joined by operators that bind at least as tightly as `least`.
    fn chain(&self, parts: &mut Parts, least: u8) -> Parsed<Expression> {
        let mut left = match parts.optional(Rule::negation) {
            Some(not) => {
                let operand = with_stack(256 << 10, || self.chain(parts, NOT))?;
                Expression {
                    span: self.span(&not).to(operand.span),
                    kind: ExpressionKind::Not(operand.into()),
                }
            }
            None => self.term(parts)?,
        };
        let mut last_binding = 0;
        while let Some(pair) = parts.peek() {
            let is_negated = pair.as_str().starts_with("not");
            let Some((operator, binding)) =
                Operator::parse(if is_negated { "in" } else { pair.as_str() })
            else {
                break;
            };
            if binding < least {
                break;
            }
            if binding == COMPARISON && last_binding == COMPARISON {
                return Err(
                    Diagnostic::error(self.span(pair), "comparisons do not chain")
                        .help(Some("join two of them with `and`".into()))
                        .into(),
                );
            }
            let groups_right = matches!(operator.text(), "^" | "implies");
            parts.next();
            let least = binding + u8::from(!groups_right);
            let right = with_stack(256 << 10, || self.chain(parts, least))?;
            let span = left.span.to(right.span);
            left = Expression {
                kind: ExpressionKind::Binary(operator, left.into(), right.into()),
                span,
            };
            if is_negated {
                left = Expression {
                    kind: ExpressionKind::Not(left.into()),
                    span,
                };
            }
            last_binding = binding;
        }
        Ok(left)
    }

    fn term(&self, parts: &mut Parts) -> Parsed<Expression> {
        let mut term = self.primary(parts.required()?)?;
        while parts
            .peek()
            .is_some_and(|pair| !matches!(pair.as_rule(), Rule::arithmetic | Rule::relation))
        {
            let suffix = parts.required()?;
            let suffix_span = self.span(&suffix);
            let span = term.span.to(suffix_span);
            let kind = match suffix.as_rule() {
                Rule::arguments => {
                    ExpressionKind::Call(term.into(), self.arguments(self.parts(suffix))?)
                }
                Rule::index => ExpressionKind::Index(
                    term.into(),
                    self.expression(self.parts(suffix).required()?)?.into(),
                ),
                Rule::field => ExpressionKind::Field(
                    term.into(),
                    Name {
                        text: suffix.as_str()[1..].to_owned(),
                        span: suffix_span,
                    },
                ),
                _ => ExpressionKind::AllWords(term.into()),
            };
            term = Expression { kind, span };
        }
        Ok(term)
    }

    fn arguments(&self, mut parts: Parts) -> Parsed<Vec<Argument>> {
        let mut arguments = Vec::new();
        while parts.peek().is_some() {
            let name = |label: Pair<Rule>| Name {
                text: label.as_str().trim_end_matches([' ', ':']).to_owned(),
                span: self.span(&label),
            };
            arguments.push(Argument {
                label: parts.optional(Rule::label).map(name),
                value: self.expression(parts.required()?)?,
            });
        }
        Ok(arguments)
    }

    pub fn primary(&self, pair: Pair<Rule>) -> Parsed<Expression> {
        let span = self.span(&pair);
        let kind = match (pair.as_rule(), pair.as_str()) {
            (Rule::name, _) => ExpressionKind::Name(self.name(pair)),
            (Rule::string, _) => ExpressionKind::Text(self.string(&pair)?),
            (Rule::number, text) => {
                let digits = text.replace('_', "");
                let real = || {
                    digits
                        .parse()
                        .ok()
                        .filter(|real: &f64| real.is_finite())
                        .map(ExpressionKind::Real)
                };
                digits
                    .parse()
                    .ok()
                    .map(ExpressionKind::Nat)
                    .or_else(real)
                    .ok_or_else(|| Diagnostic::error(span, "this real is too large"))?
            }
            (Rule::constant, "none") => ExpressionKind::None,
            (Rule::constant, text) => ExpressionKind::Bool(text == "true"),
            (rule, _) => self.compound(rule, &mut self.parts(pair))?,
        };
        Ok(Expression { kind, span })
    }

    fn compound(&self, rule: Rule, parts: &mut Parts) -> Parsed<ExpressionKind> {
        let boxed = |parts: &mut Parts| self.expression(parts.required()?).map(Box::new);
        Ok(match rule {
            Rule::tuple => ExpressionKind::Tuple(
                parts
                    .map(|part| self.expression(part))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::list => {
                ExpressionKind::List(parts.map(|item| self.item(item)).collect::<Parsed<_>>()?)
            }
            Rule::conditional => ExpressionKind::If(
                boxed(parts)?,
                boxed(parts)?,
                parts
                    .next()
                    .map(|other| self.expression(other).map(Box::new))
                    .transpose()?,
            ),
            Rule::lambda => ExpressionKind::Function(self.function(parts)?),
            Rule::builder => ExpressionKind::Builder(
                self.name(parts.required()?),
                self.type_form(parts.required()?)?,
                boxed(parts)?,
            ),
            Rule::block => ExpressionKind::Block(
                parts
                    .map(|statement| self.statement(statement))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::quantifier => {
                let quantity = if parts.required()?.as_str() == "exists" {
                    Quantity::Exists
                } else {
                    Quantity::Forall
                };
                std::mem::replace(
                    &mut self.quantified(quantity, parts)?.kind,
                    ExpressionKind::None,
                )
            }
            Rule::simulation => {
                let subject = self.expression(parts.required()?)?;
                ExpressionKind::Simulate(self.clauses(parts, Some(subject))?)
            }
            _ => {
                let keyword = parts.required()?.as_str();
                let kind = Kind::parse(keyword).unwrap_or(Kind::Dfa);
                ExpressionKind::Machine(
                    kind,
                    parts.map(|line| self.line(line)).collect::<Parsed<_>>()?,
                )
            }
        })
    }

    /// Several variables are one quantifier inside another.
    fn quantified(&self, quantity: Quantity, parts: &mut Parts) -> Parsed<Expression> {
        let Some(name) = parts.optional(Rule::name).map(|name| self.name(name)) else {
            return self.expression(parts.required()?);
        };
        let form = self.type_form(parts.required()?)?;
        let body = self.nested(name.span, 1, || self.quantified(quantity, parts))?;
        Ok(Expression {
            span: name.span.to(body.span),
            kind: ExpressionKind::Quantifier(quantity, name, form, body.into()),
        })
    }

    fn item(&self, pair: Pair<Rule>) -> Parsed<Expression> {
        let span = self.span(&pair);
        let mut parts = self.parts(pair);
        let sign = parts.optional(Rule::sign);
        let input = self.expression(parts.required()?)?;
        let kind = match (sign, parts.next()) {
            (Some(sign), _) => ExpressionKind::Labelled(sign.as_str() == "+", input.into()),
            (None, Some(output)) => {
                ExpressionKind::Pair(input.into(), self.expression(output)?.into())
            }
            (None, None) => return Ok(input),
        };
        Ok(Expression { kind, span })
    }

    fn line(&self, pair: Pair<Rule>) -> Parsed<Line> {
        let mut parts = self.parts(pair);
        let symbols = |parts: Parts| {
            parts
                .map(|symbol| self.symbol(symbol))
                .collect::<Parsed<Vec<_>>>()
        };
        if let Some(heading) = parts.optional(Rule::heading) {
            return Ok(Line::Directive(self.name(heading), symbols(parts)?));
        }
        Ok(Line::Transition {
            from: self.symbol(parts.required()?)?,
            reads: symbols(self.parts(parts.required()?))?,
            effect: parts
                .optional(Rule::effect)
                .map(|effect| symbols(self.parts(effect)))
                .transpose()?
                .unwrap_or_default(),
            to: self.symbol(parts.required()?)?,
        })
    }

    fn symbol(&self, pair: Pair<Rule>) -> Parsed<Name> {
        let text = match pair.as_str() {
            "*" => String::new(),
            text if text.starts_with('"') => self.string(&pair)?,
            text => text.to_owned(),
        };
        Ok(Name {
            text,
            span: self.span(&pair),
        })
    }

    /// A backslash that starts no escape stays, so that a regular expression can be written as it is.
    pub fn string(&self, pair: &Pair<Rule>) -> Parsed<String> {
        let mut rest = &pair.as_str()[1..pair.as_str().len() - 1];
        let mut text = String::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            text.push_str(plain);
            let (letter, length) = match escape.as_bytes() {
                [quoted @ (b'"' | b'\\'), ..] => (char::from(*quoted), 1),
                [b'n', ..] => ('\n', 1),
                [b't', ..] => ('\t', 1),
                [b'u', b'{', ..] => {
                    let digits = escape[2..].split_once('}').map_or("", |(digits, _)| digits);
                    let letter = u32::from_str_radix(digits, 16)
                        .ok()
                        .and_then(char::from_u32);
                    (
                        letter.ok_or_else(|| {
                            Diagnostic::error(
                                self.span(pair),
                                "expected a character's number in hexadecimal, as in `\\u{3b5}`",
                            )
                        })?,
                        digits.len() + 3,
                    )
                }
                _ => ('\\', 0),
            };
            text.push(letter);
            rest = &escape[length..];
        }
        Ok(text + rest)
    }
}
