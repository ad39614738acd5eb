//! The simulator: whatever clients, the store and the clock do, the world keeps its laws, the engine
//! keeps its bounds, and each client's view, rebuilt from the bytes that it was sent, is what it should
//! see. Seeds, proptest and the `session` fuzz target all drive it.

mod client;
mod referee;
mod script;
mod views;

pub use script::{Deed, Script, Step};

use client::Client;
use madang::testing::{Disk, Game};
use madang::{CloseReason, Map, Protocol};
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

/// Longer than an unfinished frame is waited for and a place is then kept, so that nobody leaves
/// between the last list of locations and its check.
const SETTLING: Duration = Duration::from_millis(5200);

struct Run<'a> {
    script: &'a Script,
    by_schema: Option<Protocol>,
    game: Game,
    clients: Vec<Client>,
    disk: Disk,
    elapsed: Duration,
    /// What has befallen the server as a whole, and may have closed anyone who was coming in.
    mishaps: Vec<CloseReason>,
}

/// Checks a script, and returns the bytes that each client was sent. Clients of `by_schema` are
/// served by `--schema` with that protocol's `.proto` file.
pub fn play(script: &Script, by_schema: Option<Protocol>) -> Vec<Vec<u8>> {
    let schema = by_schema.map(|protocol| format!("schema = 'proto/{protocol}.proto'\n"));
    let map: Map = MAP.parse().unwrap();
    let game = Game::on_map(&(schema.unwrap_or_default() + &script.config()), map.clone());
    let (clients, elapsed, mishaps) = Default::default();
    let mut run = Run { script, by_schema, game, clients, disk: Disk::Working, elapsed, mishaps };
    let referee = Referee::new(script, map);
    run.game.set_flushing(false);
    for (number, step) in script.steps.iter().enumerate() {
        run.take(step);
        if number % (script.steps.len() / 300 + 1) == 0 {
            referee.inspect(&run.game);
        }
    }

    run.game.set_disk(Disk::Working);
    run.game.set_flushing(true);
    for client in &mut run.clients {
        client.act(&mut run.game, &Deed::ReadAll);
        client.act(&mut run.game, &Deed::WriteAll);
    }
    run.note_mishaps();
    let elapsed = run.elapsed;
    run.wait(SETTLING);
    referee.inspect(&run.game);
    let Run { mut game, clients, mishaps, .. } = run;
    views::check(&mut game, &clients, script.vision(), true);
    for client in &clients {
        client.check_fate(&mut game, &mishaps);
        referee.review(client, &game.player(&client.name).take_notices(), elapsed);
    }
    game.drop_all();
    game.advance(SETTLING);
    referee.inspect(&game);
    assert!(game.is_deserted(), "something remains");
    clients.iter().map(|client| game.player(&client.name).take_bytes()).collect()
}

impl Run<'_> {
    fn take(&mut self, step: &Step) {
        match *step {
            Step::Join { protocol } => {
                let protocol = if self.script.arena {
                    Protocol::Mmo
                } else {
                    PROTOCOLS[usize::from(protocol % 6)]
                };
                let listener =
                    if self.by_schema == Some(protocol) { Protocol::Schema } else { protocol };
                let client = Client::new(self.clients.len(), protocol, listener, false);
                client.log_in(&mut self.game);
                self.clients.push(client);
            }
            Step::Hello => {
                let client = Client::new(self.clients.len(), Protocol::Mmo, Protocol::Mmo, true);
                self.game.hello(&client.name).join_any("");
                self.clients.push(client);
            }
            Step::Client(..) if self.clients.is_empty() => {}
            Step::Client(index, ref deed) => {
                // The newest, since the oldest have mostly gone.
                let pick =
                    |index: u8| self.clients.len() - 1 - usize::from(index) % self.clients.len();
                match *deed {
                    Deed::Follow(other) => self.follow(pick(index), pick(other)),
                    Deed::Return => self.come_back(pick(index)),
                    _ => {
                        let index = pick(index);
                        self.clients[index].act(&mut self.game, deed)
                    }
                }
            }
            Step::Disk(state) => {
                self.disk = [Disk::Working, Disk::Stalled, Disk::Failing][usize::from(state % 3)];
                self.game.set_disk(self.disk);
            }
            Step::Iterate => _ = self.game.iterate(),
            Step::Wait { ms } => self.wait(Duration::from_millis(ms.into())),
            Step::Jump { tenths, wall_secs } => {
                let time = Duration::from_millis(u64::from(tenths % 64) * 100);
                self.elapsed += time;
                self.game.skip(time);
                self.game.shift_wall_clock(i64::from(wall_secs) * 1000);
                self.mishaps.push(CloseReason::StoreFailed);
            }
            Step::WrapIds(count) => self.game.wrap_ids_after(count.into()),
            Step::Checkpoint => {
                self.game.set_flushing(true);
                self.game.audit();
                views::check(&mut self.game, &self.clients, self.script.vision(), false);
                self.game.set_flushing(false);
            }
        }
        self.note_mishaps();
    }

    fn note_mishaps(&mut self) {
        let (rooms, sessions) = self.game.census();
        let mishaps = [
            (self.disk != Disk::Working, CloseReason::StoreFailed),
            (rooms == script::MAX_ROOMS, CloseReason::RoomsFull),
            (sessions >= script::MAX_CONNECTIONS, CloseReason::ServerFull),
        ];
        for (is_so, reason) in mishaps {
            if is_so && !self.mishaps.contains(&reason) {
                self.mishaps.push(reason);
            }
        }
    }

    fn wait(&mut self, time: Duration) {
        self.elapsed += time;
        self.game.advance(time);
    }

    fn follow(&mut self, index: usize, other: usize) {
        let room = self.game.player(&self.clients[other].name).room().map(|room| room.info.id);
        let client = &mut self.clients[index];
        if client.said_hello {
            client.may_be_outside = true;
            let mut player = self.game.player(&client.name);
            match room {
                Some(room) => player.leave().join_room(room, "pw"),
                None => player.leave().join_any(""),
            };
        }
    }

    fn come_back(&mut self, index: usize) {
        let client = &self.clients[index];
        if !(client.has_account(self.script) && client.is_sound()) {
            return;
        }
        // So that a move which was held is made.
        self.wait(Duration::from_millis(40));
        let (client, game) = (&mut self.clients[index], &mut self.game);
        let state = |game: &mut Game, name| {
            game.player(name)
                .object()
                .map(|it| (it.stats.exp, (!self.script.arena).then_some(it.pose.position)))
        };
        client.left_as = state(game, &client.name).or(client.left_as);
        if client.protocol != Protocol::Mmo {
            game.player(&client.name).disconnect();
        }
        client.log_in(game);
        game.set_flushing(true);
        if let (Some(before), Some(after)) = (client.left_as, state(game, &client.name)) {
            assert_eq!(before, after, "{} came back as another", client.name);
        }
        game.set_flushing(false);
    }
}
