//! What a listing and a join cost as the rooms grow tenfold, in the engine alone.

use crate::compare::median;
use madang::testing::Game;
use std::time::{Duration, Instant};

const REQUESTS: usize = 2000;

pub fn run() -> anyhow::Result<()> {
    let pairs: Vec<_> = (0..5).map(|_| [1000, 10_000].map(costs)).collect();
    for (index, what) in ["a page of the list", "a join and a leave"].into_iter().enumerate() {
        let [few, many] = [0, 1].map(|size| median(pairs.iter().map(|pair| pair[size][index])));
        let ratio = median(pairs.iter().map(|[few, many]| many[index] / few[index]));
        println!(
            "  {what}: {few:.1} µs with 1,000 rooms, {many:.1} µs with 10,000, ratio {ratio:.2}"
        );
    }
    Ok(())
}

/// Microseconds for each.
fn costs(rooms: usize) -> [f64; 2] {
    let mut game = Game::new("rules = 'roam'\nentry = 'login'");
    let open = |n: usize| {
        game.hello(&n.to_string()).create_room("a room", "", 4, "").room().map(|room| room.info.id)
    };
    let ids: Vec<_> = (0..rooms).filter_map(open).collect();
    game.hello("visitor");
    game.stop_watching();
    [false, true].map(|joins| {
        let began = Instant::now();
        for id in (0..REQUESTS).map(|n| ids[n * 7919 % (rooms - 100)]) {
            let mut visitor = game.player("visitor");
            if joins {
                visitor.join_room(id, "").leave()
            } else {
                visitor.list_rooms(id)
            };
            game.advance(Duration::from_millis(100));
        }
        began.elapsed().as_secs_f64() * 1e6 / REQUESTS as f64
    })
}
