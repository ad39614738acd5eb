//! `roam`: players go where they say they go.

use madang::Rules;

/// Free movement, with no walls and no combat.
pub struct Roam;

impl Rules for Roam {}
