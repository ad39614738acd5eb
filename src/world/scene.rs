//! A room as its rules see it. Every change goes through here and is told to the players as it is
//! made, so their views cannot drift from the truth.

use super::objects::ObjectManager;
use super::{Audience, Event, GameObject, Move, ObjectId, RoomId, Sink};

/// The room that a hook of [`Rules`](super::Rules) was called for.
pub struct Room<'a> {
    pub(super) id: RoomId,
    pub(super) objects: &'a mut ObjectManager,
    pub(super) sink: &'a mut dyn Sink,
}

impl Room<'_> {
    /// Moves an object, and tells everyone.
    pub fn move_object(&mut self, id: ObjectId, change: Move) {
        let Some(object) = self.objects.get_mut(id) else { return };
        object.pose = object.pose.after(change);
        self.sink.emit(self.id, Audience::Room, Event::Moved(object));
    }

    pub(super) fn add(&mut self, object: GameObject) {
        let mut audience = Audience::Room;
        if let Some(client) = object.client {
            let entered = Event::Entered { player: &object, others: &self.objects.in_order() };
            self.sink.emit(self.id, Audience::One(client), entered);
            audience = Audience::AllBut(client);
        }
        self.sink.emit(self.id, audience, Event::Spawned(&[&object]));
        self.objects.insert(object);
    }

    pub(super) fn remove(&mut self, id: ObjectId) {
        let Some(object) = self.objects.remove(id) else { return };
        let mut audience = Audience::Room;
        if let Some(client) = object.client {
            self.sink.emit(self.id, Audience::One(client), Event::Left);
            audience = Audience::AllBut(client);
        }
        self.sink.emit(self.id, audience, Event::Despawned(&[id]));
    }
}
