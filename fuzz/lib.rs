//! What the fuzz targets share.

#[path = "../tests/it/model/mod.rs"]
pub mod model;

use madang::Protocol;
use madang::testing::Game;

/// Feeds any bytes to a protocol's decoder. Whatever they are, a bystander must see the room as it
/// is, and nothing may remain once both have gone.
pub fn decode(protocol: Protocol, bytes: &[u8]) {
    // The first byte decides how the sender has come in.
    let Some((&way, bytes)) = bytes.split_first() else { return };
    let logs_in = way & 1 == 1 || matches!(protocol, Protocol::Envelope | Protocol::EnvelopeSeq);
    let mut game = Game::new(match protocol {
        Protocol::Schema => concat!(
            "relay = ['C_Chat']\nschema = '",
            env!("CARGO_MANIFEST_DIR"),
            "/../examples/dice.proto'"
        ),
        _ if logs_in => "rules = 'roam'\nentry = 'login'",
        _ => "rules = 'roam'",
    });
    // One of the schema decodes what is passed on, which the built-in protocols do not have.
    game.join_as(
        "bystander",
        if protocol == Protocol::Schema { protocol } else { Protocol::Transform },
    );
    if way & 2 == 0 { game.join_as("sender", protocol) } else { game.connect("sender", protocol) }
        .stop_checking()
        .send(bytes);
    let in_room = game.rooms()[0].len();
    assert_eq!(game.player("bystander").view().count(), in_room);
    game.drop_all();
    game.advance(std::time::Duration::from_secs(30));
    assert!(game.is_deserted());
}
