//! The objects of one room, by id.

use super::{GameObject, ObjectId};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct ObjectManager {
    /// Each object, with its place in the order of arrival. Ids wrap, so they cannot tell it.
    objects: FxHashMap<ObjectId, (u64, GameObject)>,
    arrivals: u64,
}

impl ObjectManager {
    pub fn insert(&mut self, object: GameObject) {
        self.arrivals += 1;
        self.objects.insert(object.id(), (self.arrivals, object));
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<GameObject> {
        self.objects.remove(&id).map(|(_, object)| object)
    }

    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut GameObject> {
        self.objects.get_mut(&id).map(|(_, object)| object)
    }

    /// All objects, in the order they arrived.
    pub fn in_order(&self) -> Vec<&GameObject> {
        let mut all: Vec<_> = self.objects.values().collect();
        all.sort_unstable_by_key(|(arrival, _)| *arrival);
        all.into_iter().map(|(_, object)| object).collect()
    }
}
