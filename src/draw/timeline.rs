//! A learner's run: a row for each guess, with a bar over the examples for which it stood.

use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordusize;

use super::scene::{Anchor, BLUE, GREY, INK, RULE, Scene};
use super::text::width_of;
use crate::base::text::{clipped, grouped};

const WIDTH: f64 = 360.0;
const ROW: f64 = 22.0;

pub struct Change {
    /// From the number of examples read when the guess was made, to that at the next one.
    pub stood: Range<usize>,
    pub example: String,
    pub guess: String,
}

pub fn timeline(changes: &[Change], n_examples: usize, heading: &str, result: &str) -> Scene {
    let mut scene = Scene::default();
    let x_of = |n_read: usize| WIDTH * n_read as f64 / (n_examples + 1) as f64;
    let bottom = ROW * (changes.len() as f64 + 0.7);
    for tick in RangedCoordusize::from(0..n_examples.max(1)).key_points(8) {
        scene.line(&[(x_of(tick), ROW / 2.0), (x_of(tick), bottom)], RULE, 1.0);
        scene.text(
            (x_of(tick), bottom + 10.0),
            Anchor::Middle,
            grouped(tick as u64),
            GREY,
        );
    }
    let guesses: Vec<String> = changes
        .iter()
        .map(|change| clipped(&change.guess, 48))
        .collect();
    for (row, (change, guess)) in (1..).zip(changes.iter().zip(&guesses)) {
        let (y, start, end) = (
            ROW * row as f64,
            x_of(change.stood.start),
            x_of(change.stood.end),
        );
        let fill = if row == changes.len() {
            BLUE
        } else {
            "#8fbcdb"
        };
        scene.rectangle(
            ((start + end) / 2.0, y),
            ((end - start).max(1.5), 12.0),
            fill,
            None,
        );
        scene.text((-12.0, y), Anchor::End, guess, INK);
        let cause = format!(
            "{}: {}",
            grouped(change.stood.start as u64),
            clipped(&change.example, 40)
        );
        scene.text((WIDTH + 12.0, y), Anchor::Start, cause, INK);
    }
    scene.text((-12.0, 0.0), Anchor::End, "guess", GREY);
    scene.text((WIDTH + 12.0, 0.0), Anchor::Start, "made at example", GREY);
    scene.text(
        (WIDTH / 2.0, bottom + 27.0),
        Anchor::Middle,
        "examples read",
        GREY,
    );
    let left = -12.0 - width_of(&guesses);
    scene.text(
        (left, -2.0 * ROW),
        Anchor::Start,
        clipped(heading, 100),
        INK,
    );
    scene.text(
        (left, -1.2 * ROW),
        Anchor::Start,
        clipped(result, 100),
        GREY,
    );
    scene
}
