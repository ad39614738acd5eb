//! The room model: whatever clients do, each one's view, rebuilt from the bytes that it was sent,
//! ends up equal to its room. proptest and the `session` fuzz target both drive it.

use madang::testing::Game;
use madang::{GameObject, Move, Pose, Protocol, Vec3};
use std::time::Duration;

pub const PROTOCOLS: [Protocol; 3] = [Protocol::Mmo, Protocol::Basic, Protocol::Pdl];

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub struct Script {
    pub room_size: u8,
    pub flush_budget: u8,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub enum Step {
    Join { protocol: u8 },
    Client(u8, Deed),
    FlushOnce,
    Wait { ms: u8 },
}

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub enum Deed {
    /// In quarters of a unit.
    Move([i8; 3]),
    Leave,
    Disconnect,
    ReadOnly(u8),
    ReadAll,
    Packet {
        id: u8,
        body: Vec<u8>,
    },
    Bytes(Vec<u8>),
}

struct Client {
    name: String,
    protocol: Protocol,
    /// Whether it has given the server a reason to put it out.
    suspect: bool,
}

pub fn check(script: &Script) {
    let room_size = usize::from(script.room_size % 8 + 1);
    let flush_budget = script.flush_budget % 5;
    let mut game = Game::new(&format!(
        "room_size = {room_size}
         flush_budget = {flush_budget}
         limits = {{ move_burst = 2, stall_timeout_ms = 1_000_000_000 }}"
    ));
    let mut clients = Vec::new();
    game.set_flushing(false);
    for step in &script.steps {
        take(step, &mut game, &mut clients);
        assert!(game.rooms().iter().all(|room| (1..=room_size).contains(&room.len())));
    }

    game.set_flushing(true);
    for client in &clients {
        game.player(&client.name).read_only(None);
    }
    game.advance(Duration::from_secs(1));
    check_views(&mut game, &clients);

    for client in &clients {
        game.player(&client.name).disconnect();
    }
    assert!(game.is_deserted());
}

fn take(step: &Step, game: &mut Game, clients: &mut Vec<Client>) {
    match step {
        Step::Join { protocol } => {
            let protocol = PROTOCOLS[usize::from(*protocol) % PROTOCOLS.len()];
            let name = clients.len().to_string();
            game.join_as(&name, protocol);
            clients.push(Client { name, protocol, suspect: false });
        }
        Step::Client(..) if clients.is_empty() => {}
        Step::Client(index, deed) => {
            let index = usize::from(*index) % clients.len();
            let client = &mut clients[index];
            client.suspect |= !matches!(deed, Deed::Move(_) | Deed::ReadOnly(_) | Deed::ReadAll);
            let mut player = game.player(&client.name);
            match deed {
                Deed::Move(quarters) => {
                    let [x, y, z] = quarters.map(|n| f32::from(n) / 4.0);
                    player.move_to(Vec3::new(x, y, z))
                }
                Deed::Leave => player.leave(),
                Deed::Disconnect => player.disconnect(),
                Deed::ReadOnly(bytes) => player.read_only(Some((*bytes).into())),
                Deed::ReadAll => player.read_only(None),
                Deed::Packet { id, body } => player.send(&packet(*id, body)),
                Deed::Bytes(bytes) => player.send(bytes),
            };
        }
        Step::FlushOnce => game.flush_once(),
        Step::Wait { ms } => game.advance(Duration::from_millis((*ms).into())),
    }
}

fn packet(id: u8, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u16).wrapping_add(4).to_le_bytes(), &[id, 0][..], body].concat()
}

fn check_views(game: &mut Game, clients: &[Client]) {
    let rooms: Vec<Vec<GameObject>> =
        game.rooms().into_iter().map(|room| room.into_iter().cloned().collect()).collect();
    let mut seated = 0;
    for client in clients {
        let player = game.player(&client.name);
        let own_id = player.me().map(|me| me.id);
        let Some(room) = rooms.iter().find(|room| room.iter().any(|o| Some(o.id()) == own_id))
        else {
            assert!(client.suspect, "{} did nothing wrong, and is in no room", client.name);
            continue;
        };
        seated += 1;
        let mut truth: Vec<_> =
            room.iter().map(|o| (o.id(), carried(client.protocol, o.pose))).collect();
        truth.sort_by_key(|&(id, _)| id);
        let view: Vec<_> = player.view().map(|seen| (seen.id, seen.pose)).collect();
        assert_eq!(view, truth, "the view of {}", client.name);
        assert_eq!(player.closed(), None);
    }
    assert_eq!(seated, rooms.iter().flatten().count(), "a player outlived its client");
}

/// A pose, less what `protocol` cannot say.
fn carried(protocol: Protocol, pose: Pose) -> Pose {
    let on_ground = Move::to(pose.position.cell());
    Pose::default().after(match protocol {
        Protocol::Mmo => on_ground.facing(pose.facing).in_state(pose.state),
        Protocol::Pdl => Move::to(pose.position),
        _ => on_ground,
    })
}
