//! Objects by where they are, so that a question about a place costs what is near it.

use super::{Cell, ClientId, GameObject, ObjectId, Vec3};
use rustc_hash::FxHashMap;

/// A tile is 8 cells on a side.
const TILE_SHIFT: u32 = 3;

/// Enough of an object to answer without looking it up.
#[derive(Clone, Copy)]
pub struct Spot {
    pub id: ObjectId,
    pub client: Option<ClientId>,
    pub position: Vec3,
    cell: Cell,
}

#[derive(Default)]
pub struct SpatialIndex {
    /// Only tiles with something on them, so that memory follows the objects and not the map.
    tiles: FxHashMap<Cell, Vec<Spot>>,
    spare: Vec<Vec<Spot>>,
}

fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x >> TILE_SHIFT, cell.y >> TILE_SHIFT)
}

impl SpatialIndex {
    pub fn insert(&mut self, object: &GameObject) {
        let (id, client, position, cell) =
            (object.id(), object.client, object.pose.position, object.cell());
        let tile =
            self.tiles.entry(tile_of(cell)).or_insert_with(|| self.spare.pop().unwrap_or_default());
        tile.push(Spot { id, client, position, cell });
    }

    pub fn remove(&mut self, object: &GameObject) {
        let key = tile_of(object.cell());
        let Some(tile) = self.tiles.get_mut(&key) else { return };
        tile.retain(|spot| spot.id != object.id());
        if tile.is_empty() {
            self.spare.extend(self.tiles.remove(&key));
        }
    }

    pub fn on(&self, cell: Cell) -> impl Iterator<Item = ObjectId> {
        let tile = self.tiles.get(&tile_of(cell)).into_iter().flatten();
        tile.filter(move |spot| spot.cell == cell).map(|spot| spot.id)
    }

    /// Visits all that is within `range` of `center` on each ground axis.
    pub fn near(&self, center: Vec3, range: f32, mut visit: impl FnMut(&Spot)) {
        let mut scan = |tile: &Vec<Spot>| {
            tile.iter().filter(|spot| spot.position.is_within(range, center)).for_each(&mut visit);
        };
        // One more cell covers what `f32` loses far from the origin.
        let [low, high] = [-range - 1.0, range + 1.0]
            .map(|reach| tile_of(Vec3::new(center.x + reach, 0.0, center.z + reach).cell()));
        let span = i64::from(high.x - low.x + 1) * i64::from(high.y - low.y + 1);
        if span > self.tiles.len() as i64 {
            return self.tiles.values().for_each(scan);
        }
        for y in low.y..=high.y {
            (low.x..=high.x).filter_map(|x| self.tiles.get(&Cell::new(x, y))).for_each(&mut scan);
        }
    }
}
