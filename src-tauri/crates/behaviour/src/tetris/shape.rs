//! Sets of cells, and the rules of the game that need no browser.

use std::collections::BTreeSet;

/// A row, counted from the top, and a column.
pub type Cell = (i32, i32);

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub rows: i32,
    pub columns: i32,
}

/// A piece, or a stack of landed ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape(pub BTreeSet<Cell>);

impl FromIterator<Cell> for Shape {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self(cells.into_iter().collect())
    }
}

impl Shape {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + '_ {
        self.0.iter().copied()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn top(&self) -> i32 {
        self.0.first().map_or(i32::MAX, |(row, _)| *row)
    }

    pub fn left(&self) -> i32 {
        self.cells().map(|(_, column)| column).min().unwrap_or(0)
    }

    pub fn with(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.0.is_superset(&other.0)
    }

    pub fn moved(&self, down: i32, right: i32) -> Self {
        self.cells().map(|(row, column)| (row + down, column + right)).collect()
    }

    /// The same, in the top left corner.
    pub fn outline(&self) -> Self {
        self.moved(-self.top(), -self.left())
    }

    /// Its distinct outlines under rotation, its own first.
    pub fn turns(&self) -> Vec<Self> {
        let mut turns = vec![self.outline()];
        loop {
            let last = turns[turns.len() - 1].cells();
            let next = Self::from_iter(last.map(|(row, column)| (column, -row))).outline();
            if next == turns[0] {
                return turns;
            }
            turns.push(next);
        }
    }

    pub fn is_connected(&self) -> bool {
        let mut unreached = self.0.clone();
        let mut frontier = Vec::from_iter(unreached.pop_first());
        while let Some((row, column)) = frontier.pop() {
            let around =
                [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)];
            frontier.extend(around.into_iter().filter(|cell| unreached.remove(cell)));
        }
        unreached.is_empty()
    }

    pub fn fits(&self, stack: &Self, size: Size) -> bool {
        let is_inside =
            |(row, column): Cell| row < size.rows && (0..size.columns).contains(&column);
        self.cells().all(is_inside) && self.0.is_disjoint(&stack.0)
    }

    /// How many rows it can fall.
    pub fn headroom(&self, stack: &Self, size: Size) -> i32 {
        (1..=size.rows).take_while(|down| self.moved(*down, 0).fits(stack, size)).count() as i32
    }

    pub fn dropped(&self, stack: &Self, size: Size) -> Self {
        self.moved(self.headroom(stack, size), 0)
    }

    pub fn full_rows(&self, size: Size) -> Vec<i32> {
        let is_full = |row: &i32| (0..size.columns).all(|column| self.0.contains(&(*row, column)));
        (0..size.rows).filter(is_full).collect()
    }

    /// Without its full rows, and with those above them moved down.
    pub fn cleared(&self, size: Size) -> Self {
        let full = self.full_rows(size);
        let fall = |row: i32| full.iter().filter(|it| **it > row).count() as i32;
        let kept = self.cells().filter(|(row, _)| !full.contains(row));
        kept.map(|(row, column)| (row + fall(row), column)).collect()
    }

    /// The empty cells that have a filled one somewhere above them.
    pub fn holes(&self, size: Size) -> usize {
        let in_column = |column: i32| {
            let filled = (0..size.rows).map(|row| self.0.contains(&(row, column)));
            filled.skip_while(|it| !it).filter(|it| !it).count()
        };
        (0..size.columns).map(in_column).sum()
    }

    /// The falling piece, if these cells are exactly the stack, one piece and perhaps its ghost.
    pub fn piece_over(&self, stack: &Self, size: Size) -> Option<Self> {
        let loose = self.without(stack);
        if !self.holds(stack) || !(4..=8).contains(&loose.count()) {
            return None;
        }
        let subsets =
            (0_u32..1 << loose.count()).filter(|mask| mask.count_ones() == 4).map(|mask| {
                let chosen = loose.cells().enumerate().filter(|(index, _)| mask >> index & 1 == 1);
                chosen.map(|(_, cell)| cell).collect::<Self>()
            });
        subsets.filter(Self::is_connected).find(|piece| {
            let ghost = loose.without(piece);
            (1..size.rows).any(|down| piece.moved(down, 0).holds(&ghost))
        })
    }
}

/// Where to put a piece: the fewest holes, then the lowest place. Gives its outline and left column.
pub fn best_move(outlines: &[Shape], stack: &Shape, size: Size) -> Option<(Shape, i32)> {
    let moves = outlines.iter().flat_map(|it| (0..size.columns).map(move |left| (it, left)));
    moves
        .filter(|(outline, left)| outline.moved(0, *left).fits(stack, size))
        .min_by_key(|(outline, left)| {
            let landed = outline.moved(0, *left).dropped(stack, size);
            let depth: i32 = landed.cells().map(|(row, _)| row).sum();
            (stack.with(&landed).cleared(size).holes(size), -depth)
        })
        .map(|(outline, left)| (outline.clone(), left))
}
