//! The ways that real schemas differ.

use super::Own;
use madang::{Cell, Direction, Kind, Protocol, Vec3};
use serde_json::{Value, json};

/// A schema in which `fields` are all of a move, and stand in an object's description after `id`.
pub fn around(id: &str, fields: &str, more: &str) -> String {
    format!(
        "message Info {{ {id} = 100; {fields} }} message S_EnterGame {{ Info player = 1; }}
         message S_Spawn {{ repeated Info objectList = 1; }}
         message S_Despawn {{ repeated int32 objectIdList = 1; }}
         message C_Move {{ {fields} }} message S_Move {{ {id} = 100; {fields} }}
         message V {{ float X = 1; float Y = 2; float Z = 3; }} {more}"
    )
}

/// Checks that a move reaches the world as this pose, and others and a late joiner as it was sent.
#[track_caller]
fn check_move(fields: &str, more: &str, sent: Value, told: &str, truth: [[f32; 3]; 2]) {
    let mut own = Own::new(&around("int32 id", fields, more), "");
    own.join("a");
    own.send("a", "C_Move", sent);
    assert_eq!(own.heard("a"), [format!("S_Move {told},id:1")]);
    assert_eq!(own.join("late")[1..], [format!("S_Spawn objectList:[{{{told},id:1}}]")]);
    let pose = own.game.player("a").object().unwrap().pose;
    for (got, [x, y, z]) in [pose.position, pose.rotation].into_iter().zip(truth) {
        assert!((got - Vec3::new(x, y, z)).length() < 0.01, "{pose:?}");
    }
}

#[test]
fn positions_are_found_by_name() {
    let at = |position| [position, [0.0; 3]];
    check_move(
        "sint32 pos_y = 1; sint64 pos_x = 2;",
        "",
        json!({"pos_x": -3, "pos_y": 4}),
        "pos_y:4,pos_x:-3",
        at([-3.0, 0.0, 4.0]),
    );
    check_move(
        "double PosX = 1; double PosZ = 2;",
        "",
        json!({"PosX": 0.5, "PosZ": 2}),
        "PosX:0.5,PosZ:2.0",
        at([0.5, 0.0, 2.0]),
    );
    for name in ["posInfo", "positionInfo", "transform", "pos"] {
        let fields = format!("V moveDir = 1; V {name} = 2;");
        let sent = json!({"moveDir": {"X": 9}, name: {"X": 1, "Y": 2, "Z": 3}});
        check_move(
            &fields,
            "",
            sent,
            &format!("moveDir{{X:9.0}},{name}{{X:1.0,Y:2.0,Z:3.0}}"),
            at([1.0, 2.0, 3.0]),
        );
    }
    check_move(
        "M moveState = 1;",
        "message M { V pos = 1; float speed = 2; }",
        json!({"moveState": {"pos": {}, "speed": 2}}),
        "moveState{pos{},speed:2.0}",
        at([0.0; 3]),
    );
    check_move(
        "optional V pos = 1;",
        "",
        json!({"pos": {"Y": 2}}),
        "pos{Y:2.0}",
        at([0.0, 2.0, 0.0]),
    );
}

#[test]
fn a_rotation_is_angles_a_quaternion_or_one_angle() {
    let turned = |rotation| [[0.0; 3], rotation];
    check_move(
        "V pos = 1; V rot = 2;",
        "",
        json!({"rot": {"X": 10, "Z": 30}}),
        "pos{},rot{X:10.0,Z:30.0}",
        turned([10.0, 0.0, 30.0]),
    );
    check_move(
        "V pos = 1; float rotY = 2;",
        "",
        json!({"rotY": 270}),
        "pos{},rotY:270.0",
        turned([0.0, 270.0, 0.0]),
    );
    // Unity's Quaternion.Euler(30, 90, 0).
    check_move(
        "V pos = 1; Q rotation = 2;",
        "message Q { float x = 1; float y = 2; float z = 3; float w = 4; }",
        json!({"rotation": {"x": 0.183, "y": 0.683, "z": -0.183, "w": 0.683}}),
        "pos{},rotation{x:0.183,y:0.683,z:-0.183,w:0.683}",
        turned([30.0, 90.0, 0.0]),
    );
}

#[test]
fn an_id_has_many_names_and_types() {
    for (id, told) in [
        ("int32 playerID", "playerID:1"),
        ("uint64 object_id", "object_id:1"),
        ("string userId", "userId:\"1\""),
        ("fixed32 playId", "playId:1"),
    ] {
        let mut own = Own::new(&around(id, "V pos = 1;", ""), "");
        assert_eq!(
            own.join("a"),
            [format!("S_EnterGame player{{pos{{}},{told}}}"), "S_Spawn".into()]
        );
    }
}

pub const GRID: &str = "
    enum GameObjectType { NONE_OBJECT = 0; NPC = 1; PLAYER = 2; PROJECTILE = 5; }
    enum MoveDir { NONE = 0; LEFT = 1; RIGHT = 2; UP = 3; DOWN = 4; }
    enum State { STATE_MOVING = 0; STATE_IDLE = 1; STATE_SKILL = 2; }
    message Pos { MoveDir dir = 1; State state = 2; int32 x = 3; int32 y = 4; }
    message Skill { int32 skillId = 1; }
    message Info { int32 id = 1; Pos positionInfo = 2; }
    message S_ChangeMap { int32 mapId = 1; }
    message S_EnterGame { bool success = 1; Info me = 2; }
    message S_LeaveGame { }
    message S_Spawn { repeated Info objectInfos = 1; }
    message S_Despawn { int32 id = 1; }
    message C_Move { Pos positionInfo = 1; }
    message S_Move { int32 id = 1; Pos positionInfo = 2; }
    message C_Skill { Skill skillInfo = 1; }
    message S_Skill { int32 id = 1; Skill skillInfo = 2; }
    message S_ChangeHp { int32 id = 1; int32 hp = 2; }";

