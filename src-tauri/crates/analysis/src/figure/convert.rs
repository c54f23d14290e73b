//! From a drawing's SVG to PDF, PNG and bare pixels.

use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};

use super::fonts;
use crate::output::MARK;

const POINTS_PER_PIXEL: f32 = 0.75;
/// Viewers fail on more.
const PNG_MAX_PIXELS: f32 = 150e6;

type Converted<T> = Result<T, Box<dyn std::error::Error>>;

fn parse(svg: &str) -> Converted<usvg::Tree> {
    Ok(usvg::Tree::from_str(svg, &fonts::options(svg))?)
}

/// Opaque RGBA, row by row.
pub fn pixels(svg: &str, size: (u32, u32), scale: f32) -> Converted<Vec<u8>> {
    paint(&parse(svg)?, size, scale)
}

fn paint(tree: &usvg::Tree, (width, height): (u32, u32), scale: f32) -> Converted<Vec<u8>> {
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it is too large")?;
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap.take())
}

/// `scale` is 1 at 96 dpi.
pub fn png(svg: &str, scale: f32) -> Converted<Vec<u8>> {
    let tree = parse(svg)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let most = (PNG_MAX_PIXELS / (width * height)).sqrt();
    if scale > most {
        return Err(format!("it is too large at over {:.0} dpi", (most * 96.0).floor()).into());
    }
    let size = ((width * scale).round() as u32, (height * scale).round() as u32);
    let pixels = paint(&tree, size, scale)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(png::ColorType::Rgba);
    // So that LaTeX gives it the size of the PDF.
    let per_metre = (scale * 96.0 / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    encoder.add_text_chunk("Comment".into(), MARK.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

pub fn pdf(svg: &str) -> Converted<Vec<u8>> {
    let tree = parse(svg)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let size = krilla::geom::Size::from_wh(width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL)
        .ok_or("it has no size")?;
    let mut document = krilla::Document::new();
    document.set_metadata(Metadata::new().creator(MARK.into()));
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&tree, size, SvgSettings::default()).ok_or("it could not be drawn")?;
    surface.finish();
    page.finish();
    Ok(document.finish().map_err(|error| format!("{error:?}"))?)
}
