//! Gain curves and scatter plots as SVG.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

const MAX_POINTS: usize = 400;
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
/// The share of each side of a scatter plot that is left empty.
const MARGIN: f64 = 0.03;

/// Includes found against records screened, beside the line that random reading would follow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GainChart {
    /// What the axes count, in the singular.
    pub unit: String,
    pub curves: Vec<Vec<(f64, f64)>>,
    pub records: f64,
    pub includes: f64,
}

impl GainChart {
    /// Each curve gives the places of its includes, from 1, and how far it goes. The axis runs to `records`.
    pub fn new<'a>(curves: impl Iterator<Item = (&'a [usize], usize)>, records: usize) -> Self {
        let mut chart = Self {
            unit: "record".to_owned(),
            curves: Vec::new(),
            records: records.max(1) as f64,
            includes: 1.0,
        };
        for (found_at, end) in curves {
            chart.curves.push(steps(found_at, end));
            chart.includes = chart.includes.max(found_at.len() as f64);
        }
        chart
    }

    pub fn counting(self, unit: &str) -> Self {
        Self {
            unit: unit.to_owned(),
            ..self
        }
    }

    pub fn to_svg(&self) -> Markup {
        let coordinates = |&(x, y): &(f64, f64)| {
            format!(
                "{:.1},{:.1} ",
                x / self.records * WIDTH,
                (1.0 - y / self.includes) * HEIGHT
            )
        };
        let opacity = if self.curves.len() > 1 { "0.5" } else { "1" };
        frame(
            "Gain curve",
            [
                &format!(
                    "Number of {}s screened (dashed: reading at random)",
                    self.unit
                ),
                "Includes found",
            ],
            html! {
                @for share in [0.0, 0.5, 1.0] {
                    text x=(share * WIDTH) y=(HEIGHT + 16.0) text-anchor="middle" { ((share * self.records).round()) }
                    text x="-6" y=((1.0 - (share * self.includes).round() / self.includes) * HEIGHT + 4.0) text-anchor="end" { ((share * self.includes).round()) }
                }
                line x1="0" y1=(HEIGHT) x2=(WIDTH) y2="0" stroke="#777" stroke-dasharray="5 4" {}
                @for curve in &self.curves {
                    polyline points=(curve.iter().map(coordinates).collect::<String>()) fill="none" stroke="#17629c" stroke-width="2" stroke-opacity=(opacity) {}
                }
            },
        )
    }
}

/// The corners of one curve. A long one keeps only some of its steps.
fn steps(found_at: &[usize], end: usize) -> Vec<(f64, f64)> {
    let stride = found_at.len() / MAX_POINTS + 1;
    let mut corners = vec![(0.0, 0.0)];
    for (found_before, &at) in found_at.iter().enumerate().step_by(stride) {
        corners.push(((at - 1) as f64, found_before as f64));
        corners.push((at as f64, (found_before + 1) as f64));
    }
    corners.push((end as f64, found_at.len() as f64));
    corners
}

/// One axis of a scatter plot.
struct Axis {
    low: f32,
    high: f32,
    length: f64,
}

impl Axis {
    fn new(values: impl Iterator<Item = f32>, length: f64) -> Self {
        let mut axis = Self {
            low: f32::MAX,
            high: f32::MIN,
            length,
        };
        for value in values {
            axis.low = axis.low.min(value);
            axis.high = axis.high.max(value);
        }
        axis
    }

    fn position(&self, value: f32) -> f64 {
        let range = (self.high - self.low).max(f32::MIN_POSITIVE);
        let share = f64::from((value - self.low) / range);
        ((MARGIN + (1.0 - 2.0 * MARGIN) * share) * self.length).round()
    }
}

fn frame(title: &str, [x_name, y_name]: [&str; 2], content: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="-56 -12 520 316" width="520" font-family="sans-serif" font-size="12" {
            title { (title) }
            rect x="-56" y="-12" width="520" height="316" fill="#fff" {}
            rect width=(WIDTH) height=(HEIGHT) fill="none" stroke="#bbb" {}
            text x=(WIDTH / 2.0) y=(HEIGHT + 36.0) text-anchor="middle" { (x_name) }
            text transform={ "translate(-42 " (HEIGHT / 2.0) ") rotate(-90)" } text-anchor="middle" { (y_name) }
            (content)
        }
    }
}

/// A record in a scatter plot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    /// `None` for a record that is neither included nor excluded.
    pub is_include: Option<bool>,
}

/// Shape tells includes, excludes and the rest apart as well as colour.
pub fn scatter_svg(points: &[Point]) -> Markup {
    let across = Axis::new(points.iter().map(|point| point.x), WIDTH);
    let down = Axis::new(points.iter().map(|point| point.y), HEIGHT);
    let labelled = |wanted: Option<bool>| {
        let mut positions = Vec::new();
        for point in points {
            if point.is_include == wanted {
                positions.push((across.position(point.x), down.position(point.y)));
            }
        }
        positions
    };
    frame(
        "Records on two principal components",
        ["First component", "Second component"],
        html! {
            @for (x, y) in labelled(None) { circle cx=(x) cy=(y) r="2" fill="none" stroke="#b9770e" {} }
            @for (x, y) in labelled(Some(false)) { path d={ "M" (x - 2.0) " " (y - 2.0) "l4 4m0-4l-4 4" } stroke="#888" {} }
            @for (x, y) in labelled(Some(true)) { circle cx=(x) cy=(y) r="3" fill="#17629c" {} }
        },
    )
}

/// The points in one square of a scatter plot.
#[derive(Clone, Copy, Default)]
pub struct Square {
    pub records: usize,
    pub includes: usize,
}

/// The scatter plot as rows of squares, for formats that cannot draw.
pub fn scatter_grid(points: &[Point], columns: usize, rows: usize) -> Vec<Vec<Square>> {
    let across = Axis::new(points.iter().map(|point| point.x), (columns - 1) as f64);
    let down = Axis::new(points.iter().map(|point| point.y), (rows - 1) as f64);
    let mut grid = vec![vec![Square::default(); columns]; rows];
    for point in points {
        let row = (down.position(point.y) as usize).min(rows - 1);
        let column = (across.position(point.x) as usize).min(columns - 1);
        grid[row][column].records += 1;
        grid[row][column].includes += usize::from(point.is_include == Some(true));
    }
    grid
}