#[test]
fn cells_with_skills_and_health_play_the_arena_in_the_schemas_own_numbers() {
    let mut own = Own::new(GRID, "map_id = 7\nmonsters = 1");
    let player = 2 << 24 | 2;
    let entry = format!(
        "S_EnterGame success:true,me{{id:{player},positionInfo{{dir:DOWN,state:STATE_IDLE}}}}"
    );
    assert_eq!(own.join("a"), ["S_ChangeMap mapId:7", &entry, "S_Spawn"], "it has no monsters");

    own.send("a", "C_Move", json!({"positionInfo": {"dir": "RIGHT", "x": 1}}));
    own.send(
        "a",
        "C_Move",
        json!({"positionInfo": {"dir": "NONE", "state": "STATE_IDLE", "x": 1}}),
    );
    assert_eq!(
        own.heard("a")[1],
        format!("S_Move id:{player},positionInfo{{state:STATE_IDLE,x:1}}")
    );
    own.send("a", "C_Skill", json!({"skillInfo": {"skillId": 2}}));
    let arrow =
        format!("S_Spawn objectInfos:[{{id:{},positionInfo{{dir:RIGHT,x:1}}}}]", 5 << 24 | 3);
    assert_eq!(own.heard("a"), [format!("S_Skill id:{player},skillInfo{{skillId:2}}"), arrow]);
    assert_eq!(own.game.rooms()[0][2].id().kind(), Kind::Projectile);

    own.send("a", "C_Move", json!({"positionInfo": {"x": 9}}));
    assert!(
        own.heard("a").iter().any(|packet| packet.starts_with("S_ChangeMap")),
        "it is put back"
    );
}

#[test]
fn a_client_whose_moves_have_no_state_can_cast_again() {
    let grid = GRID
        .replace("State state = 2;", "")
        .replace("message Info {", "message Info { State state = 3;");
    let mut own = Own::new(&grid, "");
    own.game.join("a").cast(1).face(Direction::Up);
    own.game.advance(crate::ms(300));
    own.game.player("a").cast(1);
    assert_eq!(own.heard("a").iter().filter(|packet| packet.starts_with("S_Skill")).count(), 2);
}

pub const LOGIN: &str = "
    message Hero { string name = 1; }
    message C_LoginReq { uint64 accountId = 1; }
    message S_LoginRes { bool ok = 1; repeated Hero heroes = 2; }
    message C_CreatePlayer { string name = 1; }
    message S_CreatePlayer { Hero hero = 1; }
    message C_EnterGame { string name = 1; }";

#[test]
fn accounts_that_differ_in_the_last_of_64_bits_are_two() {
    let mut own = Own::new(&format!("{GRID} {LOGIN}"), "");
    for (who, id) in [("a", "76561198000000001"), ("b", "76561198000000002")] {
        own.join(who);
        own.send(who, "C_LoginReq", json!({"accountId": id}));
        own.game.player(who).create_character(who);
        assert_eq!(
            own.heard(who),
            ["S_LoginRes ok:true".into(), format!("S_CreatePlayer hero{{name:\"{who}\"}}")]
        );
    }
}

#[test]
fn flags_override_the_rules_that_fit() {
    let mut own = Own::new(GRID, "rules = 'roam'");
    own.game.join("a").move_to(Cell::new(9, 9)).face(Direction::Left);
    let a = own.game.player("a").id();
    let seen = own.game.join_as("b", Protocol::Mmo).sees(a).unwrap().pose;
    assert_eq!((seen.position.cell(), seen.facing), (Cell::new(9, 9), Direction::Left));
}

#[test]
fn a_long_list_is_split() {
    let long = "x".repeat(250);
    let mut own = Own::new(
        &around("int32 id", "V pos = 1; string motto = 2;", ""),
        &format!("constants = {{ Info.motto = '{long}' }}"),
    );
    (0..300).for_each(|number| _ = own.game.join(&number.to_string()));
    assert_eq!(own.join("late").len(), 3);
    assert_eq!(own.game.player("late").view().count(), 301);
}

pub const ODD: &str = "
    message Who { int32 num = 1; float a = 2; float b = 3; int32 look = 4; }
    message S_Welcome { Who who = 1; }
    message C_Move { float a = 1; float b = 2; }
    message S_Move { Who who = 1; }";

pub const ODD_CONFIG: &str = "
    [bind]
    S_Welcome = 'S_EnterGame'
    'Who.num' = 'objectId'
    Who.a = 'posX'
    Who.b = 'posY'
    C_Move = { a = 'posX', b = 'posY' }
    [constants]
    'Who.look' = 3";

#[test]
fn the_config_names_what_the_guess_misses() {
    let mut own = Own::new(ODD, ODD_CONFIG);
    assert_eq!(own.join("a"), ["S_Welcome who{num:1,look:3}"]);
    own.send("a", "C_Move", json!({"a": 1, "b": 2}));
    assert_eq!(own.heard("a"), ["S_Move who{num:1,a:1.0,b:2.0,look:3}"]);
}

#[test]
fn a_schema_that_nests_without_end_is_bound_at_once() {
    let layer = |n: u32| {
        let fields: String =
            (1..9).map(|field| format!("L{} f{field} = {field};", (n + 1) % 30)).collect();
        format!("message L{n} {{ {fields} }}")
    };
    let layers: String = (0..30).map(layer).collect();
    let mut own = Own::new(&around("int32 id", "V pos = 1; L0 deep = 2;", &layers), "");
    assert_eq!(own.join("a").len(), 2);
}
