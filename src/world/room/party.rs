//! The players as a party: the host, readiness, the phase, and what they say to each other.

use super::{Room, check_size};
use crate::world::{Audience, ClientId, ErrorCode, Event, GameObject, ObjectId, Phase, RoomInfo};

impl Room<'_> {
    /// Its id, name, capacity and the like.
    pub fn info(&self) -> &RoomInfo {
        &self.scene.status.info
    }

    /// The players, in the order they entered.
    pub fn players(&self) -> Vec<ObjectId> {
        self.scene.players.clone()
    }

    /// The player who has been in the room longest.
    pub fn host(&self) -> Option<ObjectId> {
        self.scene.status.host
    }

    /// Where the match stands.
    pub fn phase(&self) -> Phase {
        self.info().phase
    }

    /// Starts the match, ends it, or goes back to waiting, which makes everyone unready.
    pub fn set_phase(&mut self, phase: Phase) {
        let status = &mut self.scene.status;
        if std::mem::replace(&mut status.info.phase, phase) != phase {
            status.ready.retain(|_| phase != Phase::Waiting);
            self.broadcast_status(Audience::Room);
        }
    }

    /// Whether a player has said that it is ready.
    pub fn is_ready(&self, player: ObjectId) -> bool {
        self.scene.status.ready.contains(&player)
    }

    /// Marks a player as ready or not.
    pub fn set_ready(&mut self, player: ObjectId, ready: bool) {
        if self.is_ready(player) != ready && self.scene.players.contains(&player) {
            self.scene.status.ready.retain(|&other| other != player);
            self.scene.status.ready.extend(ready.then_some(player));
            if !self.status_changed(None)
                && let Some(client) = self.client_of(player)
            {
                self.tell_status(Audience::One(client));
            }
        }
    }

    /// Sends a line of chat to the whole room, from a player or, with `None`, from the server.
    pub fn say(&mut self, from: Option<ObjectId>, text: &str) {
        check_size(text.len());
        self.sink.emit(self.id, Audience::Room, Event::Chat { from, text });
    }

    /// Sends a custom packet to the whole room, about an object or none.
    pub fn send_to_all(&mut self, about: Option<ObjectId>, kind: i32, data: &[u8]) {
        check_size(data.len());
        self.sink.emit(self.id, Audience::Room, Event::Custom { about, kind, data });
    }

    /// Sends a custom packet to one player, about an object or none.
    pub fn send_to(&mut self, player: ObjectId, about: Option<ObjectId>, kind: i32, data: &[u8]) {
        check_size(data.len());
        self.tell_player(player, Event::Custom { about, kind, data });
    }

    /// Sends a packet of the user's own schema to the whole room.
    pub fn send_packet_to_all(&mut self, id: u16, body: &[u8]) {
        check_size(body.len());
        self.sink.emit(self.id, Audience::Room, Event::Packet { id, body });
    }

    /// Sends a packet of the user's own schema to one player.
    pub fn send_packet_to(&mut self, player: ObjectId, id: u16, body: &[u8]) {
        check_size(body.len());
        self.tell_player(player, Event::Packet { id, body });
    }

    /// For a packet that the rules have left.
    pub(in crate::world) fn pass_on(
        &mut self,
        sender: ObjectId,
        id: u16,
        body: &[u8],
        relayed: bool,
    ) {
        match self.scene.objects.get(sender).filter(|_| relayed) {
            Some(sender) => {
                self.sink.emit(self.id, Audience::Room, Event::Relayed { sender, id, body })
            }
            None => {
                self.shared.refusal =
                    Some(ErrorCode::UnknownPacket.because("the rules do not take it"))
            }
        }
    }

    /// Answers the request at hand with an error, where the client's protocol has them. For a
    /// move, use [`Self::put_back`].
    pub fn refuse(&mut self, why: &str) {
        check_size(why.len());
        self.shared.refusal = Some(ErrorCode::Refused.saying(why));
    }

    fn client_of(&self, player: ObjectId) -> Option<ClientId> {
        self.object(player)?.client
    }

    fn tell_player(&mut self, player: ObjectId, event: Event) {
        if let Some(client) = self.client_of(player) {
            self.sink.emit(self.id, Audience::One(client), event);
        }
    }

    pub(in crate::world) fn seat(&mut self, player: GameObject) {
        let client = player.client;
        self.scene.players.push(player.id());
        self.count_party();
        self.add(player, false);
        self.status_changed(client);
    }

    /// For a player that is still among the objects.
    pub(in crate::world) fn unseat(&mut self, player: ObjectId) {
        self.scene.players.retain(|&other| other != player);
        self.scene.status.ready.retain(|&other| other != player);
        self.count_party();
        self.status_changed(self.client_of(player));
    }

    fn count_party(&mut self) {
        let (status, players) = (&mut self.scene.status, &self.scene.players);
        (status.host, status.info.players) = (players.first().copied(), players.len());
    }
}
