//! A Turing machine's run: the tape across, and time downwards.

use indexmap::IndexSet;

use super::scene::{Anchor, GREY, INK, RED, Scene};
use super::text::{LINE_HEIGHT, shown, width_of};
use crate::automata::{Execution, Turing};
use crate::base::text::{clipped, grouped};
use crate::base::{Budget, Stop, Symbol};

/// Beyond these, rows and columns are taken at even intervals.
const MOST_ROWS: u64 = 200;
const MOST_COLUMNS: usize = 200;
/// The most rows and columns at which cells are still large enough for their symbols.
const MOST_LETTERED: usize = 64;
const FILLS: [&str; 7] = [
    "#9ccbea", "#f5d08c", "#9ad8c3", "#e6bcd3", "#c7c1ea", "#f0eba0", "#c4c9cf",
];
const BLANK_FILL: &str = "#f6f8fa";

pub fn spacetime(
    budget: &Budget,
    turing: &Turing,
    input: &[Symbol],
    n_steps: u64,
    heading: &str,
    result: &str,
) -> Result<Scene, Stop> {
    let stride = n_steps.div_ceil(MOST_ROWS).max(1);
    let each_row = |look: &mut dyn FnMut(&Execution)| {
        let mut execution = Execution::new(turing, input);
        look(&execution);
        for _ in 0..n_steps.div_ceil(stride) {
            execution.advance(budget, stride.min(n_steps - execution.n_steps()))?;
            look(&execution);
        }
        budget.poll()
    };
    let (mut first, mut end, mut n_rows) = (0, 1, 0);
    each_row(&mut |execution| {
        let (head, written) = (execution.head(), execution.written());
        let used = if written.is_empty() {
            head..head
        } else {
            written
        };
        (first, end, n_rows) = (
            first.min(used.start).min(head),
            end.max(used.end).max(head + 1),
            n_rows + 1,
        );
    })?;
    let spacing = end.abs_diff(first).div_ceil(MOST_COLUMNS);
    let n_columns = end.abs_diff(first).div_ceil(spacing);
    let is_lettered = n_rows.max(n_columns) <= MOST_LETTERED;
    let size = if is_lettered {
        (20.0, 20.0)
    } else {
        (
            (600 / n_columns).min(12) as f64,
            (600 / n_rows).min(12) as f64,
        )
    };
    let (mut scene, mut symbols, mut row) = (Scene::default(), IndexSet::new(), 0);
    each_row(&mut |execution| {
        let y = (row as f64 + 0.5) * size.1;
        let cells: Vec<Symbol> = (first..end)
            .step_by(spacing)
            .map(|position| execution.cell(position))
            .collect();
        let mut column = 0;
        for run in cells.chunk_by(|one, next| one == next && !is_lettered) {
            let centre = ((column as f64 + run.len() as f64 / 2.0) * size.0, y);
            let is_blank = run[0] == Symbol::BLANK;
            let fill = if is_blank {
                BLANK_FILL
            } else {
                FILLS[symbols.insert_full(run[0]).0 % FILLS.len()]
            };
            scene.rectangle(
                centre,
                (run.len() as f64 * size.0, size.1),
                fill,
                is_lettered.then_some("#ffffff"),
            );
            if is_lettered && !is_blank {
                scene.text(
                    centre,
                    Anchor::Middle,
                    String::from_iter(run[0].to_string().chars().take(2)),
                    INK,
                );
            }
            column += run.len();
        }
        let head = (
            ((execution.head().abs_diff(first) / spacing) as f64 + 0.5) * size.0,
            y,
        );
        if is_lettered {
            scene.rectangle(head, (size.0 - 2.0, size.1 - 2.0), "none", Some(INK));
            scene.text(
                (n_columns as f64 * size.0 + 8.0, y),
                Anchor::Start,
                clipped(&execution.state_name(turing), 30),
                INK,
            );
        } else {
            scene.rectangle(head, size, RED, None);
        }
        if is_lettered || row % 20 == 0 {
            scene.text((-8.0, y), Anchor::End, grouped(execution.n_steps()), GREY);
        }
        row += 1;
    })?;
    scene.text(
        (0.0, -2.2 * LINE_HEIGHT),
        Anchor::Start,
        clipped(heading, 100),
        INK,
    );
    scene.text(
        (0.0, -1.1 * LINE_HEIGHT),
        Anchor::Start,
        clipped(result, 100),
        GREY,
    );
    let (mut x, y) = (0.0, n_rows as f64 * size.1 + LINE_HEIGHT);
    if !is_lettered || symbols.iter().any(|symbol| symbol.as_char().is_none()) {
        let key = symbols
            .iter()
            .zip(FILLS)
            .map(|(&symbol, fill)| (clipped(&shown(symbol), 20), fill));
        for (name, fill) in key.chain((!is_lettered).then(|| ("head".into(), RED))) {
            scene.rectangle((x + 6.0, y), (12.0, 12.0), fill, None);
            scene.text((x + 17.0, y), Anchor::Start, &name, INK);
            x += width_of([name]) + 32.0;
        }
    }
    if stride > 1 || spacing > 1 {
        let note = format!(
            "shown: one step in {}, one cell in {}",
            grouped(stride),
            grouped(spacing as u64)
        );
        scene.text((0.0, y + 1.3 * LINE_HEIGHT), Anchor::Start, note, GREY);
    }
    Ok(scene)
}
