//! Screenshots as pixels.

use std::sync::OnceLock;

use image::RgbImage;

use crate::geometry::Area;

pub type Colour = [u8; 3];

/// The largest difference in any channel.
pub fn distance(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// Channel by channel. `colours` must not be empty.
pub fn median(colours: &[Colour]) -> Colour {
    [0, 1, 2].map(|channel| {
        let mut values: Vec<u8> = colours.iter().map(|colour| colour[channel]).collect();
        *values.select_nth_unstable(colours.len() / 2).1
    })
}

/// Decoded only when a pixel is asked for, since many are only compared with the one before.
pub struct Picture {
    png: Vec<u8>,
    pixels: OnceLock<RgbImage>,
}

impl Picture {
    pub fn new(png: Vec<u8>) -> Self {
        Self { png, pixels: OnceLock::new() }
    }

    fn pixels(&self) -> &RgbImage {
        self.pixels.get_or_init(|| {
            image::load_from_memory(&self.png).expect("Chromium writes valid PNGs").into_rgb8()
        })
    }

    pub fn width(&self) -> u32 {
        self.pixels().width()
    }

    pub fn height(&self) -> u32 {
        self.pixels().height()
    }

    /// A place outside the picture has the colour of the nearest edge.
    pub fn at(&self, x: u32, y: u32) -> Colour {
        self.pixels().get_pixel(x.min(self.width() - 1), y.min(self.height() - 1)).0
    }

    pub fn is_flat(&self) -> bool {
        const UNNOTICED: u8 = 8;
        let first = self.at(0, 0);
        self.pixels().pixels().all(|pixel| distance(pixel.0, first) <= UNNOTICED)
    }

    /// Where it differs plainly from another picture of the same size, in every third column.
    pub fn changes(&self, other: &Self) -> Vec<(u32, u32)> {
        const PLAIN: u8 = 24;
        if self.png == other.png || self.pixels().dimensions() != other.pixels().dimensions() {
            return Vec::new();
        }
        let stride = 3 * self.width() as usize;
        let lines = self.pixels().chunks(stride).zip(other.pixels().chunks(stride));
        let differing = (0..).zip(lines).filter(|(_, (ours, theirs))| ours != theirs);
        differing
            .flat_map(|(y, _)| (0..self.width()).step_by(3).map(move |x| (x, y)))
            .filter(|&(x, y)| distance(self.at(x, y), other.at(x, y)) > PLAIN)
            .collect()
    }

    /// The bounds of each connected patch of one colour that fills at least half of them.
    pub fn patches(&self) -> Vec<(Area, Colour)> {
        const STEP: u32 = 4;
        const ALIKE: u8 = 12;
        let (columns, rows) = (self.width().div_ceil(STEP), self.height().div_ceil(STEP));
        let place = |index: u32| (index % columns, index / columns);
        let mut unvisited: Vec<_> = (0..columns * rows)
            .map(place)
            .map(|(x, y)| Some(self.at(x * STEP, y * STEP)))
            .collect();
        let mut patches = Vec::new();
        for seed in 0..columns * rows {
            let Some(colour) = unvisited[seed as usize].take() else { continue };
            let (mut low, mut high, mut count) = (place(seed), place(seed), 0);
            let mut frontier = vec![place(seed)];
            while let Some((x, y)) = frontier.pop() {
                low = (low.0.min(x), low.1.min(y));
                high = (high.0.max(x), high.1.max(y));
                count += 1;
                for (x, y) in
                    [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
                {
                    if x < columns && y < rows {
                        let sample = &mut unvisited[(y * columns + x) as usize];
                        let joins = sample.take_if(|it| distance(*it, colour) <= ALIKE);
                        frontier.extend(joins.map(|_| (x, y)));
                    }
                }
            }
            let (across, down) = (high.0 - low.0 + 1, high.1 - low.1 + 1);
            if 2 * count >= across * down {
                let [x, y, width, height] = [low.0, low.1, across, down].map(|n| (n * STEP).into());
                patches.push((Area { x, y, width, height }, colour));
            }
        }
        patches
    }
}
