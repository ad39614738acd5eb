//! Relaying a move does not touch the heap, once buffers have grown.

use crate::model::PROTOCOLS;
use crate::ms;
use madang::Cell;
use madang::testing::Game;

#[test]
fn relaying_a_move_allocates_nothing_once_warm() {
    let mut game = Game::new("rules = 'roam'");
    let names: Vec<_> = (0..40).map(|n| n.to_string()).collect();
    for (name, &protocol) in names.iter().zip(PROTOCOLS[..4].iter().cycle()) {
        game.join_as(name, protocol);
    }
    // Fast enough that some moves are merged, and wait for a timer.
    let play = |game: &mut Game| {
        for x in 0..20 {
            for name in &names {
                game.player(name).move_to(Cell::new(x, -x));
            }
            game.advance(ms(5));
        }
        game.advance(ms(1000));
    };
    let take_bytes =
        |game: &mut Game| names.iter().map(|n| game.player(n).take_bytes().len()).sum::<usize>();
    play(&mut game);
    take_bytes(&mut game);
    names.iter().for_each(|name| drop(game.player(name).take_notices()));

    assert_eq!(allocation_counter::measure(|| play(&mut game)).count_total, 0);
    assert!(take_bytes(&mut game) > 10 * 40 * 40 * 8 && game.counters().merged_moves > 0);
}
