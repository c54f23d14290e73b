//! Writes SVG elements. All text passes through here, and is escaped here.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::colours;
use super::fonts::{self, FAMILY, FOREIGN_FAMILY};
use super::text::{Font, Paragraph, one_line};
use crate::output::{MARK, html_text as escape};

#[derive(Debug, Clone, Copy)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Debug, Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Canvas {
    elements: Vec<String>,
    is_grey: bool,
}

impl Canvas {
    /// One that turns each colour into the grey of its lightness.
    pub(super) fn grey() -> Self {
        Self { is_grey: true, ..Self::default() }
    }

    fn paint(&self, colour: &str) -> String {
        if self.is_grey { colours::grey(colour) } else { colour.to_owned() }
    }

    /// A shape in SVG's path language.
    pub(super) fn shape(&mut self, path: &str, fill: &str, stroke: &str) {
        let (fill, stroke) = (self.paint(fill), self.paint(stroke));
        self.elements.push(format!(
            r#"<path d="{path}" fill="{fill}" stroke="{stroke}" stroke-width="0.9"/>"#
        ));
    }

    /// A line that reads upwards, centred on `y`, with the top of its letters at `x`.
    pub(super) fn upright(&mut self, x: f32, y: f32, font: Font, text: &str) {
        self.elements.push(format!(r#"<g transform="translate({x:.1} {y:.1}) rotate(-90)">"#));
        self.text(0.0, 0.0, Anchor::Middle, font, text);
        self.elements.push("</g>".into());
    }

    pub fn rect(&mut self, rect: Rect, fill: &str) {
        let fill = self.paint(fill);
        self.elements.push(format!(r#"<rect {} fill="{fill}"/>"#, geometry(rect)));
    }

    pub fn outline(&mut self, rect: Rect, stroke: &str, width: f32) {
        let look = format!(r#"fill="none" stroke="{stroke}" stroke-width="{width:.2}""#);
        self.elements.push(format!("<rect {} {look}/>", geometry(rect)));
    }

    pub fn jpeg(&mut self, rect: Rect, bytes: &[u8]) {
        let data = BASE64_STANDARD.encode(bytes);
        self.elements.push(format!(
            r#"<image {} preserveAspectRatio="none" href="data:image/jpeg;base64,{data}"/>"#,
            geometry(rect)
        ));
    }

    /// Straight lines, each as `[x1, y1, x2, y2]`.
    pub fn lines(&mut self, lines: &[[f32; 4]], stroke: &str, width: f32) {
        let stroke = self.paint(stroke);
        let path: String = lines
            .iter()
            .map(|[x1, y1, x2, y2]| format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"))
            .collect();
        self.elements.push(format!(
            r#"<path d="{path}" fill="none" stroke="{stroke}" stroke-width="{width}"/>"#
        ));
    }

    /// `top` is the top of the line, not its baseline.
    pub fn text(&mut self, x: f32, top: f32, anchor: Anchor, font: Font, text: &str) {
        if text.is_empty() {
            return;
        }
        let (Font { size, bold, .. }, colour) = (font, self.paint(font.colour));
        let weight = if bold { r#" font-weight="bold""# } else { "" };
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let runs = fonts::runs(&one_line(text), bold).into_iter().map(|(run, is_foreign)| {
            if is_foreign {
                format!(r#"<tspan font-family="{FOREIGN_FAMILY}">{}</tspan>"#, escape(&run))
            } else {
                escape(&run)
            }
        });
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size}" fill="{colour}"{weight}{anchor}>{}</text>"#,
            top + size * 0.95,
            runs.collect::<String>(),
        ));
    }

    /// Returns the y of its lower edge.
    pub fn paragraph(&mut self, x: f32, top: f32, paragraph: &Paragraph) -> f32 {
        self.anchored(x, top, Anchor::Start, paragraph)
    }

    pub(super) fn anchored(
        &mut self,
        x: f32,
        top: f32,
        anchor: Anchor,
        paragraph: &Paragraph,
    ) -> f32 {
        let font = paragraph.font;
        for (at, line) in paragraph.lines.iter().enumerate() {
            self.text(x, top + at as f32 * font.line_height(), anchor, font, line);
        }
        top + paragraph.height()
    }

    /// One under the other. Returns the y of their lower edge.
    pub(super) fn stack(&mut self, x: f32, top: f32, paragraphs: &[Paragraph]) -> f32 {
        paragraphs.iter().fold(top, |y, paragraph| self.paragraph(x, y, paragraph))
    }

    /// A part that the window can click through, with a tooltip and a background to highlight.
    pub fn cell(&mut self, id: &str, label: &str, area: Rect, draw: impl FnOnce(&mut Self)) {
        let (id, label) = (escape(id), escape(&one_line(label)));
        self.elements.push(format!(r#"<g data-cell="{id}" aria-label="{label}">"#));
        self.elements.push(format!("<title>{label}</title>"));
        // Unfilled, so that it never hides the end of a label.
        self.elements.push(format!(
            r#"<rect class="cell" {} rx="3" fill="none" pointer-events="all"/>"#,
            geometry(area)
        ));
        draw(self);
        self.elements.push("</g>".into());
    }

    pub fn finish(self, width: f32, height: f32, label: &str) -> String {
        let (width, height) = (width.ceil(), height.ceil());
        self.document((width, height), &format!(r#"width="{width}" height="{height}""#), label)
    }

    /// Prints at `points` for each unit of the drawing.
    pub(super) fn finish_at(self, (width, height): (f32, f32), points: f32, label: &str) -> String {
        let size = format!(r#"width="{:.2}pt" height="{:.2}pt""#, width * points, height * points);
        self.document((width, height), &size.replace(".00pt", "pt"), label)
    }

    fn document(self, (width, height): (f32, f32), size: &str, label: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" data-mark=\"{MARK}\" \
             {size} viewBox=\"0 0 {width} {height}\" font-family=\"{FAMILY}\" \
             text-rendering=\"geometricPrecision\" aria-label=\"{}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{}\n</svg>\n",
            escape(&one_line(label)),
            self.elements.join("\n"),
        )
    }
}

fn geometry(Rect { x, y, width, height }: Rect) -> String {
    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}
