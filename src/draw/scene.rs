//! Shapes at fixed places, as SVG, or as DOT from which Graphviz makes the other formats.

use super::text::{FONT, FONT_SIZE, LINE_HEIGHT, dot_escaped, width_of, xml_escaped};
use crate::base::text::joined;

pub(super) const INK: &str = "#24292f";
pub(super) const GREY: &str = "#6e7781";
pub(super) const RULE: &str = "#dde1e6";
pub(super) const BLUE: &str = "#0072b2";
pub(super) const RED: &str = "#d55e00";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub(super) const PALETTE: [&str; 7] = [BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK];

const MARGIN: f64 = 12.0;

/// Rightwards and downwards, in points.
pub(super) type Point = (f64, f64);
type Colour = &'static str;

/// Its page is as large as its shapes need. Lines lie under everything else.
#[derive(Default)]
pub struct Scene {
    strokes: Vec<Stroke>,
    patches: Vec<Patch>,
    texts: Vec<Text>,
}

pub(super) struct Stroke {
    /// A start, and then two control points and an end for each cubic curve.
    pub points: Vec<Point>,
    pub colour: Colour,
    pub width: f64,
    pub is_dashed: bool,
}

struct Patch {
    centre: Point,
    size: Point,
    is_round: bool,
    fill: Colour,
    outline: Option<Colour>,
}

struct Text {
    at: Point,
    anchor: Anchor,
    text: String,
    colour: Colour,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Text {
    fn centre_and_size(&self) -> (Point, Point) {
        let width = width_of([&self.text]);
        let shift = [0.5, 0.0, -0.5][self.anchor as usize] * width;
        ((self.at.0 + shift, self.at.1), (width, LINE_HEIGHT))
    }
}

impl Scene {
    pub(super) fn stroke(&mut self, stroke: Stroke) {
        self.strokes.push(stroke);
    }

    pub(super) fn line(&mut self, corners: &[Point], colour: Colour, width: f64) {
        if let [first, _, ..] = corners {
            let curves = corners
                .windows(2)
                .flat_map(|ends| [ends[0], ends[1], ends[1]]);
            let points = [*first].into_iter().chain(curves).collect();
            self.stroke(Stroke {
                points,
                colour,
                width,
                is_dashed: false,
            });
        }
    }

    pub(super) fn rectangle(
        &mut self,
        centre: Point,
        size: Point,
        fill: Colour,
        outline: Option<Colour>,
    ) {
        self.patches.push(Patch {
            centre,
            size,
            is_round: false,
            fill,
            outline,
        });
    }

    pub(super) fn ellipse(
        &mut self,
        centre: Point,
        size: Point,
        fill: Colour,
        outline: Option<Colour>,
    ) {
        self.patches.push(Patch {
            centre,
            size,
            is_round: true,
            fill,
            outline,
        });
    }

    /// One line, whose middle is at the height of `at`.
    pub(super) fn text(
        &mut self,
        at: Point,
        anchor: Anchor,
        text: impl Into<String>,
        colour: Colour,
    ) {
        self.texts.push(Text {
            at,
            anchor,
            text: text.into(),
            colour,
        });
    }

    pub(super) fn paragraph(&mut self, centre: Point, lines: &[String], colour: Colour) {
        let top = centre.1 - (lines.len() as f64 - 1.0) * LINE_HEIGHT / 2.0;
        for (row, line) in lines.iter().enumerate() {
            self.text(
                (centre.0, top + row as f64 * LINE_HEIGHT),
                Anchor::Middle,
                line,
                colour,
            );
        }
    }

    /// The top left and bottom right corners of what it holds.
    pub(super) fn bounds(&self) -> (Point, Point) {
        let points = self
            .strokes
            .iter()
            .flat_map(|stroke| &stroke.points)
            .map(|&point| (point, (0.0, 0.0)));
        let patches = self.patches.iter().map(|patch| (patch.centre, patch.size));
        points
            .chain(patches)
            .chain(self.texts.iter().map(Text::centre_and_size))
            .map(|((x, y), (width, height))| {
                (
                    (x - width / 2.0, y - height / 2.0),
                    (x + width / 2.0, y + height / 2.0),
                )
            })
            .reduce(|(low, high), (start, end)| {
                (
                    (low.0.min(start.0), low.1.min(start.1)),
                    (high.0.max(end.0), high.1.max(end.1)),
                )
            })
            .unwrap_or_default()
    }

