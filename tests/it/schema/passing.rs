//! What has no meaning for the server, on its way from one client to the others.

use super::{Own, RUNNER};
use madang::{CloseReason, State};
use serde_json::json;

fn two_players(config: &str) -> Own {
    let mut own = Own::new(RUNNER, config);
    own.join("a");
    own.join("b");
    own.heard("a");
    own
}

#[test]
fn the_rest_of_a_move_reaches_others_and_late_joiners() {
    let mut own = two_players("");
    let pos = json!({"pos": {"x": 1}, "velocity": {"y": -2.5}, "state": "JUMP", "speed": 4});
    own.send("a", "C_Move", json!({"posInfo": pos, "clip": "flip", "objectId": 2}));
    let pos = "posInfo{pos{x:1.0},velocity{y:-2.5},state:JUMP,speed:4.0}";
    let moved = format!("S_Move objectId:1,{pos},clip:\"flip\"");
    assert_eq!(own.heard("b"), [&*moved]);
    assert_eq!(own.game.player("a").object().unwrap().pose.state, State::Moving);

    // Its description has no `clip`, so a move follows.
    let others = format!(
        "{{objectId:1,{pos},scale{{x:1.0,y:1.0,z:1.0}}}},{{objectId:2,posInfo{{pos{{}},velocity{{}}}},scale{{x:1.0,y:1.0,z:1.0}}}}"
    );
    assert_eq!(own.join("late")[1..], [format!("S_Spawn objects:[{others}]"), moved]);

    own.game.player("a").arrange(|room| room.put_back(room.players()[0]));
    assert!(!own.heard("late")[0].contains("JUMP"), "the server's word on the state is the last");
    let is_entry = |packet: &String| packet.starts_with("S_EnterGame");
    assert!(!own.heard("a").iter().any(is_entry), "with no S_LeaveGame, it does not enter again");
}

#[test]
fn the_rest_of_a_skill_reaches_others() {
    let mut own = two_players("");
    own.send("a", "C_Skill", json!({"skillId": 3, "aim": {"z": 1}}));
    assert_eq!(own.heard("b"), ["S_Skill objectId:1,skillId:3,aim{z:1.0}"]);
}

#[test]
fn what_would_hurt_others_is_not_passed_on() {
    let mut own = two_players("relay = ['C_Chat']");
    own.send("a", "C_Move", json!({"posInfo": {"pos": {}}, "clip": "x".repeat(255)}));
    own.send("a", "C_Move", json!({"posInfo": {"pos": {"x": "NaN"}}}));
    own.send("a", "C_Move", json!({"posInfo": {"state": 9}}));
    own.send("a", "S_Chat", json!({"text": "forged"}));
    assert_eq!((own.heard("b").len(), own.game.counters().invalid_packets), (0, 3));

    let unsound: [(_, &[u8]); 4] = [
        ("C_Move", b"\x12\x01\xff"),
        ("C_Move", b"\x0a\x04\x12\x02\x0d\x00"),
        ("C_Move", b"\x10\x01"),
        ("C_Chat", b"\x1a\x01\x0d"),
    ];
    for (name, body) in unsound {
        let id = own.id(name);
        assert_eq!(own.game.join("c").packet(id, body).closed(), Some(CloseReason::Malformed));
    }
    assert!(own.heard("b").iter().all(|packet| packet.contains("pawn")));
}

#[test]
fn a_relayed_request_reaches_the_room_as_its_twin_with_the_true_sender() {
    let chat = json!({"text": "hi", "playerId": 1});
    let mut own = two_players("relay = ['C_Chat']");
    own.send("b", "C_Chat", chat.clone());
    let twin = "S_Chat playerId:2,userName:\"Player_2\",text:\"hi\",at{}";
    assert_eq!([own.heard("a"), own.heard("b")], [[twin]; 2]);

    let mut own = two_players("");
    own.send("b", "C_Chat", chat);
    assert_eq!((own.heard("a").len(), own.game.counters().unknown_packets), (0, 1));
}

#[test]
fn ignored_packets_do_not_use_up_the_allowance_for_relays() {
    let mut own = two_players("relay = ['C_Chat']");
    (0..100).for_each(|_| own.send("b", "C_Buy", json!({})));
    (0..100).for_each(|_| own.send("b", "C_Chat", json!({})));
    assert_eq!(own.heard("a").len(), 60);
}

#[test]
fn a_client_of_another_protocol_cannot_forge_a_packet_of_the_schema() {
    let mut own = two_players("");
    let id = own.id("S_Despawn");
    own.game.hello("page").join_any("");
    own.heard("a");
    own.game.player("page").custom(id.into(), b"\x08\x01");
    assert_eq!(own.heard("a"), [""; 0]);
}

#[test]
fn only_the_first_nested_object_of_a_relay_is_its_sender() {
    let hit =
        "message C_Hit { Info by = 1; Info on = 2; } message S_Hit { Info by = 1; Info on = 2; }";
    let mut own = Own::new(&format!("{RUNNER} {hit}"), "relay = ['C_Hit']");
    own.join("a");
    own.send("a", "C_Hit", json!({"by": {"objectId": 8}, "on": {"objectId": 9}}));
    let heard = own.heard("a").concat();
    assert!(
        heard.starts_with("S_Hit by{objectId:1,") && heard.ends_with("on{objectId:9}"),
        "{heard}"
    );
}
