//! The gain curve, in braille dots.

use crate::app::ranking::simulate::Simulation;
use crate::formats::chart::GainChart;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Widget};

const DOTS_OF_CHANCE: u8 = 24;
const TEXT_WIDTH: u16 = 72;

pub fn draw(chart: &GainChart, area: Rect, buffer: &mut Buffer) {
    let mut diagonal = Vec::new();
    for step in 0..=DOTS_OF_CHANCE {
        let share = f64::from(step) / f64::from(DOTS_OF_CHANCE);
        diagonal.push((share * chart.records, share * chart.includes));
    }
    let dots = Dataset::default().marker(Marker::Braille);
    let mut lines = vec![dots.clone().style(Style::new().dim()).data(&diagonal)];
    for curve in &chart.curves {
        lines.push(
            dots.clone()
                .graph_type(GraphType::Line)
                .style(Style::new().not_dim())
                .data(curve),
        );
    }
    let axis = |most: f64| {
        Axis::default()
            .bounds([0.0, most])
            .labels(["0".to_owned(), most.to_string()])
    };
    Chart::new(lines)
        .x_axis(axis(chart.records))
        .y_axis(axis(chart.includes))
        .render(area, buffer);
}

pub fn text(chart: &GainChart, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, TEXT_WIDTH, height));
    draw(chart, buffer.area, &mut buffer);
    let mut lines = Vec::new();
    for cells in buffer.content.chunks(TEXT_WIDTH.into()) {
        let line: String = cells.iter().map(|cell| cell.symbol()).collect();
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

/// A simulation's measures, and then its curves.
pub fn simulation_text(simulation: &Simulation) -> String {
    let chart = simulation.chart();
    let unit = &chart.unit;
    let chart = text(&chart, 13);
    format!(
        "{simulation}\nIncludes found against {unit}s screened (dots: reading at random)\n{chart}"
    )
}
