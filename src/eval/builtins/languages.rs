//! Making languages.

use std::sync::Arc;

use crate::automata::regex::Regex;
use crate::automata::{Dfa, SetOperation};
use crate::base::text::quoted;
use crate::base::{Alphabet, Word};
use crate::check::{Evident, Type};
use crate::eval::convert::Rest;
use crate::eval::language::Language;
use crate::eval::{Interpreter, Outcome, Value};

builtins! {
    /// The words that a regular expression matches as a whole. `.` and negated classes range over
    /// the alphabet `over`, and `\d`, `\w` and `\s` are ASCII.
    /// > check "abab" in regex("(ab)*") and "10" in regex(".0", over: "01")
    #[refine(regex_literal)]
    fn regex(cx, expression: String, over: Option<Alphabet>) -> Language {
        let dfa = parse_regex(&expression, over.is_some())?.compile(&cx.budget, over.as_ref())?;
        let over = over.map(|alphabet| format!(", over: {alphabet:?}")).unwrap_or_default();
        Ok(Language::regular(format!("regex({}{over})", quoted(&expression)), dfa.into()))
    }

    /// The language of just these words.
    /// > check finite(["a", "ab"]) == regex("ab?")
    fn finite(cx, members: Vec<Word>) -> Language {
        let dfa = Dfa::of_words(&cx.budget, members.iter())?;
        Ok(Language::regular(format!("finite({:?})", Value::from(members)), dfa.into()))
    }

    /// Every word over an alphabet. As an argument, `Bits*` says the same.
    /// > check all_words("01") == regex("[01]*")
    fn all_words(_, over: Alphabet) -> Language {
        Ok(Language::regular(format!("all_words({over:?})"), Dfa::universal(over).into()))
    }

    /// What is in any of the languages.
    /// > check union(regex("a"), regex("b")) == regex("[ab]")
    fn union(cx, first: Arc<Language>, others: Rest<Arc<Language>>) -> Arc<Language> {
        combined(cx, SetOperation::Union, first, others)
    }

    /// What is in all of the languages.
    /// > check intersection(regex("a*"), regex("(aa|b)*")) == regex("(aa)*")
    fn intersection(cx, first: Arc<Language>, others: Rest<Arc<Language>>) -> Arc<Language> {
        combined(cx, SetOperation::Intersection, first, others)
    }

    /// What is in the first language and in none of the others.
    /// > check difference(regex("a*"), regex("a+")) == finite([""])
    fn difference(cx, first: Arc<Language>, others: Rest<Arc<Language>>) -> Arc<Language> {
        combined(cx, SetOperation::Difference, first, others)
    }
}

fn combined(
    cx: &mut Interpreter,
    operation: SetOperation,
    first: Arc<Language>,
    others: Rest<Arc<Language>>,
) -> Outcome<Arc<Language>> {
    others.0.iter().try_fold(first, |so_far, other| {
        Ok(so_far.combine(cx, operation, other)?.into())
    })
}

fn parse_regex(text: &str, has_alphabet: bool) -> Result<Regex, String> {
    let regex = Regex::parse(text)?;
    if regex.needs_alphabet() && !has_alphabet {
        return Err("`.` and negated classes need an alphabet, as in `regex(\".*\", over: \"01\")`; for the full stop itself, write `\\.`".into());
    }
    Ok(regex)
}

fn regex_literal(arguments: &[Option<Evident>]) -> Result<Type, String> {
    let Some(text) = arguments[0]
        .as_ref()
        .and_then(|argument| argument.literal.as_ref())
    else {
        return Ok(Type::LANGUAGE);
    };
    let has_alphabet = arguments[1].is_some();
    // An alphabet can empty a class, and with it a loop.
    Ok(Type::Language {
        is_evidently_infinite: parse_regex(&text.text(), has_alphabet)?.is_unbounded()
            && !has_alphabet,
    })
}
