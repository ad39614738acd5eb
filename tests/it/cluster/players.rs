//! Accounts and characters, on either store and from node to node.

use super::{Client, Redis, file_of};
use crate::bytes;
use crate::process::Server;
use serde_json::{Value, json};

pub const LOGIN: &str = "entry = 'login'\nrules = 'roam'\nlog_level = 'debug'\n";

impl Client {
    /// Returns the account's characters.
    pub fn log_in(&mut self, account: &str) -> Value {
        self.ask("C_Login", json!({"uniqueId": account}), &["S_Login"])["players"].take()
    }

    pub fn make(&mut self, name: &str) -> bool {
        self.ask("C_CreatePlayer", json!({"name": name}), &["S_CreatePlayer"])["player"].is_object()
    }
}

/// Enters as the account's character of the same name, and says where it stands.
pub fn play(node: &Server, name: &str) -> (Client, Value) {
    let mut client = Client::of(node);
    client.log_in(name);
    client.make(name);
    let mut entry = client.ask("C_EnterGame", json!({"name": name}), &["S_EnterGame"]);
    (client, entry["player"]["posInfo"]["posX"].take())
}

/// What every store must do. The two nodes may be one.
fn keeps_its_promises(first: &Server, second: &Server) {
    let odd = "a:b\0\"é'); --";
    let mut owner = Client::of(first);
    assert_eq!(owner.log_in(odd), json!([]));
    let names: Vec<_> = (0..11).rev().map(|number| format!("{number}:é\"")).collect();
    assert_eq!(names.iter().filter(|name| owner.make(name)).count(), 10);
    let mut other = Client::of(second);
    assert!(other.log_in("a") == json!([]) && !other.make(&names[0]) && other.make(&names[10]));
    let characters = Client::of(second).log_in(odd);
    assert!(characters.as_array().unwrap().iter().map(|it| &it["name"]).eq(&names[..10]));

    let (mut before, start) = play(first, "walker");
    before.step_to(7);
    let (mut after, place) = play(second, "walker");
    assert_eq!((start, place, before.next(&[])), (json!(0), json!(7), Value::Null));
    after.step_to(-8);
    drop(after);
    assert_eq!(play(first, "walker").1, -8);
}

#[test]
fn sqlite_keeps_the_stores_promises() {
    let server = Server::start(LOGIN);
    keeps_its_promises(&server, &server);
}

#[test]
#[ignore = "needs Redis"]
fn redis_keeps_them_on_one_node_and_across_two() {
    let [alone, shared] = [Redis::start(), Redis::start()];
    let node = alone.node(LOGIN);
    keeps_its_promises(&node, &node);
    keeps_its_promises(&shared.node(LOGIN), &shared.node(LOGIN));
}

#[test]
#[ignore = "needs Redis"]
fn a_player_of_a_killed_node_goes_on_from_its_last_save_elsewhere() {
    let redis = Redis::start();
    let [mut doomed, other] = [(); 2].map(|()| redis.node(&format!("{LOGIN}save_ms = 20")));
    let (mut player, _) = play(&doomed, "a");
    doomed.await_log("committed 1 saves");
    player.step_to(5);
    doomed.await_log("committed 1 saves");
    doomed.signal("KILL");
    assert_eq!(play(&other, "a").1, 5);
}

#[test]
#[ignore = "needs Redis"]
fn a_node_that_has_lost_an_account_cannot_overwrite_it() {
    let redis = Redis::start();
    let [frozen, other] = [(); 2].map(|()| redis.node(LOGIN));
    let (mut stale, _) = play(&frozen, "a");
    stale.step_to(1);
    frozen.send_signal("STOP");
    play(&other, "a").0.step_to(2);
    other.await_log("committed 1 saves");

    frozen.send_signal("CONT");
    assert_eq!(stale.next(&[]), Value::Null);
    frozen.await_log("committed 1 saves");
    assert_eq!([play(&other, "a").1, play(&frozen, "a").1], [2, 2]);
}

#[test]
#[ignore = "needs Redis"]
fn logins_fail_while_redis_is_frozen_and_saves_wait_for_it() {
    let redis = Redis::start();
    let [node, other] = [(); 2].map(|()| redis.node(LOGIN));
    let (mut player, _) = play(&node, "a");
    redis.signal("STOP");
    player.step_to(3);
    drop(player);
    assert_eq!(
        Client::of(&node).ask("C_Login", json!({"uniqueId": "b"}), &["S_Login"])["loginOk"],
        0
    );
    // The third failure is later than any lease would last.
    (0..3).for_each(|_| drop(node.await_log("the store failed")));
    node.send_signal("STOP");
    redis.signal("CONT");
    let mut returning = Client::of(&other);
    returning.send("C_Login", json!({"uniqueId": "a"}));
    other.await_log("committed 0 saves and 1 queries");
    node.send_signal("CONT");
    let entry = returning.ask("C_EnterGame", json!({"name": "a"}), &["S_EnterGame"]);
    assert_eq!(entry["player"]["posInfo"]["posX"], 3);
}

#[test]
#[ignore = "needs Redis"]
fn a_job_that_arrives_after_a_later_one_is_not_done() {
    let redis = Redis::start();
    let node = redis.node(LOGIN);
    let _player = play(&node, "a");
    let serial: Vec<String> =
        ::redis::cmd("KEYS").arg("madang:job:*").query(&mut redis.client()).unwrap();
    ::redis::cmd("SET").arg(&serial[0]).arg(1000).exec(&mut redis.client()).unwrap();
    assert_eq!(
        Client::of(&node).ask("C_Login", json!({"uniqueId": "b"}), &["S_Login"])["loginOk"],
        0
    );
    node.await_log("a later job has been done");
}

#[test]
#[ignore = "needs Redis"]
fn a_device_that_is_playing_on_another_node_is_refused() {
    let redis = Redis::start();
    let [first, second] = [(); 2].map(|()| redis.node("protocol = 'envelope'"));
    let init = bytes("00000011 01 1a05312e302e30 2203 0a0164");
    let (mut playing, mut claimant) = (first.connect(), second.connect());
    playing.send(&init);
    playing.envelope();
    claimant.send(&init);
    // Echoing its pings keeps it from falling silent.
    for _ in 0..4 {
        let ping = playing.envelope();
        playing.send(&ping);
    }
    assert!(String::from_utf8_lossy(&claimant.envelope()).contains("already playing"));
    drop(playing);
    claimant.send(&init);
    assert!(String::from_utf8_lossy(&claimant.envelope()).contains("userId"));
}

#[test]
#[ignore = "needs Redis"]
fn importing_a_file_loses_nobody_and_overwrites_nothing() {
    let mut single = Server::start(LOGIN);
    for (name, x) in [("a", 4), ("b", 5), ("c", 6)] {
        play(&single, name).0.step_to(x);
    }
    single.signal("TERM");
    let redis = Redis::start();
    let (node, file) = (redis.node(LOGIN), file_of(&single));
    let import = || redis.import(&file);
    let mut squatter = Client::of(&node);
    assert!(squatter.log_in("b").is_array() && squatter.make("c"));

    let output = import();
    assert_eq!(output.stdout, b"2 accounts copied, and 1 were there already\n");
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("[\"c\"]")
    );
    assert_eq!([play(&node, "a").1, play(&node, "b").1], [4, 5]);

    play(&node, "a").0.step_to(9);
    assert_eq!(play(&node, "a").1, 9);
    import();
    assert_eq!(play(&node, "a").1, 9);
}