    pub(super) fn to_svg(&self) -> String {
        let (low, high) = self.bounds();
        let (left, top) = (low.0 - MARGIN, low.1 - MARGIN);
        let (width, height) = (high.0 + MARGIN - left, high.1 + MARGIN - top);
        let mut lines = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}pt" height="{height:.0}pt" viewBox="{left:.0} {top:.0} {width:.0} {height:.0}" font-family="{FONT}" font-size="{FONT_SIZE}">"#
            ),
            format!(
                r#"<rect x="{left:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}" fill="white"/>"#
            ),
        ];
        lines.extend(self.strokes.iter().map(|Stroke { points, colour, width, is_dashed }| {
            let path = joined(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")), " ").replacen(' ', " C", 1);
            let dashes = if *is_dashed { "5 3" } else { "none" };
            format!(r#"<path d="M{path}" fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-dasharray="{dashes}"/>"#)
        }));
        lines.extend(self.patches.iter().map(|patch| {
            let ((x, y), (width, height)) = (patch.centre, patch.size);
            let (rx, ry) = (width / 2.0, height / 2.0);
            // Smoothing would leave seams between neighbours.
            let edges = if patch.outline.is_none() {
                r#" shape-rendering="crispEdges""#
            } else {
                ""
            };
            let shape = if patch.is_round {
                format!(r#"ellipse cx="{x:.1}" cy="{y:.1}" rx="{rx:.1}" ry="{ry:.1}""#)
            } else {
                format!(
                    r#"rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}"{edges}"#,
                    x - rx,
                    y - ry
                )
            };
            format!(
                r#"<{shape} fill="{}" stroke="{}"/>"#,
                patch.fill,
                patch.outline.unwrap_or("none")
            )
        }));
        lines.extend(self.texts.iter().map(|Text { at: (x, y), anchor, text, colour }| {
            let anchor = ["start", "middle", "end"][*anchor as usize];
            format!(r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}" fill="{colour}">{}</text>"#, y + FONT_SIZE / 3.0, xml_escaped(text))
        }));
        lines.join("\n") + "\n</svg>\n"
    }

    /// Each shape is a node or an edge with its place, and the engine `nop2` moves none of them.
    pub(super) fn to_dot(&self) -> String {
        const POINTS_PER_INCH: f64 = 72.0;
        let (low, high) = self.bounds();
        let place = |(x, y): Point| format!("{:.1},{:.1}", x - low.0, high.1 - y);
        let frame = |centre: Point, (width, height): Point| {
            format!(
                "pos=\"{}\" width={:.3} height={:.3}",
                place(centre),
                width / POINTS_PER_INCH,
                height / POINTS_PER_INCH
            )
        };
        let mut lines = vec![
            format!(
                "graph [layout=nop2 outputorder=edgesfirst pad=0.17 bb=\"0,0,{}\"]",
                place((high.0, low.1))
            ),
            format!(
                "node [shape=none label=\"\" fixedsize=true margin=0 fontname=\"{FONT}\" fontsize={FONT_SIZE}]"
            ),
            format!("origin [{}]", frame(low, (1.0, 1.0))),
        ];
        lines.extend(self.strokes.iter().map(|Stroke { points, colour, width, is_dashed }| {
            let path = joined(points.iter().map(|&point| place(point)), " ");
            let style = if *is_dashed { "dashed" } else { "solid" };
            format!("origin -> origin [dir=none pos=\"{path}\" color=\"{colour}\" penwidth={width:.1} style={style}]")
        }));
        lines.extend(self.patches.iter().enumerate().map(|(number, patch)| {
            format!(
                "patch{number} [{} shape={} style=filled fillcolor=\"{}\" color=\"{}\"]",
                frame(patch.centre, patch.size),
                if patch.is_round { "ellipse" } else { "box" },
                if patch.fill == "none" {
                    "transparent"
                } else {
                    patch.fill
                },
                patch.outline.unwrap_or(patch.fill)
            )
        }));
        lines.extend(self.texts.iter().enumerate().map(|(number, text)| {
            let (centre, size) = text.centre_and_size();
            let ending = ["\\l", "", "\\r"][text.anchor as usize];
            format!(
                "text{number} [{} label=\"{}{ending}\" fontcolor=\"{}\"]",
                frame(centre, size),
                dot_escaped(&text.text),
                text.colour
            )
        }));
        format!("digraph picture {{\n    {}\n}}\n", joined(lines, "\n    "))
    }
}
