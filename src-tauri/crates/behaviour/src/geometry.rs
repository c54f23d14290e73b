//! Places on a page, in CSS pixels.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn longer_side(self) -> f64 {
        self.x.abs().max(self.y.abs())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({:.0}, {:.0})", self.x, self.y)
    }
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn corner(self) -> Point {
        Point { x: self.x, y: self.y }
    }

    pub fn size(self) -> Point {
        Point { x: self.width, y: self.height }
    }

    pub fn centre(self) -> Point {
        self.corner() + self.size() * 0.5
    }

    pub fn end(self) -> Point {
        self.corner() + self.size()
    }

    pub fn contains(self, Point { x, y }: Point) -> bool {
        (self.x..self.end().x).contains(&x) && (self.y..self.end().y).contains(&y)
    }

    /// None unless they share at least a pixel.
    pub fn within(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.end().x.min(other.end().x) - x;
        let height = self.end().y.min(other.end().y) - y;
        (width >= 1.0 && height >= 1.0).then_some(Self { x, y, width, height })
    }
}
