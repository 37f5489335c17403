//! Finding a log's header, and which columns play which role.

use csv::StringRecord;

use crate::base::text::{clipped, listed, quoted};
use crate::formats::{Options, ReadError};

/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 20;

/// The usual names for the case, the symbol, the output and the label: those of XES, of
/// FlexFringe before and now, and plain ones. A name that ends in `:` is a prefix.
const CONVENTIONS: [[&[&str]; 4]; 4] = [
    [&["case:concept:name"], &["concept:name"], &[], &[]],
    [&["ff_id"], &["ff_symb"], &["ff_eval"], &["ff_ttype"]],
    [
        &["id", "id:"],
        &["symb", "symb:"],
        &["eval", "eval:"],
        &["type", "type:"],
    ],
    [
        &["case", "case_id", "case id", "caseid"],
        &["symbol", "activity"],
        &["output"],
        &["label"],
    ],
];

/// The convention in which a second column of a role is another candidate, and not a further part.
const PLAIN: usize = 3;

pub(super) struct Header {
    pub delimiter: u8,
    /// How many rows it and the titles take.
    pub n_rows: usize,
    pub width: usize,
    /// The columns of the case, the symbol, the output and the label.
    pub roles: [Vec<usize>; 4],
    pub is_flexfringe: bool,
}

pub(super) fn rows(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// The line on which a row starts. Its position is before any blank lines above it.
pub(super) fn line_of(text: &str, row: &StringRecord) -> usize {
    row.position().map_or(1, |position| {
        let skipped = text.as_bytes()[position.byte() as usize..]
            .iter()
            .take_while(|byte| b"\r\n".contains(byte));
        position.line() as usize + skipped.filter(|&&byte| byte == b'\n').count()
    })
}

/// The first row that has the columns, under any delimiter.
pub(super) fn header(text: &str, options: &Options) -> Result<Header, ReadError> {
    let mut candidates = Vec::new();
    for delimiter in *b",;\t" {
        let first = rows(text, delimiter)
            .into_records()
            .map_while(Result::ok)
            .take(MOST_TITLE_ROWS + 1);
        candidates.extend(
            (1..)
                .zip(first)
                .map(|(n_rows, row)| (n_rows, delimiter, row)),
        );
    }
    candidates.sort_by_key(|(n_rows, ..)| *n_rows);
    let found = candidates.iter().find_map(|&(n_rows, delimiter, ref row)| {
        let roles = roles(row, options)?;
        let is_flexfringe = roles[3]
            .iter()
            .all(|&column| row[column].to_lowercase().contains("type"));
        Some(Header {
            delimiter,
            n_rows,
            width: row.len(),
            roles,
            is_flexfringe,
        })
    });
    if let Some(header) = found {
        return Ok(header);
    }
    let filled = |row: &StringRecord| {
        row.iter()
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .map(|cell| quoted(&clipped(cell, 40)))
            .collect::<Vec<_>>()
    };
    let (.., widest) = candidates
        .iter()
        .rev()
        .max_by_key(|(.., row)| filled(row).len())
        .ok_or("the file is empty")?;
    let missing = options.columns.iter().flatten().flatten().find_map(|name| {
        match matching(widest, |cell| cell == name.trim().to_lowercase()).len() {
            0 => Some(format!("there is no column {}", quoted(name))),
            1 => None,
            _ => Some(format!("several columns are called {}", quoted(name))),
        }
    });
    let problem = missing.unwrap_or(
        "say which columns hold the case and the event, with `id:` and `symbol:`".into(),
    );
    Err(ReadError::at(
        line_of(text, widest),
        format!(
            "{problem}; the columns are {}",
            listed(&filled(widest), "and")
        ),
    ))
}

fn matching(row: &StringRecord, is_match: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..row.len())
        .filter(|&column| is_match(&row[column].trim().to_lowercase()))
        .collect()
}

fn roles(row: &StringRecord, options: &Options) -> Option<[Vec<usize>; 4]> {
    let named = |name: &String| match matching(row, |cell| cell == name.trim().to_lowercase())[..] {
        [column] => Some(column),
        _ => None,
    };
    let mut chosen: [Option<Vec<usize>>; 4] = Default::default();
    for (role, names) in options.columns.iter().enumerate() {
        if let Some(names) = names {
            chosen[role] = Some(names.iter().map(named).collect::<Option<_>>()?);
        }
    }
    let usual = |convention: usize, role: usize| {
        let columns = matching(row, |cell| {
            CONVENTIONS[convention][role]
                .iter()
                .any(|&name| cell == name || name.ends_with(':') && cell.starts_with(name))
        });
        if convention == PLAIN && columns.len() > 1 {
            Vec::new()
        } else {
            columns
        }
    };
    let (id, symbol) = (0..CONVENTIONS.len())
        .map(|convention| {
            [0, 1]
                .map(|role| {
                    chosen[role]
                        .clone()
                        .unwrap_or_else(|| usual(convention, role))
                })
                .into()
        })
        .find(|(id, symbol): &(Vec<_>, Vec<_>)| !id.is_empty() && !symbol.is_empty())?;
    // Only a file that follows a convention can be trusted to mean its other names.
    let followed = (0..CONVENTIONS.len())
        .find(|&convention| usual(convention, 0) == id && usual(convention, 1) == symbol);
    let [output, label] = [2, 3].map(|role| {
        chosen[role]
            .clone()
            .or(followed.map(|convention| usual(convention, role)))
            .unwrap_or_default()
    });
    Some([id, symbol, output, label])
}
