//! Levels and skills, as checked values.

use madang::Stats;
use std::collections::BTreeMap;
use std::time::Duration;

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
    fn apply(&self, mut stats: Stats) -> Stats {
        (stats.level, stats.max_hp, stats.attack) = (self.level, self.max_hp, self.attack);
        (stats.speed, stats.hp) = (self.speed, stats.hp.min(self.max_hp));
        stats
    }
}

/// At least one level, the lowest first.
#[derive(Clone, Debug, PartialEq)]
pub struct StatTable(pub Vec<Level>);

impl StatTable {
    /// A new player's stats.
    pub fn novice(&self) -> Stats {
        let mut stats = self.0[0].apply(Stats::default());
        stats.hp = stats.max_hp;
        stats
    }

    /// `stats` with more experience, and each further level that it reaches.
    pub fn gain(&self, mut stats: Stats, exp: i32) -> Stats {
        stats.exp = stats.exp.saturating_add(exp);
        let above = self.0.iter().filter(|next| next.level > stats.level);
        above
            .take_while(|next| next.total_exp <= stats.exp)
            .last()
            .map_or(stats, |level| level.apply(stats))
    }
}

impl Default for StatTable {
    fn default() -> StatTable {
        let level = |n: i32| Level {
            level: n + 1,
            max_hp: 200 + 50 * n,
            attack: 20 + 5 * n,
            speed: 10.0,
            total_exp: 10 * n,
        };
        StatTable((0..3).map(level).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    pub cooldown: Duration,
    pub damage: i32,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Hits the creature in the front cell.
    Strike,
    Shoot {
        speed: f32,
        range: u32,
    },
    /// Is only shown.
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SkillTable(pub BTreeMap<i32, Skill>);

impl SkillTable {
    pub fn get(&self, id: i32) -> Option<Skill> {
        self.0.get(&id).copied()
    }
}

impl Default for SkillTable {
    fn default() -> SkillTable {
        let skill = |damage, effect| Skill { cooldown: Duration::from_millis(300), damage, effect };
        SkillTable(
            [
                (1, skill(10, Effect::Strike)),
                (2, skill(5, Effect::Shoot { speed: 20.0, range: 10 })),
            ]
            .into(),
        )
    }
}
