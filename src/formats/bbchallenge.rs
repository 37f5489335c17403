//! The busy beaver notation: `1RB1LB_1LA1RZ` has a row for each state and a triple for each symbol.

use super::program::{Instruction, Program};
use super::{Content, Format, ReadError, Reader, lines};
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

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let (index, n_machines) = (reader.options.index, machines(reader.text).count());
    let has = format!("the file has {}", counted(n_machines, "machine"));
    let (line, text) = machines(reader.text)
        .nth(index.unwrap_or(0))
        .ok_or_else(|| format!("{has}, and `index` counts from 0"))?;
    if n_machines > 1 && index.is_none() {
        reader.notes.push(format!(
            "{has}, and the first was taken; `index: 1` takes the second"
        ));
    }
    // The older form has one blank between triples, and two between rows.
    let text = text.replace("  ", "_").replace([' ', '\t'], "");
    let rows: Vec<&[u8]> = text.as_bytes().split(|&byte| byte == b'_').collect();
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
