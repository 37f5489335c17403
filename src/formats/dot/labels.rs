//! The ways in which tools write a symbol, an output or acceptance into a label.

use super::graph::Text;
use crate::automata::Move;

/// The text that Graphviz would show. In an HTML label, a line break becomes a line end.
pub fn shown(label: &Text) -> String {
    if label.is_html {
        return decode_entities(&without_tags(&label.raw));
    }
    decode_entities(&unescaped(&label.raw))
}

pub fn unescaped(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut letters = raw.chars();
    while let Some(letter) = letters.next() {
        match (letter, if letter == '\\' { letters.next() } else { None }) {
            (_, Some('n' | 'l' | 'r')) => text.push('\n'),
            (_, Some('\\')) => text.push('\\'),
            (_, other) => text.extend([letter].into_iter().chain(other)),
        }
    }
    text
}

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or((piece, ""));
        match tag.trim_matches(['/', ' ']).to_lowercase().as_str() {
            "br" => text.push('\n'),
            "td" => text.push(' '),
            _ => {}
        }
        text.push_str(rest);
    }
    text
}

fn decode_entities(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let entity = piece.split_once(';').and_then(|(name, rest)| {
            let letter = match name {
                "amp" => '&',
                "lt" => '<',
                "gt" => '>',
                "quot" => '"',
                "epsilon" => 'ε',
                "lambda" => 'λ',
                _ => {
                    let digits = name.strip_prefix('#')?;
                    let hex = digits.strip_prefix(['x', 'X']);
                    char::from_u32(
                        u32::from_str_radix(
                            hex.unwrap_or(digits),
                            if hex.is_some() { 16 } else { 10 },
                        )
                        .ok()?,
                    )?
                }
            };
            Some((letter, rest))
        });
        let (letter, rest) = entity.unwrap_or(('&', piece));
        decoded.push(letter);
        decoded.push_str(rest);
    }
    decoded
}

/// The inputs of a Mealy edge and their one output.
pub fn inputs_and_output(label: &Text) -> Option<(Vec<String>, String)> {
    let text = shown(label);
    let trimmed = |part: &str| Some(part.trim().to_owned()).filter(|part| !part.is_empty());
    // Above a line break stand several inputs, and a slash below it belongs to the output.
    if label.is_html
        && let Some((inputs, output)) = text.split_once('\n')
    {
        return Some((
            inputs.split(" | ").map(trimmed).collect::<Option<_>>()?,
            trimmed(output)?,
        ));
    }
    let (input, output) = text.split_once(" / ").or_else(|| text.split_once('/'))?;
    Some((vec![trimmed(input)?], trimmed(output)?))
}

/// The output in a Moore state's label: `{ state | output }` or `state / output`.
pub fn moore_output(label: &Text) -> Option<String> {
    let text = shown(label);
    let text = text.trim();
    let record = text
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let (_, output) = record
        .unwrap_or(text)
        .split_once('|')
        .or_else(|| text.split_once(" / "))?;
    Some(output.trim().to_owned()).filter(|output| !output.is_empty())
}

/// The types that FlexFringe counts as ending in a state, from `… fin: 1:438 , path: …`.
pub fn final_types(label: &Text) -> Option<Vec<String>> {
    let text = shown(label);
    let (_, counts) = text.split_once("fin:")?;
    let counts = counts
        .split("path:")
        .next()?
        .split(',')
        .filter_map(|count| count.trim().rsplit_once(':'));
    Some(
        counts
            .filter(|(_, count)| *count != "0")
            .map(|(name, _)| name.to_owned())
            .collect(),
    )
}

/// Whether a label is how people write the empty word.
pub fn is_empty_word(text: &str) -> bool {
    matches!(text, "ε" | "λ" | "ϵ" | "Λ")
}

/// A Turing machine's `1 R` or `1,R`.
pub fn write_and_move(action: &str) -> Option<(&str, Move)> {
    let (write, movement) = action.rsplit_once([' ', ','])?;
    Some((write.trim_end_matches([' ', ',']), Move::parse(movement)?))
}

/// Such as `a, b` or `a/0, b/1`, but not `ACK(V,V,0)`.
pub fn looks_like_several(text: &str) -> bool {
    let parts: Vec<&str> = text.split([',', '\n']).map(str::trim).collect();
    let is_name = |part: &&str| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    parts.len() > 1 && (parts.iter().all(is_name) || parts.iter().all(|part| part.contains('/')))
}

/// Such as `GET /api/a`.
pub fn looks_like_a_path(text: &str) -> bool {
    !text.contains(" / ")
        && !text.contains('\n')
        && (text.contains(" /") || text.matches('/').count() > 1)
}
