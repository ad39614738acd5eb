//! The map file: four lines of bounds, then a line for each row, the top one first.

use crate::world::{Cell, Map};
use fixedbitset::FixedBitSet;
use std::str::FromStr;

const MAX_SIDE: usize = 4096;

/// Positions are `f32`, which holds whole numbers exactly well past this.
const MAX_BOUND: i32 = 10_000_000;

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Why the text of a map file is not a map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(String);

macro_rules! refuse {
    ($($message:tt)*) => { return Err(MapError(format!($($message)*))) };
}

impl FromStr for Map {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Map, MapError> {
        parse_map(text, MAX_SIDE)
    }
}

pub fn demo_map() -> Map {
    include_str!("demo.txt").parse().expect("the demo map is valid")
}

pub fn parse_map(text: &str, max_side: usize) -> Result<Map, MapError> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let lines = lines
        .map(|line| line.trim_end_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c)));
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).peekable();

    let mut bound = |name| match lines.next() {
        None => {
            refuse!("it ends before {name}: a map starts with the lines minX, maxX, minY, maxY")
        }
        Some((number, line)) => match line.trim().parse() {
            Ok(bound) if (-MAX_BOUND..=MAX_BOUND).contains(&bound) => Ok(bound),
            _ => refuse!(
                "line {number}: {name} is {:?}, not a whole number within ±{MAX_BOUND}",
                line.chars().take(20).collect::<String>()
            ),
        },
    };
    let [x1, x2, y1, y2]: [i32; 4] =
        [bound("minX")?, bound("maxX")?, bound("minY")?, bound("maxY")?];
    let (min, mut max) = (Cell::new(x1.min(x2), y1.min(y2)), Cell::new(x1.max(x2), y1.max(y2)));

    // Rows cannot tell whether the upper bounds are exclusive, since more layers may follow them.
    if lines.peek().is_some_and(|(_, row)| cells(row).count() == (max.x - min.x) as usize)
        && max.y > min.y
    {
        max = Cell::new(max.x - 1, max.y - 1);
    }
    let [width, height] = [max.x - min.x, max.y - min.y].map(|span| span as usize + 1);
    if width.max(height) > max_side {
        refuse!("it is {width}x{height}, over {max_side} on a side (limits.max_map_side)");
    }

    let mut walls = FixedBitSet::new();
    for row in 0..height {
        let Some((number, line)) = lines.next() else {
            refuse!("it has {row} rows, and its bounds call for {height}");
        };
        let count = cells(line).count();
        if count != width {
            refuse!("line {number}: the row has {count} cells, and the map is {width} wide");
        }
        walls.grow((row + 1) * width);
        walls.extend(
            (row * width..).zip(cells(line)).filter(|(_, cell)| *cell == "1").map(|(at, _)| at),
        );
    }
    Ok(Map::new(min, max, walls))
}

fn cells(row: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let row = row.trim();
    if row.contains(SEPARATORS) {
        Box::new(row.split(SEPARATORS).map(str::trim))
    } else if row.contains(char::is_whitespace) {
        Box::new(row.split_whitespace())
    } else {
        Box::new(row.matches(|_| true))
    }
}
