//! What a client sent before it closed is handled, in order, before the close.

use madang::testing::{Disk, Game, Notice};
use madang::{Cell, CloseReason, Protocol};

#[test]
fn a_leave_is_read_even_after_a_write_to_its_sender_has_failed() {
    let mut game = Game::new("");
    game.hello("stays").join_any("");
    game.hello("quits").join_any("").break_writes();
    game.player("stays").chat("this cannot be written").take_notices();
    let id = game.player("quits").chat("bye").id();
    game.player("quits").leave().reset();
    let heard = game.player("stays").take_notices();
    assert!(matches!(&heard[..], [Notice::Chat(..), .., Notice::Despawned(gone)] if *gone == id));
}

#[test]
fn a_close_waits_behind_requests_that_wait_for_the_store() {
    let mut game = Game::new("entry = 'login'\nrules = 'roam'");
    game.set_disk(Disk::Stalled);
    let mut a = game.join("a");
    a.log_in("account").create_character("Alice").enter_as("Alice");
    (1..=100).for_each(|x| _ = a.move_to(Cell::new(x, 0)));
    assert_eq!(a.disconnect().closed(), None);
    game.set_disk(Disk::Working);
    assert_eq!(game.player("a").closed(), Some(CloseReason::Disconnected));
    let back = game.join("a").log_in("account").enter_as("Alice").object().unwrap().cell();
    assert_eq!(back, Cell::new(100, 0));
}

#[test]
fn no_request_is_lost_however_many_wait_for_the_store() {
    let mut game = Game::new("entry = 'login'\nlimits.max_characters = 40");
    game.set_disk(Disk::Stalled);
    let mut a = game.join("a");
    a.log_in("account");
    (0..40).for_each(|number| _ = a.create_character(&format!("n{number}")));
    game.set_disk(Disk::Working);
    let notices = game.player("a").take_notices();
    assert_eq!(
        notices.iter().filter(|notice| matches!(notice, Notice::Created(Some(_)))).count(),
        40
    );
}

#[test]
fn a_device_that_hung_up_while_it_waited_does_not_keep_itself_out() {
    let mut game = Game::new("protocol = 'envelope'");
    game.set_disk(Disk::Stalled);
    game.join("a").disconnect();
    game.join_as("a", Protocol::Envelope);
    game.set_disk(Disk::Working);
    assert!(game.player("a").object().is_some());
}
