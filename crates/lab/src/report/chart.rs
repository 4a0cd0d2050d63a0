//! Charts as SVG.

use std::ops::Range;

use anyhow::Result;
use gerenuk_arena::Rating;
use plotters::{coord::Shift, prelude::*};

const WIDTH: u32 = 760;
const HEIGHT: u32 = 340;
const ROW_HEIGHT: u32 = 24;
const FONT: (&str, u32) = ("sans-serif", 16);
const COLOURS: [RGBColor; 3] = [RGBColor(0, 100, 170), RGBColor(210, 95, 0), RGBColor(0, 130, 95)];
const GUIDE: RGBColor = RGBColor(150, 150, 150);
const GRID: RGBColor = RGBColor(232, 232, 232);
/// A longer line is thinned, since no eye would see more.
const MAX_POINTS: usize = 700;
/// A shorter line has its points marked.
const MAX_MARKED_POINTS: usize = 40;
const MAX_NAME_CHARACTERS: usize = 40;

pub type Points = Vec<(f64, f64)>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub enum Chart {
    Lines(Lines),
    Ratings(Vec<Rating>),
}

#[derive(Default)]
pub struct Lines {
    pub title: String,
    /// The names of the horizontal and the vertical axis.
    pub axes: [&'static str; 2],
    /// With their names, which are shown if there are several.
    pub lines: Vec<(&'static str, Points)>,
    /// Thin grey lines: bounds, and the ends of intervals.
    pub guides: Vec<Points>,
}

/// The charts, one below the other.
pub fn svg(charts: &[Chart]) -> Result<String> {
    let height = |chart: &Chart| match chart {
        Chart::Lines(_) => HEIGHT,
        Chart::Ratings(ratings) => ROW_HEIGHT * (ratings.len() as u32 + 5),
    };
    let mut text = String::new();
    let size = (WIDTH, charts.iter().map(height).sum());
    let mut rest = SVGBackend::with_string(&mut text, size).into_drawing_area();
    rest.fill(&WHITE)?;
    for chart in charts {
        let area;
        (area, rest) = rest.split_vertically(height(chart));
        match chart {
            Chart::Lines(lines) => lines.draw(&area)?,
            Chart::Ratings(ratings) => draw_ratings(ratings, &area)?,
        }
    }
    rest.present()?;
    drop(rest);
    Ok(text)
}

/// It holds all the values, with a little room.
fn range_of(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) = (values.clone().reduce(f64::min), values.reduce(f64::max));
    let (low, high) = (low.unwrap_or(0.0), high.unwrap_or(0.0));
    let room = if high > low { 0.03 * (high - low) } else { 0.1 * high.abs().max(1e-3) };
    low - room..high + room
}

/// With no more digits than it needs.
fn label(value: &f64) -> String {
    let text = format!("{value:.6}");
    text.trim_end_matches('0')
        .trim_end_matches('.')
        .replace("-0", if value.abs() < 1e-6 { "0" } else { "-0" })
}

fn drawable(points: &Points) -> impl Iterator<Item = (f64, f64)> + Clone {
    let thinned = points.iter().rev().step_by(points.len().div_ceil(MAX_POINTS).max(1)).rev();
    thinned.copied().filter(|(x, y)| x.is_finite() && y.is_finite())
}

impl Lines {
    fn draw(&self, area: &Area) -> Result<()> {
        let all = self.lines.iter().map(|line| &line.1).chain(&self.guides).flat_map(drawable);
        let mut chart = (ChartBuilder::on(area).caption(&self.title, (FONT.0, 20)).margin(12))
            .x_label_area_size(44)
            .y_label_area_size(78)
            .build_cartesian_2d(
                range_of(all.clone().map(|at| at.0)),
                range_of(all.map(|at| at.1)),
            )?;
        (chart.configure_mesh().x_desc(self.axes[0]).y_desc(self.axes[1]).label_style(FONT))
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .draw()?;
        for guide in &self.guides {
            chart.draw_series(LineSeries::new(drawable(guide), GUIDE))?;
        }
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.into_iter().cycle()) {
            let line = LineSeries::new(drawable(points), colour.filled().stroke_width(2));
            let line = line.point_size(if points.len() <= MAX_MARKED_POINTS { 3 } else { 0 });
            let key = move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2));
            chart.draw_series(line)?.label(*name).legend(key);
        }
        if self.lines.len() > 1 {
            (chart
                .configure_series_labels()
                .label_font(FONT)
                .position(SeriesLabelPosition::MiddleRight))
            .background_style(WHITE)
            .border_style(GUIDE)
            .draw()?;
        }
        Ok(())
    }
}

fn draw_ratings(ratings: &[Rating], area: &Area) -> Result<()> {
    let rows = ratings.len() as i32;
    let name = |&row: &i32| {
        let rating = usize::try_from(rows - 1 - row).ok().and_then(|rank| ratings.get(rank));
        let name = rating.map_or("", |rating| &rating.name).chars().filter(|c| !c.is_control());
        name.take(MAX_NAME_CHARACTERS).collect::<String>()
    };
    let longest = (0..rows).map(|row| name(&row).chars().count()).max().unwrap_or(0) as u32;
    let ends = ratings.iter().flat_map(|rating| [rating.elo.low, rating.elo.high]);
    let mut chart =
        (ChartBuilder::on(area).caption("Ratings, with 95% intervals", (FONT.0, 20)).margin(12))
            .x_label_area_size(44)
            .y_label_area_size(20 + 8 * longest)
            .build_cartesian_2d(range_of(ends), -1..rows)?;
    (chart.configure_mesh().x_desc("Elo").label_style(FONT).x_label_formatter(&label))
        .y_labels(ratings.len() + 2)
        .y_label_formatter(&name)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .draw()?;
    for (row, Rating { elo, .. }) in (0..rows).rev().zip(ratings) {
        chart.draw_series(LineSeries::new(
            [(elo.low, row), (elo.high, row)],
            COLOURS[0].stroke_width(2),
        ))?;
        chart.draw_series([Circle::new((elo.estimate, row), 4, COLOURS[0].filled())])?;
    }
    Ok(())
}
