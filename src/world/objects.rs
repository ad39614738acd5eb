//! The objects of one room, by id and by place.

use super::index::SpatialIndex;
use super::{ClientId, GameObject, Kind, Motion, ObjectId, Pose, Stats};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

#[derive(Default)]
pub struct ObjectManager {
    /// Each object, with its place in the order of arrival. Ids wrap, so they cannot tell it.
    objects: FxHashMap<ObjectId, (u64, GameObject)>,
    arrivals: u64,
    creatures: usize,
    /// Built when first asked for, so that a game with no use for it does not pay for it.
    index: OnceCell<SpatialIndex>,
}

impl ObjectManager {
    pub fn insert(&mut self, object: GameObject) {
        if let Some(index) = self.index.get_mut() {
            index.insert(&object);
        }
        self.arrivals += 1;
        self.creatures += usize::from(object.id().kind() != Kind::Projectile);
        self.objects.insert(object.id(), (self.arrivals, object));
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<GameObject> {
        let (_, object) = self.objects.remove(&id)?;
        if let Some(index) = self.index.get_mut() {
            index.remove(&object);
        }
        self.creatures -= usize::from(id.kind() != Kind::Projectile);
        Some(object)
    }

    pub fn get(&self, id: ObjectId) -> Option<&GameObject> {
        self.objects.get(&id).map(|(_, object)| object)
    }

    /// Changes an object's pose, and returns the one that it had.
    pub fn repose(&mut self, id: ObjectId, change: impl FnOnce(Pose) -> Pose) -> Option<Pose> {
        let (_, object) = self.objects.get_mut(&id)?;
        let (old, new) = (object.pose, change(object.pose));
        match self.index.get_mut().filter(|_| old.position != new.position) {
            Some(index) => {
                index.remove(object);
                object.pose = new;
                index.insert(object);
            }
            None => object.pose = new,
        }
        Some(old)
    }

    pub fn stats_mut(&mut self, id: ObjectId) -> Option<&mut Stats> {
        self.objects.get_mut(&id).map(|(_, object)| &mut object.stats)
    }

    pub fn blob_mut(&mut self, id: ObjectId) -> Option<&mut Box<[u8]>> {
        self.objects.get_mut(&id).map(|(_, object)| &mut object.blob)
    }

    pub fn set_client(&mut self, id: ObjectId, client: Option<ClientId>) {
        let Some((_, object)) = self.objects.get_mut(&id) else { return };
        object.client = client;
        if let Some(index) = self.index.get_mut() {
            index.remove(object);
            index.insert(object);
        }
    }

    pub fn motion_mut(&mut self, id: ObjectId) -> Option<&mut Motion> {
        self.objects.get_mut(&id)?.1.motion.as_deref_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &GameObject> {
        self.objects.values().map(|(_, object)| object)
    }

    pub fn creatures(&self) -> usize {
        self.creatures
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.keys().copied()
    }

    /// These objects, in the order they arrived.
    pub fn in_order(&self, ids: impl IntoIterator<Item = ObjectId>) -> Vec<&GameObject> {
        let mut found: Vec<_> = ids.into_iter().filter_map(|id| self.objects.get(&id)).collect();
        found.sort_unstable_by_key(|(arrival, _)| *arrival);
        found.into_iter().map(|(_, object)| object).collect()
    }

    pub fn index(&self) -> &SpatialIndex {
        self.index.get_or_init(|| {
            let mut index = SpatialIndex::default();
            self.iter().for_each(|object| index.insert(object));
            index
        })
    }
}
