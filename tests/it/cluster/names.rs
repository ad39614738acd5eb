//! Names that look alike, among new characters and among those that older releases stored.

use super::players::LOGIN;
use super::{Client, Redis, edit, file_of};
use crate::process::Server;
use serde_json::json;
use std::path::{Path, PathBuf};

/// They collide, or are no longer valid.
const OLD: [&str; 4] = ["Hero", "Hero ", "\u{200b}", "Mage\u{202e}"];

/// Each try is a new session, so that none is closed for its refusals.
fn can_make(node: &Server, name: &str) -> bool {
    let mut client = Client::of(node);
    assert!(client.log_in("newcomer").is_array());
    client.make(name)
}

/// A file in format 1, in which the account "old" has [`OLD`].
fn old_file(folder: &Path) -> PathBuf {
    let state = "level INTEGER, exp INTEGER, hp INTEGER, x REAL, y REAL, z REAL, blob BLOB";
    let rows = OLD.map(|name| format!("(1, '{name}')")).join(",");
    let sql = format!(
        "PRAGMA journal_mode = WAL; PRAGMA application_id = 0x6d646e67; PRAGMA user_version = 1;
         CREATE TABLE accounts (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL,
             {state}, UNIQUE (kind, name)) STRICT;
         CREATE TABLE characters (id INTEGER PRIMARY KEY AUTOINCREMENT,
             account INTEGER NOT NULL REFERENCES accounts, name TEXT NOT NULL UNIQUE, {state}) STRICT;
         CREATE INDEX characters_by_account ON characters (account);
         INSERT INTO accounts (kind, name) VALUES (1, 'old');
         INSERT INTO characters (account, name) VALUES {rows}"
    );
    edit(&folder.join("old.db"), &sql);
    folder.join("old.db")
}

fn old_names_open_and_all_block_their_twins(node: &Server) {
    for name in OLD {
        let mut client = Client::of(node);
        client.log_in("old");
        let entry = client.ask("C_EnterGame", json!({"name": name}), &["S_EnterGame"]);
        assert_eq!(entry["player"]["name"], name);
    }
    assert!(can_make(node, "hero") && can_make(node, "철수"));
    for twin in [" Hero", "Hero\u{200b}", "\u{41d}ero", "Mage", "ｈｅｒｏ", "처\u{11af}수"] {
        assert!(!can_make(node, twin), "{twin:?}");
    }
}

#[test]
fn an_old_file_keeps_its_look_alikes_and_gets_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let config = format!("{LOGIN}db = {:?}", old_file(folder.path()));
    old_names_open_and_all_block_their_twins(&Server::start(&config));
}

#[test]
fn a_files_index_follows_changes_by_hand_and_new_unicode_data() {
    let mut first = Server::start(LOGIN);
    let file = file_of(&first);
    assert!(can_make(&first, "Ann") && can_make(&first, "Bob"));
    let by_hand = "UPDATE characters SET name = 'Cat' WHERE name = 'Ann';
                   DELETE FROM characters WHERE name = 'Bob';
                   INSERT INTO characters (account, name) VALUES (1, 'Dan')";
    edit(&file, by_hand);
    let free = ["Ann ", "Bob ", "Cat ", "Dan "].map(|name| can_make(&first, name));
    assert_eq!(free, [true, true, false, false]);
    first.signal("TERM");

    edit(&file, "UPDATE upkeep SET key_version = 'other'; UPDATE name_keys SET key = 'Eve'");
    let second = Server::start(&format!("{LOGIN}db = {file:?}"));
    assert_eq!(["Cat ", "Eve"].map(|name| can_make(&second, name)), [false, true]);
}

#[test]
#[ignore = "needs Redis"]
fn an_import_brings_all_look_alikes() {
    let (folder, redis) = (tempfile::tempdir().unwrap(), Redis::start());
    let node = redis.node(LOGIN);
    assert!(redis.import(&old_file(folder.path())).status.success());
    old_names_open_and_all_block_their_twins(&node);
}

#[test]
#[ignore = "needs Redis"]
fn the_names_of_older_nodes_count_and_are_read_only_once() {
    let redis = Redis::start();
    let many = "for n = 1, 5000 do redis.call('HSET', 'madang:names', 'x' .. n, 'someone') end";
    redis.call::<()>(&["EVAL", many, "0"]);
    let [node, other] = [(); 2].map(|()| redis.node(LOGIN));
    redis.call::<()>(&["CONFIG", "RESETSTAT"]);
    assert!(can_make(&node, "Ann") && !can_make(&other, "Ann "));
    assert!((1..=5000).step_by(250).all(|n| !can_make(&node, &format!("x{n} "))));
    assert!(!redis.call::<String>(&["INFO", "commandstats"]).contains("hscan"));

    redis.call::<()>(&["HSET", "madang:names", "Late", "someone"]);
    (0..5).for_each(|_| assert!(!can_make(&node, "Ann")));
    assert!(!can_make(&other, "Late "));
    assert_eq!(redis.call::<u32>(&["GET", "madang:format"]), 1);
}
