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
}

struct Run {
    game: Game,
    clients: Vec<Client>,
    protocols: &'static [Protocol],
    elapsed: Duration,
}

pub fn check(script: &Script) {
    let map: Map = MAP.parse().unwrap();
    let mut run = Run {
        game: Game::on_map(&script.config(), map.clone()),
        clients: Vec::new(),
        protocols: if script.arena { &PROTOCOLS[..1] } else { &PROTOCOLS },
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
    game.advance(Duration::from_secs(1));
    views::check(&mut game, &clients, script.vision());
    for client in &clients {
        referee.review(&game.player(&client.name).take_notices(), elapsed);
        game.player(&client.name).disconnect();
    }
    game.advance(Duration::from_secs(1));
    assert!(game.is_deserted());
}

impl Run {
    fn take(&mut self, step: &Step) {
        match step {
            Step::Join { protocol } => {
                let protocol = self.protocols[usize::from(*protocol) % self.protocols.len()];
                let name = self.clients.len().to_string();
                self.game
                    .join_as(&name, protocol)
                    .log_in(&name)
                    .create_character(&name)
                    .enter_as(&name);
                self.clients.push(Client { name, protocol, suspect: false });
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
        let client = &mut self.clients[index];
        client.suspect |=
            matches!(deed, Deed::Leave | Deed::Disconnect | Deed::Packet { .. } | Deed::Bytes(_));
        // Its view may be stale, and then few of its steps would be legal.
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
            Deed::Disconnect => player.disconnect(),
            Deed::ReadOnly(bytes) => player.read_only(Some(bytes.into())),
            Deed::ReadAll => player.read_only(None),
            Deed::Packet { id, ref body } => player.send(&packet(client.protocol, id, body)),
            Deed::Bytes(ref bytes) => player.send(bytes),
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
