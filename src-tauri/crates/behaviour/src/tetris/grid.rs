//! Reads a board's cells from its picture.

use super::shape::{Cell, Shape, Size};
use crate::picture::{Colour, Picture, distance, median};

/// The least difference from the empty board that counts as a filled cell.
const FAINTEST: u8 = 20;

/// What the empty board looks like.
pub struct Grid {
    pub size: Size,
    /// Each cell's own, for a chequered board or one with a picture behind it.
    empty_cells: Vec<Colour>,
    /// Each row's usual, for the cells that the first piece's ghost covered throughout.
    empty_rows: Vec<Colour>,
    threshold: u8,
}

/// The board at one moment.
#[derive(Clone, Default)]
pub struct View {
    pub filled: Shape,
    colours: Vec<Colour>,
    columns: i32,
}

impl View {
    pub fn differs_at(&self, other: &Self, (row, column): Cell) -> bool {
        let index = (row * self.columns + column) as usize;
        distance(self.colours[index], other.colours[index]) > FAINTEST
    }

    pub fn differs(&self, other: &Self) -> bool {
        self.colours.iter().zip(&other.colours).any(|(a, b)| distance(*a, *b) > FAINTEST)
    }
}

/// The median of each cell's middle, which grid lines, borders and lettering leave alone.
fn colours(picture: &Picture, size: Size) -> Vec<Colour> {
    const SAMPLES: [f64; 4] = [0.3, 0.43, 0.57, 0.7];
    let width = f64::from(picture.width()) / f64::from(size.columns);
    let height = f64::from(picture.height()) / f64::from(size.rows);
    let colour = |(row, column): Cell| {
        let line = |down: f64| {
            let y = ((f64::from(row) + down) * height) as u32;
            SAMPLES.map(|across| picture.at(((f64::from(column) + across) * width) as u32, y))
        };
        median(SAMPLES.map(line).as_flattened())
    };
    cells(size).map(colour).collect()
}

fn cells(size: Size) -> impl Iterator<Item = Cell> {
    (0..size.rows).flat_map(move |row| (0..size.columns).map(move |column| (row, column)))
}

impl Grid {
    /// From pictures of the first piece as it falls. There must be at least one.
    pub fn learn(pictures: &[&Picture], size: Size) -> Self {
        let columns = size.columns as usize;
        let seen: Vec<_> = pictures.iter().map(|picture| colours(picture, size)).collect();
        let usual = |row: usize| {
            let lines = seen.iter().map(|it| &it[row * columns..][..columns]);
            median(&Vec::from_iter(lines.flatten().copied()))
        };
        let empty_rows: Vec<_> = (0..size.rows as usize).map(usual).collect();
        let plainest = |index: usize| {
            let usual = empty_rows[index / columns];
            seen.iter().map(|it| it[index]).min_by_key(|it| distance(*it, usual)).unwrap_or(usual)
        };
        let empty_cells = (0..seen[0].len()).map(plainest).collect();
        let mut grid = Self { size, empty_cells, empty_rows, threshold: FAINTEST };
        // Bright pieces may glow into their neighbours.
        let brightest = grid.contrasts(&seen[seen.len() - 1]).max().unwrap_or(0);
        grid.threshold = FAINTEST.max(brightest / 5);
        grid
    }

    fn contrasts(&self, colours: &[Colour]) -> impl Iterator<Item = u8> {
        colours.iter().zip(&self.empty_cells).enumerate().map(|(index, (colour, own))| {
            let usual = self.empty_rows[index / self.size.columns as usize];
            distance(*colour, *own).min(distance(*colour, usual))
        })
    }

    pub fn read(&self, picture: &Picture) -> View {
        let colours = colours(picture, self.size);
        let contrasts = cells(self.size).zip(self.contrasts(&colours));
        let filled =
            contrasts.filter(|(_, it)| *it > self.threshold).map(|(cell, _)| cell).collect();
        View { filled, colours, columns: self.size.columns }
    }
}
