//! The table of levels, from which players have their stats.

use super::Stats;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub level: i32,
    pub max_hp: i32,
    pub attack: i32,
    pub speed: f32,
    /// The experience at which it is reached.
    pub total_exp: i32,
}

impl Level {
    fn stats(self, exp: i32, hp: i32) -> Stats {
        let Level { level, max_hp, attack, speed, .. } = self;
        Stats { level, hp: hp.min(max_hp), max_hp, attack, speed, exp }
    }
}

/// At least one level, the lowest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels(pub Vec<Level>);

impl Levels {
    /// A new player's stats.
    pub fn novice(&self) -> Stats {
        self.0[0].stats(0, i32::MAX)
    }

    /// The stats of a player that was saved, perhaps under another table. Nobody comes back dead.
    pub fn restore(&self, level: i32, exp: i32, hp: i32) -> Stats {
        let row = self.0.iter().rfind(|row| row.level <= level).unwrap_or(&self.0[0]);
        Stats { level: level.max(row.level), ..row.stats(exp, if hp > 0 { hp } else { i32::MAX }) }
    }

    /// `stats` with more experience, and each further level that it reaches.
    pub fn gain(&self, stats: Stats, exp: i32) -> Stats {
        let exp = stats.exp.saturating_add(exp);
        let above = self.0.iter().filter(|next| next.level > stats.level);
        let reached = above.take_while(|next| next.total_exp <= exp).last();
        reached.map_or(Stats { exp, ..stats }, |level| level.stats(exp, stats.hp))
    }
}

impl Default for Levels {
    fn default() -> Levels {
        let level = |n: i32| Level {
            level: n + 1,
            max_hp: 200 + 50 * n,
            attack: 20 + 5 * n,
            speed: 10.0,
            total_exp: 10 * n,
        };
        Levels((0..3).map(level).collect())
    }
}
