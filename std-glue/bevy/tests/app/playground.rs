//! Plays the example, without its renderer.

#[path = "../../examples/playground/level.rs"]
mod level;
#[path = "../../examples/playground/player.rs"]
mod player;

use crate::game::*;
use bevy::prelude::*;

#[test]
fn the_player_shoots_a_target_then_climbs_the_stairs_and_lights_the_pad() {
    let mut game = Game::with(|app| {
        app.init_resource::<ButtonInput<KeyCode>>().add_plugins((level::plugin, player::plugin));
    });
    let mut targets = game.world_mut().query::<&level::Target>();
    let mut paints = game.world_mut().query::<&level::Paint>();
    let mut is_lit = |game: &Game| paints.iter(game.world()).any(|paint| paint.0 == level::LIT);
    let mut hold = |game: &mut Game, key, frames| {
        game.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
        game.run(frames);
        game.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        targets.iter(game.world()).count()
    };
    let before = hold(&mut game, KeyCode::Space, 1);
    game.run(2 * STEPS_A_SECOND);
    assert_eq!(hold(&mut game, KeyCode::KeyF, 1), before - 1);
    assert!(!is_lit(&game));
    hold(&mut game, KeyCode::KeyW, 3 * STEPS_A_SECOND);
    assert!(is_lit(&game));
}
