//! The room model: whatever clients do, the world keeps its laws, and each client's view, rebuilt
//! from the bytes that it was sent, ends up equal to what it should see. proptest and the `session`
//! fuzz target both drive it.

mod referee;
mod script;
mod views;

pub use script::{Deed, Script, Step};

use madang::testing::{Disk, Game};
use madang::{Cell, Direction, Map, Move, Protocol, State, Vec3};
use referee::Referee;
use std::time::Duration;

pub const PROTOCOLS: [Protocol; 6] = {
    use Protocol::*;
    [Mmo, Basic, Pdl, Transform, Envelope, EnvelopeSeq]
};

pub fn sees_by_events(protocol: Protocol) -> bool {
    PROTOCOLS[..4].contains(&protocol)
}

/// Small, so that players keep meeting. A wall cuts off its last column.
const MAP: &str = "-2\n4\n-1\n2\n0000010\n0100010\n0000010\n0001010";

struct Client {
    name: String,
    protocol: Protocol,
    /// Whether it has given the server a reason to put it out.
    suspect: bool,
    said_hello: bool,
    /// Whether it has sent bytes that may mean anything, so that only others' views are checked.
    rogue: bool,
}

struct Run {
    game: Game,
    clients: Vec<Client>,
    protocols: &'static [Protocol],
    by_schema: Option<Protocol>,
    elapsed: Duration,
}

pub fn check(script: &Script) {
    play(script, None);
}

/// Checks a script, and returns the bytes that each client was sent. Clients of `by_schema` are
/// served by `--schema` with that protocol's `.proto` file.
pub fn play(script: &Script, by_schema: Option<Protocol>) -> Vec<Vec<u8>> {
    let schema = by_schema.map(|protocol| format!("schema = 'proto/{protocol}.proto'\n"));
    let map: Map = MAP.parse().unwrap();
    let mut run = Run {
        game: Game::on_map(&(schema.unwrap_or_default() + &script.config()), map.clone()),
        clients: Vec::new(),
        protocols: if script.arena { &PROTOCOLS[..1] } else { &PROTOCOLS },
        by_schema,
        elapsed: Duration::ZERO,
    };
    let referee = Referee::new(script, map);
    run.game.set_flushing(false);
    for step in &script.steps {
        run.take(step);
        referee.inspect(&run.game);
    }

    let Run { mut game, clients, elapsed, .. } = run;
    game.set_disk(Disk::Working);
    game.set_flushing(true);
    for client in &clients {
        game.player(&client.name).read_only(None);
    }
    // Longer than a place is kept.
    game.advance(Duration::from_secs(2));
    let abandoned = script
        .steps
        .iter()
        .filter(|step| matches!(step, Step::Client(_, Deed::Resume { dropped: false })));
    views::check(&mut game, &clients, abandoned.count(), script.vision());
    for client in &clients {
        referee.review(&game.player(&client.name).take_notices(), elapsed);
    }
    game.drop_all();
    game.advance(Duration::from_secs(2));
    assert!(game.is_deserted());
    clients.iter().map(|client| game.player(&client.name).take_bytes()).collect()
}

impl Run {
    fn take(&mut self, step: &Step) {
        match step {
            Step::Join { protocol } => {
                let protocol = self.protocols[usize::from(*protocol) % self.protocols.len()];
                let name = self.clients.len().to_string();
                self.game
                    .join_as(
                        &name,
                        if self.by_schema == Some(protocol) { Protocol::Schema } else { protocol },
                    )
                    .log_in(&name)
                    .create_character(&name)
                    .enter_as(&name);
                self.clients.push(Client {
                    name,
                    protocol,
                    suspect: false,
                    rogue: false,
                    said_hello: false,
                });
            }
            Step::Hello => {
                let name = self.clients.len().to_string();
                self.game.hello(&name).join_any("");
                self.clients.push(Client {
                    name,
                    protocol: Protocol::Mmo,
                    suspect: false,
                    rogue: false,
                    said_hello: true,
                });
            }
            Step::Client(..) if self.clients.is_empty() => {}
            Step::Client(index, deed) => self.act(usize::from(*index) % self.clients.len(), deed),
            Step::Stall(stalled) => {
                self.game.set_disk(if *stalled { Disk::Stalled } else { Disk::Working })
            }
            Step::Iterate => _ = self.game.iterate(),
            Step::Wait { ms } => {
                let time = Duration::from_millis((*ms).into());
                self.elapsed += time;
                self.game.advance(time);
            }
        }
    }

    fn act(&mut self, index: usize, deed: &Deed) {
        let followed = if let Deed::Follow(other) = *deed {
            usize::from(other) % self.clients.len()
        } else {
            index
        };
        let followed_room =
            self.game.player(&self.clients[followed].name).room().map(|room| room.info.id);
        let client = &mut self.clients[index];
        match deed {
            Deed::CreateRoom { .. }
            | Deed::Follow(_)
            | Deed::Ready(_)
            | Deed::Chat
            | Deed::Resume { .. }
                if !client.said_hello =>
            {
                return;
            }
            Deed::Follow(_) | Deed::Resume { .. } | Deed::Leave | Deed::Disconnect => {
                client.suspect = true
            }
            Deed::Packet { .. } | Deed::Bytes(_) => (client.suspect, client.rogue) = (true, true),
            _ => {}
        }
        let mut player = self.game.player(&client.name);
        let here = player.object().map(|object| object.cell()).unwrap_or_default();
        match *deed {
            Deed::Move(quarters) => {
                let [x, y, z] = quarters.map(|n| f32::from(n) / 4.0);
                player.send_move(Move::to(Vec3::new(x, y, z)).rotated(Vec3::new(z, x, y)))
            }
            Deed::Walk { way, cells, state } => {
                let way = Direction::ALL[usize::from(way % 4)];
                let to = (0..cells % 3).fold(here, |cell: Cell, _| cell.step(way));
                let state =
                    [State::Idle, State::Moving, State::Skill, State::Dead][usize::from(state % 4)];
                player.send_move(Move::to(to).facing(way).in_state(state))
            }
            Deed::Cast(skill) => {
                player.send_move(Move::to(here).in_state(State::Idle)).cast((skill % 3).into())
            }
            Deed::Leave => player.leave(),
            Deed::CreateRoom { capacity, locked } => player.leave().create_room(
                "",
                "",
                (capacity % 2).into(),
                if locked { "pw" } else { "" },
            ),
            Deed::Follow(_) => match followed_room {
                Some(room) => player.leave().join_room(room, "pw"),
                None => player.leave().join_any(""),
            },
            Deed::Ready(ready) => player.ready(ready),
            Deed::Chat => player.chat("hi"),
            Deed::Resume { dropped } => {
                if dropped {
                    player.disconnect();
                }
                player = self.game.resume(&client.name);
                &mut player
            }
            Deed::Disconnect => player.disconnect(),
            Deed::ReadOnly(bytes) => player.read_only(Some(bytes.into())),
            Deed::ReadAll => player.read_only(None),
            Deed::Packet { id, ref body } => {
                player.stop_checking().send(&packet(client.protocol, id, body))
            }
            Deed::Bytes(ref bytes) => player.stop_checking().send(bytes),
        };
    }
}

fn packet(protocol: Protocol, id: u8, body: &[u8]) -> Vec<u8> {
    let body = &body[..body.len().min(1000)];
    if sees_by_events(protocol) {
        [&(body.len() as u16 + 4).to_le_bytes(), &[id, 0][..], body].concat()
    } else {
        [&(body.len() as u32 + 5).to_be_bytes(), &[id][..], body].concat()
    }
}
