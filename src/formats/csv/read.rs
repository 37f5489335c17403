//! Gathering the rows of a log into traces.

use std::borrow::Cow;

use csv::StringRecord;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::columns::{header, line_of, rows};
use super::unguarded;
use crate::base::text::{counted, joined, quoted};
use crate::base::{Limit, Symbol, SymbolCache, Word};
use crate::formats::{Content, ReadError, Reader};
use crate::sample::{Example, Observation};

#[derive(Default)]
struct Case {
    line: usize,
    input: Vec<Symbol>,
    output: Vec<Symbol>,
    label: Option<Observation>,
}

/// Several columns of one role are joined as FlexFringe joins them.
fn cell<'a>(row: &'a StringRecord, columns: &[usize]) -> Cow<'a, str> {
    let part = |&column: &usize| unguarded(row[column].trim());
    match columns {
        [column] => part(column).into(),
        _ => joined(columns.iter().map(part), "__").into(),
    }
}

fn label(text: &str) -> Result<Observation, String> {
    match text.to_lowercase().as_str() {
        "1" | "+" | "true" | "yes" => Ok(Observation::Label(true)),
        "0" | "-" | "false" | "no" => Ok(Observation::Label(false)),
        "?" | "-1" => Ok(Observation::Unlabelled),
        _ => Err(format!(
            "expected the label 1, 0, true, false or ?, found {}; `label: []` leaves the labels out",
            quoted(text)
        )),
    }
}

pub(super) fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let text = reader.text;
    let header = header(text, reader.options)?;
    let [id, symbol, output, labels] = &header.roles;
    let n_needed = header
        .roles
        .iter()
        .flatten()
        .max()
        .map_or(0, |last| last + 1);
    let mut cases: IndexMap<Box<str>, Case, FxBuildHasher> = IndexMap::default();
    let (mut rows, mut row, mut cache) = (
        rows(text, header.delimiter),
        StringRecord::new(),
        SymbolCache::default(),
    );
    let (mut n_rows, mut current, mut names, mut first_swallowed) =
        (0, 0, StringRecord::new(), None);
    while rows
        .read_record(&mut row)
        .map_err(|error| error.to_string())?
    {
        n_rows += 1;
        reader.budget.count(Limit::Cells, n_rows)?;
        if n_rows == header.n_rows {
            names = row.clone();
        }
        // Exports that were joined repeat their header.
        if n_rows <= header.n_rows || row == names || row.iter().all(|cell| cell.trim().is_empty())
        {
            continue;
        }
        let refuse = |message: String| ReadError::at(line_of(text, &row), message);
        let raw = row.position().map_or(&[][..], |start| {
            &text.as_bytes()[start.byte() as usize..rows.position().byte() as usize]
        });
        if row.as_slice().contains('\n')
            && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
        {
            return Err(refuse("a quote is opened here and never closed".into()));
        }
        let is_row = |line: &str| line.split(char::from(header.delimiter)).count() == header.width;
        if first_swallowed.is_none()
            && row.as_slice().contains('\n')
            && row.iter().any(|cell| cell.lines().skip(1).any(is_row))
        {
            first_swallowed = Some(line_of(text, &row));
        }
        if row.len() < n_needed
            || row
                .iter()
                .skip(header.width)
                .any(|cell| !cell.trim().is_empty())
        {
            return Err(refuse(format!(
                "the row has {}, but the header has {}",
                counted(row.len(), "cell"),
                header.width
            )));
        }
        let (name, event) = (cell(&row, id), cell(&row, symbol));
        if name.is_empty() {
            return Err(refuse("the row names no case".into()));
        }
        let mut is_first = false;
        if cases
            .get_index(current)
            .is_none_or(|(last, _)| **last != *name)
        {
            current = cases.get_index_of(&*name).unwrap_or(cases.len());
            is_first = current == cases.len();
            if is_first {
                cases.insert(
                    name.as_ref().into(),
                    Case {
                        line: line_of(text, &row),
                        ..Case::default()
                    },
                );
                reader.budget.allow(Limit::Items, cases.len())?;
            }
        }
        let case = &mut cases[current];
        // A case of one row without an event is the empty trace.
        if !is_first && (event.is_empty() || case.input.is_empty()) {
            let line = if event.is_empty() {
                line_of(text, &row)
            } else {
                case.line
            };
            return Err(ReadError::at(line, "the row names no event"));
        }
        if !event.is_empty() {
            case.input.push(cache.get(&event));
            if !output.is_empty() {
                let given = Some(cell(&row, output)).filter(|given| !given.is_empty());
                case.output.push(cache.get(&given.ok_or_else(|| {
                    refuse("the row has no output; `output: []` leaves the outputs out".into())
                })?));
            }
        }
        if !labels.is_empty()
            && output.is_empty()
            && let given = cell(&row, labels)
            && !given.is_empty()
        {
            let given = label(&given).map_err(refuse)?;
            if *case.label.get_or_insert(given.clone()) != given {
                return Err(refuse(format!(
                    "case {} has another label in an earlier row",
                    quoted(&name)
                )));
            }
        }
    }
    if let Some(line) = first_swallowed {
        reader.notes.push(format!("a quote on line {line} makes one cell of lines that look like rows; if it is a stray one, remove it"));
    }
    if let Some(empty) = cases.values().find(|case| case.input.is_empty()) {
        reader.notes.push(format!("line {} names a case and no event, and was read as the empty trace; remove it if that is not meant", empty.line));
    }
    let is_zero = |case: &Case| case.label == Some(Observation::Label(false));
    let is_unlabelled = !cases.is_empty()
        && header.is_flexfringe
        && reader.options.columns[3].is_none()
        && cases.values().all(is_zero);
    if is_unlabelled {
        reader.notes.push("every type is 0, as in FlexFringe's logs without labels, so the traces were read as positive; name the column with `label:` to read them as negative".into());
    }
    let example = |case: Case| {
        let observation = match case.label {
            _ if !output.is_empty() => Observation::Output(case.output.into(), None),
            _ if labels.is_empty() || is_unlabelled => Observation::Member,
            label => label.unwrap_or(Observation::Unlabelled),
        };
        Example::new(Word::from(case.input), observation).on_line(case.line)
    };
    Ok(cases.into_values().map(example).collect::<Vec<_>>().into())
}
