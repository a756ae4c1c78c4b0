//! Gain curves and scatter plots as SVG.

use maud::{Markup, html};

const MAX_POINTS: usize = 400;
const SIZE: (f64, f64) = (440.0, 260.0);

/// Includes found against records screened, beside the line that random reading would follow.
#[derive(Clone, Debug, Default)]
pub struct GainChart {
    pub curves: Vec<Vec<(f64, f64)>>,
    pub records: f64,
    pub includes: f64,
}

impl GainChart {
    /// Each curve gives the places of its includes, from 1, and how far it goes. The axis runs to `records`.
    pub fn new<'a>(curves: impl Iterator<Item = (&'a [usize], usize)>, records: usize) -> Self {
        let points = |(found_at, end): (&[usize], usize)| {
            let steps = found_at
                .iter()
                .zip(1..)
                .step_by(found_at.len() / MAX_POINTS + 1);
            let corners = steps.flat_map(|(&at, count)| {
                [
                    ((at - 1) as f64, f64::from(count - 1)),
                    (at as f64, f64::from(count)),
                ]
            });
            [(0.0, 0.0)]
                .into_iter()
                .chain(corners)
                .chain([(end as f64, found_at.len() as f64)])
                .collect::<Vec<_>>()
        };
        let curves: Vec<_> = curves.map(points).collect();
        let includes = curves
            .iter()
            .flatten()
            .fold(1.0, |most, point| point.1.max(most));
        Self {
            curves,
            records: records.max(1) as f64,
            includes,
        }
    }

    pub fn to_svg(&self) -> Markup {
        let place = |&(x, y): &(f64, f64)| {
            format!(
                "{:.1},{:.1} ",
                x / self.records * SIZE.0,
                (1.0 - y / self.includes) * SIZE.1
            )
        };
        let opacity = if self.curves.len() > 1 { "0.5" } else { "1" };
        frame(
            "Gain curve",
            [
                "Records screened (dashed: reading at random)",
                "Includes found",
            ],
            html! {
                @for share in [0.0, 0.5, 1.0] {
                    text x=(share * SIZE.0) y=(SIZE.1 + 16.0) text-anchor="middle" { ((share * self.records).round()) }
                    text x="-6" y=((1.0 - (share * self.includes).round() / self.includes) * SIZE.1 + 4.0) text-anchor="end" { ((share * self.includes).round()) }
                }
                line x1="0" y1=(SIZE.1) x2=(SIZE.0) y2="0" stroke="#777" stroke-dasharray="5 4" {}
                @for curve in &self.curves {
                    polyline points=(curve.iter().map(place).collect::<String>()) fill="none" stroke="#17629c" stroke-width="2" stroke-opacity=(opacity) {}
                }
            },
        )
    }
}

fn frame(title: &str, [x_name, y_name]: [&str; 2], content: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="-56 -12 520 316" width="520" font-family="sans-serif" font-size="12" {
            title { (title) }
            rect x="-56" y="-12" width="520" height="316" fill="#fff" {}
            rect width=(SIZE.0) height=(SIZE.1) fill="none" stroke="#bbb" {}
            text x=(SIZE.0 / 2.0) y=(SIZE.1 + 36.0) text-anchor="middle" { (x_name) }
            text transform={ "translate(-42 " (SIZE.1 / 2.0) ") rotate(-90)" } text-anchor="middle" { (y_name) }
            (content)
        }
    }
}

/// Points that are includes (`Some(true)`), excludes or neither. Shape tells them apart as well as colour.
pub fn scatter_svg(points: &[([f32; 2], Option<bool>)]) -> Markup {
    let range = |axis: usize| {
        points
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), point| {
                (low.min(point.0[axis]), high.max(point.0[axis]))
            })
    };
    let ranges = [range(0), range(1)];
    let share = |point: [f32; 2], axis: usize| {
        0.03 + 0.94
            * f64::from(
                (point[axis] - ranges[axis].0) / (ranges[axis].1 - ranges[axis].0).max(1e-9),
            )
    };
    let of_kind = |kind| {
        points
            .iter()
            .filter(move |point| point.1 == kind)
            .map(|point| {
                (
                    (share(point.0, 0) * SIZE.0).round(),
                    (share(point.0, 1) * SIZE.1).round(),
                )
            })
    };
    frame(
        "Records on two principal components",
        ["First component", "Second component"],
        html! {
            @for (x, y) in of_kind(None) { circle cx=(x) cy=(y) r="2" fill="none" stroke="#b9770e" {} }
            @for (x, y) in of_kind(Some(false)) { path d={ "M" (x - 2.0) " " (y - 2.0) "l4 4m0-4l-4 4" } stroke="#888" {} }
            @for (x, y) in of_kind(Some(true)) { circle cx=(x) cy=(y) r="3" fill="#17629c" {} }
        },
    )
}
