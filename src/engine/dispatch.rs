//! Carrying out what a session asks.

use super::session::Alarm;
use super::{Engine, Limits, SessionId};
use crate::wire::{Device, Reply, Request, Sight};
use crate::world::{Command, ErrorCode, JoinTarget, MAX_PAYLOAD, Move, Refusal};
use std::time::Duration;

/// Requests that a session may make while it waits for the store. Past that the newest replaces
/// the one before, which loses nothing of a stream of moves.
pub const MAX_BACKLOG: usize = 16;

/// A client with this much unread is not sent another list of locations yet, and how soon to see.
const LOOK_BACKLOG_BYTES: usize = 64 << 10;
const LOOK_RETRY: Duration = Duration::from_millis(20);

const NOT_IN_ROOM: Refusal = ErrorCode::NotInRoom.because("the client is in no room");

impl Engine {
    pub(super) fn handle(&mut self, id: SessionId, packet: u16, request: Request) {
        let Some(session) = self.sessions.open_mut(id) else { return };
        if let Some(backlog) = &mut session.backlog {
            backlog.truncate(MAX_BACKLOG - 1);
            return backlog.push((packet, request));
        }
        if let Err(refusal) =
            screen(&request, &self.limits).and_then(|()| self.carry_out(id, packet, request))
        {
            self.telemetry.refused(&mut self.sessions[id], packet, refusal, self.now.time);
            self.reply(id, Reply::Refused(packet, refusal));
        }
    }

    fn carry_out(&mut self, id: SessionId, packet: u16, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Command(command) => return self.command(id, command),
            Request::Carrying(command, passthrough) => {
                self.try_command(id, Command::Carry(passthrough));
                return self.command(id, command);
            }
            Request::Login(name) => return self.log_in(id, name),
            Request::Init(device) => return self.init(id, device),
            Request::EnterAsCharacter(name) => return self.enter_as_character(id, &name),
            Request::ListRooms(after) => return self.list_rooms(id, packet, after),
            Request::Join(target) => return self.join(id, packet, target),
            Request::Invalid(refusal) => return Err(refusal),
            Request::CreateCharacter(name) => self.create_character(id, name),
            Request::Leave if self.sessions[id].seat.is_none() => return Err(NOT_IN_ROOM),
            Request::Leave => self.leave(id),
            Request::Hello(hello) => self.hello(id, packet, hello),
            Request::Time(client_time) => self.reply(id, Reply::Time(client_time)),
            Request::Pong(stamp) => self.pong(id, stamp),
        }
        Ok(())
    }

    fn command(&mut self, id: SessionId, command: Command) -> Result<(), Refusal> {
        let session = &self.sessions[id];
        let seat = session.seat.ok_or(NOT_IN_ROOM)?;
        let looks = matches!(command, Command::Move(_))
            && session.codec.profile().sight == Sight::OnRequest;
        self.world.apply(seat, command, self.now.time, &mut self.output)?;
        if looks && !self.alarms.is_set((id, Alarm::Look)) {
            self.look(id);
        }
        Ok(())
    }

    /// Passes on a command that the engine itself makes, if the session is in a room.
    pub(super) fn try_command(&mut self, id: SessionId, command: Command) {
        let _ = self.command(id, command);
    }

    /// Answers with a list of locations, now or when its turn comes. One list answers all the
    /// requests that came meanwhile.
    pub(super) fn look(&mut self, id: SessionId) {
        let (session, rate, now) = (&mut self.sessions[id], self.limits.move_rate(), self.now.time);
        if self.output.queued_bytes(id) > LOOK_BACKLOG_BYTES {
            self.set_alarm(id, Alarm::Look, LOOK_RETRY);
        } else if session.looks.take(rate, now) {
            self.try_command(id, Command::Look);
        } else {
            let wait = session.looks.wait(rate, now);
            self.set_alarm(id, Alarm::Look, wait);
        }
    }
}

/// Refuses a request that holds a number or a name that would break other clients.
fn screen(request: &Request, limits: &Limits) -> Result<(), Refusal> {
    let max = limits.max_coordinate as f32;
    let why = match request {
        Request::Command(Command::Move(Move { position, rotation, .. }))
        | Request::Carrying(Command::Move(Move { position, rotation, .. }), _) => {
            let [position, rotation] =
                [position, rotation].map(|v| v.unwrap_or_default().to_array());
            if !position.iter().chain(&rotation).all(|n| n.is_finite()) {
                "a number is not finite"
            } else if position.iter().any(|n| n.abs() > max) {
                "a coordinate is past limits.max_coordinate"
            } else {
                return Ok(());
            }
        }
        Request::Init(Device { speed, .. }) if *speed > max => {
            "the speed is past limits.max_coordinate"
        }
        Request::Init(Device { id, .. }) if id.len() > limits.max_name_bytes => {
            "the id is over limits.max_name_bytes"
        }
        Request::Join(JoinTarget::New { name, password, .. })
            if name.len().max(password.len()) > limits.max_name_bytes =>
        {
            "the name or the password is over limits.max_name_bytes"
        }
        Request::Command(Command::Custom { data, .. }) if data.len() > MAX_PAYLOAD => {
            "the data is too long to pass on"
        }
        _ => return Ok(()),
    };
    Err(ErrorCode::Invalid.because(why))
}
