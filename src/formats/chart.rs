//! Gain curves and scatter plots as SVG.

use maud::{Markup, html};

const MAX_POINTS: usize = 400;
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
/// The share of each side of a scatter plot that is left empty.
const MARGIN: f64 = 0.03;

/// Includes found against records screened, beside the line that random reading would follow.
#[derive(Clone, Debug, Default)]
pub struct GainChart {
    /// What the axes count, in the singular.
    pub unit: &'static str,
    pub curves: Vec<Vec<(f64, f64)>>,
    pub records: f64,
    pub includes: f64,
}

impl GainChart {
    /// Each curve gives the places of its includes, from 1, and how far it goes. The axis runs to `records`.
    pub fn new<'a>(curves: impl Iterator<Item = (&'a [usize], usize)>, records: usize) -> Self {
        let mut chart = Self {
            unit: "record",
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

    pub fn counting(self, unit: &'static str) -> Self {
        Self { unit, ..self }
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

/// Points that are includes (`Some(true)`), excludes or neither. Shape tells them apart as well as colour.
pub fn scatter_svg(points: &[([f32; 2], Option<bool>)]) -> Markup {
    let across = Axis::new(points.iter().map(|&([x, _], _)| x), WIDTH);
    let down = Axis::new(points.iter().map(|&([_, y], _)| y), HEIGHT);
    let labelled = |wanted: Option<bool>| {
        let mut positions = Vec::new();
        for &([x, y], label) in points {
            if label == wanted {
                positions.push((across.position(x), down.position(y)));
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
