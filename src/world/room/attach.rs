//! Objects that players carry.

use super::Room;
use crate::world::{Move, ObjectId, Vec3};

/// An object, and where it is from its carrier.
pub type Load = (ObjectId, Vec3);

impl Room<'_> {
    /// Has a player carry an object that is not a player, `offset` from it, in place of any other
    /// carrier. It follows each move and respawn, and stays behind when the player leaves.
    pub fn attach(&mut self, object: ObjectId, player: ObjectId, offset: Vec3) {
        let are_here = self.object(object).is_some() && self.object(player).is_some();
        if are_here && player.is_player() && !object.is_player() {
            self.detach(object);
            self.scene.carriers.insert(object, player);
            self.scene.loads.entry(player).or_default().push((object, offset));
            self.bring_loads(player);
        }
    }

    /// Leaves an object where it is, if it is being carried.
    pub fn detach(&mut self, object: ObjectId) {
        if let Some(player) = self.scene.carriers.remove(&object)
            && let Some(loads) = self.scene.loads.get_mut(&player)
        {
            loads.retain(|&(other, _)| other != object);
        }
    }

    /// The player who carries an object.
    pub fn carrier(&self, object: ObjectId) -> Option<ObjectId> {
        self.scene.carriers.get(&object).copied()
    }

    pub(super) fn bring_loads(&mut self, player: ObjectId) {
        for (id, offset) in self.scene.loads.get(&player).cloned().unwrap_or_default() {
            if let Some((carrier, load)) = self.object(player).zip(self.object(id))
                && load.pose.position != carrier.pose.position + offset
            {
                self.move_object(id, Move::to(carrier.pose.position + offset));
            }
        }
    }

    /// For an object that is leaving the room, whether it carries or is carried.
    pub(super) fn detach_all(&mut self, id: ObjectId) {
        self.detach(id);
        for (object, _) in self.scene.loads.remove(&id).unwrap_or_default() {
            self.scene.carriers.remove(&object);
        }
    }
}
