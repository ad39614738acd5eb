//! Points and directions. The world is 3D with y up; a 2D game is played on the ground, x and z.

use std::ops::{Add, Mul, Sub};

/// A point, or Euler angles in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    /// To the right.
    pub x: f32,
    /// Up from the ground.
    pub y: f32,
    /// Forward, which a 2D game calls y.
    pub z: f32,
}

impl Vec3 {
    /// A point from its coordinates.
    pub const fn new(x: f32, y: f32, z: f32) -> Vec3 {
        Vec3 { x, y, z }
    }

    /// The nearest cell of the ground.
    pub fn cell(self) -> Cell {
        Cell::new(self.x.round() as i32, self.z.round() as i32)
    }

    /// Whether `other` is within `range` on each ground axis.
    pub fn is_within(self, range: f32, other: Vec3) -> bool {
        (self.x - other.x).abs() <= range && (self.z - other.z).abs() <= range
    }

    /// Its distance from the origin.
    pub fn length(self) -> f32 {
        self.x.hypot(self.y).hypot(self.z)
    }

    /// The same direction with length 1; zero stays zero.
    pub fn unit(self) -> Vec3 {
        match self.length() {
            0.0 => self,
            length => Vec3::new(self.x / length, self.y / length, self.z / length),
        }
    }

    pub(crate) fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }
}

impl Add for Vec3 {
    type Output = Vec3;

    fn add(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Vec3;

    fn sub(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Vec3;

    fn mul(self, factor: f32) -> Vec3 {
        Vec3::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// A whole-numbered place on the ground, as 2D protocols carry it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The world's x.
    pub x: i32,
    /// The world's z.
    pub y: i32,
}

impl Cell {
    /// A cell from its coordinates.
    pub const fn new(x: i32, y: i32) -> Cell {
        Cell { x, y }
    }

    /// The next cell in a direction.
    pub fn step(self, direction: Direction) -> Cell {
        let (dx, dy) = match direction {
            Direction::Up => (0, 1),
            Direction::Down => (0, -1),
            Direction::Left => (-1, 0),
            Direction::Right => (1, 0),
        };
        Cell::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// How many steps away `other` is, with nothing in the way.
    pub fn steps_to(self, other: Cell) -> u32 {
        self.x.abs_diff(other.x).saturating_add(self.y.abs_diff(other.y))
    }

    /// The direction of `other`, if it is one step away.
    pub fn direction_to(self, other: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(direction) == other)
    }
}

impl From<Cell> for Vec3 {
    fn from(cell: Cell) -> Vec3 {
        Vec3::new(cell.x as f32, 0.0, cell.y as f32)
    }
}

/// The way that an object faces on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Direction {
    /// Towards a cell's y + 1.
    Up,
    /// Towards y − 1.
    #[default]
    Down,
    /// Towards x − 1.
    Left,
    /// Towards x + 1.
    Right,
}

impl Direction {
    /// The four directions.
    pub const ALL: [Direction; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}
