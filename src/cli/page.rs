//! `--html`: a script, its results and its pictures as one page that needs nothing else.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ilp::base::Budget;
use ilp::draw::{Drawing, xml_escaped};
use ilp::eval::{Picture, Report, Sink, Step};
use ilp::syntax::tokens::{self, Kind};
use ilp::syntax::{Diagnostic, Source, Sources, Span};

use super::terminal::Terminal;

/// Passes everything on to the terminal, and keeps a copy.
pub struct Page {
    terminal: Arc<Terminal>,
    budget: Budget,
    name: String,
    script: String,
    body: Mutex<Body>,
}

#[derive(Default)]
struct Body {
    html: String,
    /// The bytes of the script that are on the page.
    n_shown: usize,
    /// The bytes up to the end of the line on which the running statement ends.
    n_reached: usize,
    n_steppers: usize,
}

impl Page {
    pub fn new(terminal: Arc<Terminal>, budget: Budget, source: &Source) -> Page {
        Page {
            terminal,
            budget,
            name: source.name.clone(),
            script: source.text.clone(),
            body: Mutex::default(),
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), String> {
        self.body().n_reached = self.script.len();
        self.add("");
        let file_name = Path::new(&self.name).file_name().unwrap_or_default();
        let title = xml_escaped(&file_name.to_string_lossy());
        let page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{}</body>\n</html>\n",
            include_str!("page.css"),
            self.body().html
        );
        ilp::formats::write_atomically(path, page.as_bytes())
    }

    fn body(&self) -> MutexGuard<'_, Body> {
        self.body.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds `html` under the statement that is running.
    fn add(&self, html: &str) {
        let mut body = self.body();
        let source = self.script[body.n_shown..body.n_reached].replace("\r\n", "\n");
        if !source.trim().is_empty() {
            body.html += &format!(
                "<pre class=\"source\">{}</pre>\n",
                highlighted(source.trim_matches('\n'))
            );
        }
        body.n_shown = body.n_reached;
        body.html += html;
    }

    fn picture(&self, picture: &Picture) -> String {
        let figure = self.figure(&picture.drawing);
        if picture.steps.len() < 2 {
            return figure;
        }
        self.body().n_steppers += 1;
        let group = format!("steps{}", self.body().n_steppers);
        let step = |(number, step): (usize, &Step)| {
            format!(
                "<input type=\"radio\" name=\"{group}\" id=\"{group}-{number}\"{}><label for=\"{group}-{number}\">{number}</label>\
                 <div class=\"step\">{}{}</div>\n",
                if number == picture.first_step {
                    " checked"
                } else {
                    ""
                },
                block("caption", &step.caption),
                step.drawing
                    .as_ref()
                    .map(|drawing| self.figure(drawing))
                    .unwrap_or_default()
            )
        };
        let steps: String = (picture.first_step..)
            .zip(&picture.steps)
            .map(step)
            .collect();
        format!(
            "{figure}<fieldset class=\"steps\"><legend>Step by step: click a number, then use the arrow keys</legend>\n{steps}</fieldset>\n"
        )
    }

    fn figure(&self, drawing: &Drawing) -> String {
        match drawing.to_image(&self.budget, "svg") {
            Ok(image) => {
                // Graphviz writes an XML prologue, which has no place in HTML.
                let image = String::from_utf8_lossy(&image);
                format!(
                    "<figure>{}</figure>\n",
                    &image[image.find("<svg").unwrap_or(0)..]
                )
            }
            Err(failure) => block("message", &format!("no picture: {failure}")),
        }
    }
}

impl Sink for Page {
    fn begin(&self, sources: &Sources, statement: Span) {
        if sources.get(statement.source).text == self.script {
            let end = statement.range().end;
            let line_end = self.script[end..]
                .find('\n')
                .map_or(self.script.len(), |offset| end + offset + 1);
            let mut body = self.body();
            body.n_reached = body.n_reached.max(line_end);
        }
    }

    fn report(&self, sources: &Sources, report: &Report) -> io::Result<()> {
        self.terminal.report(sources, report)?;
        let verdict = report.fields.iter().find(|(key, _)| *key == "verdict");
        let verdict = verdict
            .map(|(_, verdict)| format!(" {verdict}"))
            .unwrap_or_default();
        self.add(&block(&format!("result{verdict}"), &report.text));
        match report.pictures(&self.budget) {
            Ok(pictures) => pictures
                .iter()
                .for_each(|picture| self.add(&self.picture(picture))),
            Err(fault) => self.diagnose(sources, &fault.diagnostic(ilp::syntax::Severity::Warning)),
        }
        Ok(())
    }

    fn diagnose(&self, sources: &Sources, diagnostic: &Diagnostic) {
        self.terminal.diagnose(sources, diagnostic);
        self.add(&block(
            "message",
            diagnostic.render(sources, false).trim_end(),
        ));
    }
}

fn block(class: &str, text: &str) -> String {
    format!("<pre class=\"{class}\">{}</pre>\n", xml_escaped(text))
}

fn highlighted(source: &str) -> String {
    let (mut html, mut end) = (String::new(), 0);
    for token in tokens::scan(source) {
        let tag = match token.kind {
            Kind::Comment => "i",
            Kind::Text | Kind::Number => "span",
            _ if token.is_keyword() => "b",
            _ => continue,
        };
        html += &format!(
            "{}<{tag}>{}</{tag}>",
            xml_escaped(&source[end..token.start]),
            xml_escaped(token.text)
        );
        end = token.end();
    }
    html + &xml_escaped(&source[end..])
}
