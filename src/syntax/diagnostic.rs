//! Messages about a place in a source. This is the only module that knows ariadne.

use std::sync::Arc;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use super::{Source, Sources, Span};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    /// The run ended without an answer, and without a mistake.
    Stopped,
    Warning,
    Note,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The places, the main one first, each with a remark that may be empty.
    pub labels: Vec<(Span, String)>,
    /// A line of a data file that is at fault.
    pub excerpt: Option<Arc<Source>>,
    pub help: Option<String>,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "stopped", "warning", "note"][self as usize]
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity,
            message: message.into(),
            labels: Vec::new(),
            excerpt: None,
            help: None,
        }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message).label(span, "")
    }

    pub fn label(mut self, span: Span, remark: impl Into<String>) -> Diagnostic {
        self.labels.push((span, remark.into()));
        self
    }

    pub fn help(self, help: Option<String>) -> Diagnostic {
        Diagnostic { help, ..self }
    }

    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let (code, tint) = [
            (31, Color::Red),
            (33, Color::Yellow),
            (33, Color::Yellow),
            (36, Color::Cyan),
        ][self.severity as usize];
        let name = self.severity.name();
        let heading = if colour {
            format!("\x1b[1;{code}m{name}:\x1b[0m")
        } else {
            format!("{name}:")
        };
        let mut text = format!("{heading} {}\n", self.message);
        if let Some(source) = &self.excerpt {
            text += &snippet(source, 0..source.text.len(), "", colour.then_some(tint));
        }
        for (span, remark) in &self.labels {
            text += &snippet(
                sources.get(span.source),
                span.range(),
                remark,
                colour.then_some(tint),
            );
        }
        if let Some(help) = &self.help {
            text += &format!("help: {help}\n");
        }
        text
    }
}

/// The first line of `range`, underlined. Ariadne gets only that line, cut to a readable width
/// and without control characters, which also keeps it from every span that it would panic on.
fn snippet(
    source: &Source,
    range: std::ops::Range<usize>,
    remark: &str,
    tint: Option<Color>,
) -> String {
    const CONTEXT: usize = 100;
    let text = &source.text;
    let start = text.floor_char_boundary(range.start);
    let line_end = text[start..]
        .find('\n')
        .map_or(text.len(), |length| start + length);
    let end = text.floor_char_boundary(range.end.clamp(start, line_end).min(start + CONTEXT));
    let line_start = source.line_start(start);
    let window = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)))
        ..text.floor_char_boundary(line_end.min(end + CONTEXT));
    let visible = |part: &str| {
        part.replace(
            |letter: char| {
                letter != '\t' && (letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'))
            },
            " ",
        )
    };
    let (before, marked) = (
        visible(&text[window.start..start]),
        visible(&text[start..end]),
    );
    // Ariadne numbers the margin by the lines that it is given, whatever offset it is told.
    let before = "\n".repeat(source.line_at(start) - 1) + &before;
    let line = format!("{before}{marked}{} ", visible(&text[end..window.end]));
    let first_width = line[before.len()..]
        .chars()
        .next()
        .map_or(0, char::len_utf8);
    let span = (
        source.name.as_str(),
        before.len()..before.len() + marked.trim_end().len().max(first_width),
    );
    let config = Config::default()
        .with_index_type(IndexType::Byte)
        .with_color(tint.is_some())
        .with_compact(false);
    let mut label =
        Label::new(span.clone()).with_message(if remark.is_empty() { "here" } else { remark });
    if let Some(tint) = tint {
        label = label.with_color(tint);
    }
    let cache = (source.name.as_str(), ariadne::Source::from(line.as_str()));
    let mut bytes = Vec::new();
    let _ = Report::build(ReportKind::Error, span)
        .with_config(config)
        .with_label(label)
        .finish()
        .write(cache, &mut bytes);
    // The first line is ariadne's own heading.
    String::from_utf8_lossy(&bytes)
        .lines()
        .skip(1)
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}
