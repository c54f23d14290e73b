//! `--shard I/N`.

use std::str::FromStr;

/// One of `count` shares of a plan. Each holds whole blocks, the same on every machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The index of the one, among so many, that holds the cell.
    pub fn of(cell: &super::Cell, count: u32) -> u32 {
        cell.block % count
    }

    pub(super) fn holds(self, block: u32) -> bool {
        block % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<u32>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            Some((_, count @ 1..)) => {
                Err(format!("shards count from 0, so the last of {count} is {}/{count}", count - 1))
            }
            _ => Err("write I/N, such as 0/4 for the first of four shards".into()),
        }
    }
}
