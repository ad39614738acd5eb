//! Skills, as checked values.

use std::collections::BTreeMap;
use std::time::Duration;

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
