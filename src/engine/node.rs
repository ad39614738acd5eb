//! Being one node of several: reporting to the directory, and sending clients to other nodes.

use super::cluster::directory::{Addresses, DirectoryReply, Node, Report};
use super::cluster::{Cluster, Question, Topic};
use super::{Engine, SessionId};
use crate::wire::Reply;
use crate::world::{ErrorCode, Refusal, RoomId, Time};

/// Questions for the directory that one session may have unanswered.
const MAX_QUESTIONS: u8 = 8;

const UNAVAILABLE: Refusal =
    ErrorCode::Unavailable.because("the directory of rooms (Redis) does not answer");

impl Engine {
    /// Makes this a node with the number that it has leased. No room may be open yet.
    pub fn join_cluster(&mut self, number: u32, addresses: Addresses) {
        self.world.set_node(number);
        self.cluster = Some(Cluster::new(number, addresses));
    }

    pub fn is_a_node(&self) -> bool {
        self.cluster.is_some()
    }

    /// The next report for the directory. There is no other until [`Self::finish_report`].
    pub fn take_report(&mut self) -> Option<Report> {
        self.next_report().filter(|&at| at <= self.now.time)?;
        let (draining, cluster) = (self.is_draining(), self.cluster.as_mut()?);
        let (wants_nodes, is_whole) =
            (cluster.start_report(self.now.time), std::mem::take(&mut cluster.owes_whole));
        let node = Node {
            number: cluster.number,
            addresses: cluster.addresses.clone(),
            sessions: self.sessions.len(),
            rooms: self.world.census().0,
            full: self.world.census().0 >= self.limits.max_rooms,
            draining,
        };
        let rooms = self.world.take_changes(is_whole);
        Some(Report { node, rooms, is_whole, pages: cluster.pages.clone(), wants_nodes })
    }

    pub fn finish_report(&mut self, reply: Result<DirectoryReply, String>) {
        let Some(cluster) = &mut self.cluster else { return };
        let questions = cluster.end_report();
        match (std::mem::replace(&mut cluster.is_reachable, reply.is_ok()), &reply) {
            (true, Err(why)) => {
                log::error!("Redis does not answer, and rooms play on without it: {why}")
            }
            (false, Ok(_)) => log::info!("Redis answers again"),
            _ => {}
        }
        let Ok(DirectoryReply { number, wants_whole, nodes, pages, wanted }) = reply else {
            return questions
                .into_iter()
                .for_each(|question| self.settle(question, |_| Err(UNAVAILABLE)));
        };
        if std::mem::replace(&mut cluster.number, number) != number {
            log::warn!(
                "another node has taken this one's number; its open rooms play on, unlisted"
            );
            self.world.set_node(number);
        }
        cluster.owes_whole = wants_whole;
        if let Some(nodes) = nodes {
            cluster.nodes = nodes.into_iter().map(|node| (node.number, node)).collect();
        }
        let pages: Vec<_> = cluster.pages.drain(..).zip(pages).collect();
        for question @ Question { session, topic, .. } in questions {
            self.settle(question, |engine| match topic {
                Topic::Whereabouts(room) => engine.redirect_to(session, room),
                Topic::RoomsAfter(after) => {
                    let (_, rooms) =
                        pages.iter().find(|page| page.0 == after).ok_or(UNAVAILABLE)?;
                    engine.send_page(session, rooms);
                    Ok(())
                }
            });
        }
        wanted.into_iter().for_each(|lease| self.surrender(lease));
    }

    pub(super) fn next_report(&self) -> Option<Time> {
        self.cluster.as_ref()?.next_report(self.world.has_changes())
    }

    pub(super) fn time_out_questions(&mut self) {
        while let Some(question) =
            self.cluster.as_mut().and_then(|cluster| cluster.pop_timed_out(self.now.time))
        {
            self.settle(question, |_| Err(UNAVAILABLE));
        }
    }

    /// The session plays on meanwhile: its other requests do not wait for the answer.
    pub(super) fn ask_directory(
        &mut self,
        id: SessionId,
        packet: u16,
        topic: Topic,
    ) -> Result<(), Refusal> {
        let (session, cluster) =
            (&mut self.sessions[id], self.cluster.as_mut().ok_or(UNAVAILABLE)?);
        if session.questions == MAX_QUESTIONS {
            return Err(
                ErrorCode::RateLimited.because("too many requests are waiting for the directory")
            );
        }
        session.questions += 1;
        cluster.ask(id, packet, topic, self.now.time);
        Ok(())
    }

    /// Sends a client to another node if one could grant what this one has refused.
    pub(super) fn refer(
        &mut self,
        id: SessionId,
        packet: u16,
        room: Option<RoomId>,
        refusal: Refusal,
    ) -> Result<(), Refusal> {
        let Some(cluster) = &mut self.cluster else { return Err(refusal) };
        match (room, refusal.code) {
            (None, ErrorCode::TooManyRooms | ErrorCode::Draining) => {
                let node = cluster.least_loaded(self.sessions[id].by_websocket).ok_or(refusal)?;
                let addresses = node.addresses.clone();
                self.redirect(id, &addresses, RoomId::default())
            }
            (Some(room), ErrorCode::NoSuchRoom | ErrorCode::Draining)
                if room.node() != cluster.number =>
            {
                if cluster.nodes.contains_key(&room.node()) {
                    self.redirect_to(id, room)
                } else {
                    self.ask_directory(id, packet, Topic::Whereabouts(room))
                }
            }
            _ => Err(refusal),
        }
    }

    fn redirect_to(&mut self, id: SessionId, room: RoomId) -> Result<(), Refusal> {
        let node = self.cluster.as_ref().and_then(|cluster| cluster.nodes.get(&room.node()));
        let addresses = node.ok_or(Refusal::NO_SUCH_ROOM)?.addresses.clone();
        self.redirect(id, &addresses, room)
    }

    fn redirect(&mut self, id: SessionId, to: &Addresses, room: RoomId) -> Result<(), Refusal> {
        let address = if self.sessions[id].by_websocket { to.ws.as_ref() } else { Some(&to.tcp) };
        let address =
            address.ok_or(ErrorCode::Unavailable.because("the room's node has no WebSocket"))?;
        self.reply(id, Reply::Redirect { address, room });
        Ok(())
    }

    fn settle(
        &mut self,
        question: Question,
        answer: impl FnOnce(&mut Engine) -> Result<(), Refusal>,
    ) {
        let Some(session) = self.sessions.open_mut(question.session) else { return };
        session.questions -= 1;
        if let Err(refusal) = answer(self) {
            self.reply(question.session, Reply::Refused(question.packet, refusal));
        }
    }
}
