//! Each client's view against the truth, once all has been written.

use super::Client;
use madang::testing::Game;
use madang::{GameObject, Move, Pose, Protocol};

pub fn check(game: &mut Game, clients: &[Client], vision: Option<f32>) {
    let rooms: Vec<Vec<GameObject>> =
        game.rooms().into_iter().map(|room| room.into_iter().cloned().collect()).collect();
    let mut seated = 0;
    for Client { name, protocol, suspect } in clients {
        let player = game.player(name);
        let own_id = player.me().map(|me| me.id);
        let seat = rooms
            .iter()
            .find_map(|room| Some((room, room.iter().find(|o| Some(o.id()) == own_id)?)));
        let Some((room, own)) = seat else {
            assert!(suspect, "{name} did nothing wrong, and is in no room");
            continue;
        };
        seated += 1;
        let in_sight = |object: &&GameObject| {
            let (here, there) = (own.pose.position, object.pose.position);
            vision
                .is_none_or(|range| (here.x - there.x).abs().max((here.z - there.z).abs()) <= range)
        };
        let hp = |object: &GameObject| if *protocol == Protocol::Mmo { object.stats.hp } else { 0 };
        let mut truth: Vec<_> = room
            .iter()
            .filter(in_sight)
            .map(|o| (o.id(), carried(*protocol, o.pose), hp(o)))
            .collect();
        truth.sort_by_key(|&(id, ..)| id);
        let view: Vec<_> = player.view().map(|seen| (seen.id, seen.pose, seen.stats.hp)).collect();
        assert_eq!(view, truth, "the view of {name}");
        assert_eq!(player.closed(), None);
    }
    let players = rooms.iter().flatten().filter(|object| object.id().is_player());
    assert_eq!(seated, players.count(), "a player outlived its client");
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
