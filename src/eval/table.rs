//! Rows under named columns.

use std::fmt;

use super::Value;
use crate::base::text::aligned;

pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: Vec<Vec<Value>>,
    ) -> Table {
        Table {
            columns: columns.into_iter().map(Into::into).collect(),
            rows,
        }
    }

    /// The text of a file with this extension.
    pub fn file_text(&self, extension: &str) -> Result<String, String> {
        let cell = |value: &Value| match value {
            Value::None => String::new(),
            _ => value.to_string(),
        };
        match extension {
            "csv" => crate::formats::csv_text(
                [self.columns.clone()]
                    .into_iter()
                    .chain(self.rows.iter().map(|row| row.iter().map(cell).collect())),
            ),
            "jsonl" => Ok(self.json_rows().map(|row| format!("{row}\n")).collect()),
            _ => Err("a table is saved as .csv or .jsonl".into()),
        }
    }

    /// An object for each row.
    pub fn json_rows(&self) -> impl Iterator<Item = serde_json::Value> {
        self.rows.iter().map(|row| {
            self.columns
                .iter()
                .zip(row)
                .map(|(name, cell)| (name.as_str(), cell.to_json()))
                .collect()
        })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |cell: &Value| match cell {
            Value::None => "-".into(),
            Value::Real(real) => format!("{real:.4}"),
            Value::Word(word) => word.to_string().replace('\n', " "),
            _ => cell.brief(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(shown).collect());
        f.write_str(&aligned(
            &[self.columns.clone()]
                .into_iter()
                .chain(rows)
                .collect::<Vec<_>>(),
        ))
    }
}
