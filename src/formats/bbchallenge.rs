//! The busy beaver notation: `1RB1LB_1LA1RZ` has a row for each state and a triple for each symbol.

use std::collections::BTreeSet;

use super::program::{Instruction, Program};
use super::{Advised, Content, Format, ReadError, Reader, lines};
use crate::automata::Move;
use crate::base::text::counted;

pub(super) const FORMAT: Format = Format {
    name: "bbchallenge",
    extensions: &["bb"],
    recognises: |text| {
        machines(text).next().is_some_and(|(_, line)| {
            line.len() >= 6
                && line
                    .as_bytes()
                    .first_chunk()
                    .is_some_and(|first| triple(first).is_some())
                && line.contains(['L', 'R'])
                && line.bytes().all(|byte| {
                    byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"_- \t".contains(&byte)
                })
        })
    },
    read,
    write: None,
};

fn machines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines::filled(text).filter(|(_, line)| !line.starts_with('#'))
}

/// The inner none is `---`, which leaves a rule out.
fn triple(text: &[u8; 3]) -> Option<Option<(char, Move, u8)>> {
    match *text {
        [b'-', b'-', b'-'] => Some(None),
        [
            write @ b'0'..=b'9',
            movement @ (b'L' | b'R'),
            next @ b'A'..=b'Z',
        ] => Some(Some((
            write.into(),
            if movement == b'L' {
                Move::Left
            } else {
                Move::Right
            },
            next,
        ))),
        _ => None,
    }
}

/// The rows of a machine that does not show where they end. Each row but the first must be one that
/// some rule leads to, and as few letters as can be are left to halt. None if that leaves a choice.
fn unmarked_rows(text: &[u8]) -> Option<Vec<&[u8]>> {
    let rules = || text.as_chunks().0.iter().filter_map(|text| triple(text)?);
    let targets: BTreeSet<usize> = rules().map(|(.., next)| usize::from(next - b'A')).collect();
    let n_written = rules()
        .filter_map(|(write, ..)| write.to_digit(10))
        .max()
        .map_or(0, |digit| digit as usize + 1);
    let mut readings: Vec<(usize, usize)> = (n_written.max(2)..=10)
        .map(|n_symbols| 3 * n_symbols)
        .filter(|&width| text.len().is_multiple_of(width))
        .filter(|width| (1..text.len() / width).all(|row| targets.contains(&row)))
        .map(|width| (targets.range(text.len() / width..).count(), width))
        .collect();
    readings.sort_unstable();
    match readings[..] {
        [] if text.len() < 12 => Some(vec![text]),
        [] => None,
        [(fewest, _), (next, _), ..] if fewest == next => None,
        [(_, width), ..] => Some(text.chunks(width).collect()),
    }
}

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let (index, n_machines) = (reader.options.index, machines(reader.text).count());
    if n_machines == 0 {
        return Err("the file holds no machine".into());
    }
    let has = format!("the file has {}", counted(n_machines, "machine"));
    let (line, text) = machines(reader.text)
        .nth(index.unwrap_or(0))
        .ok_or_else(|| {
            format!(
                "{has}, and {} counts from 0",
                reader.advice("index", Advised::Unspecified)
            )
        })?;
    if n_machines > 1 && index.is_none() {
        let advice = reader.advice("index", Advised::Number(1));
        reader.notes.push(format!(
            "{has}, and the first was taken; {advice} takes the second"
        ));
    }
    // The older form has one blank between triples, and two between rows.
    let gap = if text.contains('_') { "_" } else { "  " };
    let marked: Vec<String> = text
        .split(gap)
        .map(|row| row.split_whitespace().collect::<String>())
        .filter(|row| gap == "_" || !row.is_empty())
        .collect();
    let mut rows: Vec<&[u8]> = marked.iter().map(String::as_bytes).collect();
    // Two blanks after every triple mark no rows either.
    let whole = marked.concat();
    let is_unmarked = rows.len() == 1 || (gap != "_" && rows.iter().all(|row| row.len() == 3));
    let (triples, rest) = whole.as_bytes().as_chunks();
    if is_unmarked && rest.is_empty() && triples.iter().all(|text| triple(text).is_some()) {
        rows = unmarked_rows(whole.as_bytes()).ok_or_else(|| {
            ReadError::at(
                line,
                "it is not clear where each state's row ends; put `_` between the rows",
            )
        })?;
        if rows.len() > 1 {
            reader.notes.push(format!(
                "it has no `_` between its rows, and was read as {} with {} each",
                counted(rows.len(), "state"),
                counted(rows[0].len() / 3, "symbol")
            ));
        }
    }
    let width = rows[0].len();
    if rows.len() > 26
        || !(3..=30).contains(&width)
        || !width.is_multiple_of(3)
        || rows.iter().any(|row| row.len() != width)
    {
        return Err(ReadError::at(
            line,
            "expected up to 26 rows split by `_`, each with one triple for each of up to 10 symbols",
        ));
    }
    let name = |letter: u8| char::from(letter).to_string();
    let mut program = Program::new("A", '0'.into());
    (b'A'..)
        .take(rows.len())
        .for_each(|state| program.state(&name(state)));
    for (state, row) in (b'A'..).zip(&rows) {
        for (read, written) in ('0'..).zip(row.as_chunks().0) {
            let refusal = || {
                ReadError::at(
                    line,
                    format!(
                        "expected a triple such as `1RB` or `---`, found `{}`",
                        String::from_utf8_lossy(written)
                    ),
                )
            };
            if let Some((write, movement, next)) = triple(written).ok_or_else(refusal)? {
                let halts = usize::from(next - b'A') >= rows.len();
                program.rule(
                    &name(state),
                    read.into(),
                    Instruction {
                        line,
                        write: write.into(),
                        movement,
                        next: &name(next),
                        halts,
                    },
                )?;
            }
        }
    }
    program.finish(reader)
}
