//! Reading files.

use crate::automata::Kind;
use crate::base::Word;
use crate::eval::Value;
use crate::eval::convert::Either;
use crate::formats::{Labels, Options, read_text};

type Columns = Option<Either<String, Vec<String>>>;

builtins! {
    /// The machine or the examples in a file. `format` overrides what is recognised. `kind` says
    /// whether a DOT file holds a "dfa", a "mealy" or a "turing" machine. `id`, `symbol`, `output`
    /// and `label` each name a column of a log, or a list of them. In a word list, `tokens` splits
    /// at blanks, and `negatives` names a second file. For JFLAP, `labels` is "symbols" or "strings",
    /// and `blank` is the tape's blank. `index` picks one of several busy beavers.
    /// > save [+"a", -"b"] to "out/few.jsonl"
    /// > check len(load("out/few.jsonl")) == 2
    fn load(
        cx, path: String, format: Option<String>, kind: Option<String>,
        id: Columns, symbol: Columns, output: Columns, label: Columns,
        tokens: Option<bool>, negatives: Option<String>,
        labels: Option<String>, blank: Option<String>, index: Option<usize>,
        start: Option<String>
    ) -> Value {
        let kind = kind.map(|name| Kind::parse(&name).ok_or("`kind` is \"dfa\", \"mealy\" or \"turing\"")).transpose()?;
        let labels = match labels.as_deref() {
            None => None,
            Some("symbols") => Some(Labels::Symbols),
            Some("strings") => Some(Labels::Strings),
            Some("lists") => Some(Labels::Lists),
            Some(_) => return Err("`labels` is \"symbols\", \"strings\" or \"lists\"".into()),
        };
        let columns = [id, symbol, output, label].map(|names| names.map(|names| match names {
            Either::Left(name) => vec![name],
            Either::Right(names) => names,
        }));
        let options = Options { format, kind, start, columns, tokens, labels, blank, index, ..Options::default() };
        match negatives {
            Some(negatives) => cx.load_labelled(&path, &negatives, &options),
            None => cx.load(&path, &options),
        }
    }

    /// The lines of a text file, without their line ends.
    /// > save ["a", "b"] to "out/two.jsonl"
    /// > check len(lines("out/two.jsonl")) == 2
    fn lines(cx, path: String) -> Vec<Word> {
        let text = read_text(&cx.budget, &cx.resolve(&path))?;
        cx.allow_items(text.lines().count())?;
        Ok(text.lines().map(Word::from).collect())
    }

    /// The paths that match a pattern with `*`, `?` or `**`, in the order of their text.
    /// > save ["a"] to "out/class/ann.jsonl"
    /// > check files("out/class/*.jsonl") == ["out/class/ann.jsonl"]
    fn files(cx, pattern: String) -> Vec<String> {
        let folder = cx.resolve("");
        let rooted = std::path::Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&pattern);
        let mut paths = Vec::new();
        for path in glob::glob(&rooted.to_string_lossy()).map_err(|error| format!("bad pattern: {}", error.msg))? {
            cx.budget.count(crate::base::Limit::Items, paths.len())?;
            let path = path.map_err(|error| error.to_string())?;
            let relative = path.strip_prefix(&folder).or_else(|_| path.strip_prefix(folder.strip_prefix(".").unwrap_or(&folder)));
            paths.push(relative.unwrap_or(&path).to_string_lossy().into_owned());
        }
        paths.sort();
        Ok(paths)
    }
}
