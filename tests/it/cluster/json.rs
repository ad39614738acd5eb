//! Text that JavaScript writes and Rust's JSON cannot.

use super::Client;
use crate::process::Server;
use serde_json::json;

#[test]
fn half_an_emoji_becomes_a_replacement_character() {
    let server = Server::start("entry = 'login'\ndb = 'off'");
    let mut client = Client::of(&server);
    client.0.send(r#"{"type":"C_Hello","data":{"version":1,"name":"\ude00x"}}"#.into()).unwrap();
    let entry = client.ask("C_JoinRoom", json!({}), &["S_EnterGame"]);
    assert_eq!(entry["player"]["name"], "\u{fffd}x");
    client.0.send(r#"{"type":"C_Chat","data":{"text":"\ud83d\ude00 gg \ud83d"}}"#.into()).unwrap();
    assert_eq!(client.next(&["S_Chat"])["text"], "😀 gg \u{fffd}");
}
