//! The store in Redis, which several nodes share. `job.lua` is its other half.

use super::Store;
use crate::engine::job::{Account, Answer, Job, Lease, Outcome, Owner, Query, Record, Save, Saved};
use crate::link::{Link, key_to_text, lease_from_text, lease_to_text, script};
use crate::world::Vec3;
use anyhow::{Context, Result, bail};
use redis::Script;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;

static JOB: LazyLock<Script> = LazyLock::new(|| script(include_str!("job.lua")));
static IMPORT: LazyLock<Script> = LazyLock::new(|| script(include_str!("import.lua")));

/// Redis does nothing else while a script runs.
const SAVES_AT_ONCE: usize = 500;

pub struct RedisStore {
    link: Link,
    serial: u64,
}

impl Store for RedisStore {
    fn commit(&mut self, job: &Job) -> Result<Outcome> {
        let save = |Save { owner, lease, state }: &Save| {
            let field = match owner {
                Owner::Account(_) => "state".into(),
                Owner::Character(id) => format!("state:{id}"),
            };
            json!({"hold": lease_to_text(lease), "field": field, "state": to_text(state)})
        };
        // Random, not counted: a count would start again if Redis lost its data.
        let ask = |(_, query): &(_, Query)| match query {
            Query::Login { key, may_create, by_force } => {
                let lease = lease_to_text(&Lease { key: key.clone(), token: Some(rand::random()) });
                json!({"hold": lease, "may_create": may_create, "by_force": by_force})
            }
            Query::CreateCharacter { lease, name } => {
                json!({"hold": lease_to_text(lease), "name": name})
            }
        };
        // Saves can be made twice without harm, so a long job need not be one script.
        let (first, last) = job.saves.split_at(job.saves.len() - job.saves.len() % SAVES_AT_ONCE);
        let mut lost = Vec::new();
        for saves in first.chunks(SAVES_AT_ONCE) {
            self.run_script(saves.iter().map(save).collect(), json!([]), json!([]), &mut lost)?;
        }
        let (releases, queries) = (
            job.releases.iter().map(lease_to_text).collect(),
            job.queries.iter().map(ask).collect(),
        );
        let answers =
            self.run_script(last.iter().map(save).collect(), releases, queries, &mut lost)?;
        let answers =
            std::iter::zip(&job.queries, &answers).map(|((_, query), words)| answer(query, words));
        Ok(Outcome { answers: answers.collect::<Result<_>>()?, lost, ..Outcome::default() })
    }
}

impl RedisStore {
    pub fn new(link: Link) -> RedisStore {
        RedisStore { link, serial: 0 }
    }

    fn run_script(
        &mut self,
        saves: Value,
        releases: Value,
        queries: Value,
        lost: &mut Vec<Lease>,
    ) -> Result<Vec<Vec<String>>> {
        self.serial += 1;
        let work = json!({"serial": self.serial, "saves": saves, "releases": releases, "queries": queries});
        let (answers, taken, unknown): (_, Vec<String>, usize) = self.link.run(&JOB, work)?;
        if unknown + taken.len() > 0 {
            log::warn!(
                "Redis refused saves: {} for accounts that a later login has, {unknown} for accounts that it has lost",
                taken.len()
            );
        }
        lost.extend(taken.iter().filter_map(|text| lease_from_text(text)));
        Ok(answers)
    }

    /// Returns how many of the accounts were new, and the names that other accounts already have.
    pub fn import(&mut self, accounts: &[Account]) -> Result<(usize, Vec<String>)> {
        let state = |record: &Record| record.saved.as_ref().map(to_text).unwrap_or_default();
        let entry = |Account { lease, own, characters, .. }: &Account| {
            let characters = characters
                .iter()
                .map(|record| json!({"name": record.name, "state": state(record)}));
            json!({"key": key_to_text(&lease.key), "state": state(own), "characters": characters.collect::<Value>()})
        };
        self.link.run(&IMPORT, accounts.iter().map(entry).collect())
    }
}

fn answer(query: &Query, words: &[String]) -> Result<Answer> {
    let (verdict, rest) = words.split_first().context("an answer is empty")?;
    Ok(match (&**verdict, query, rest) {
        ("held", ..) => Answer::Held,
        ("none", ..) => Answer::Login(None),
        ("taken", ..) => Answer::Created(None),
        ("created", Query::CreateCharacter { name, .. }, [id]) => {
            Answer::Created(Some(Record { id: id.parse()?, name: name.clone(), saved: None }))
        }
        ("new" | "known", ..) => {
            let fields = rest.as_chunks().0.iter().map(|[field, value]| (&**field, &**value));
            Answer::Login(Some(
                account(&fields.collect(), verdict == "new").context("an account is damaged")?,
            ))
        }
        _ => bail!("an answer makes no sense"),
    })
}

fn account(fields: &HashMap<&str, &str>, is_new: bool) -> Result<Account> {
    let record = |id: &str, name: &str, state: &str| {
        let saved = fields.get(state).map(|text| from_text(text)).transpose()?;
        anyhow::Ok(Record { id: id.parse()?, name: name.into(), saved })
    };
    let named =
        fields.iter().filter_map(|(field, name)| Some((field.strip_prefix("name:")?, name)));
    let mut characters: Vec<_> =
        named.map(|(id, name)| record(id, name, &format!("state:{id}"))).collect::<Result<_>>()?;
    characters.sort_by_key(|character| character.id);
    let lease =
        fields.get("hold").and_then(|text| lease_from_text(text)).context("it has no lease")?;
    let own = record(fields.get("id").context("it has no id")?, &lease.key.name, "state")?;
    Ok(Account { lease, own, characters, is_new })
}

#[derive(serde::Serialize, serde::Deserialize)]
struct State {
    level: i32,
    exp: i32,
    hp: i32,
    position: Option<[f32; 3]>,
    /// In hex.
    blob: String,
}

fn to_text(&Saved { level, exp, hp, position, ref blob }: &Saved) -> String {
    // JSON has no NaN, and rules can put a player there.
    let position = position.map(Vec3::to_array).filter(|at| at.iter().all(|n| n.is_finite()));
    json!(State { level, exp, hp, position, blob: hex::encode(blob) }).to_string()
}

fn from_text(text: &str) -> Result<Saved> {
    let State { level, exp, hp, position, blob } = serde_json::from_str(text)?;
    let position = position.map(|[x, y, z]| Vec3::new(x, y, z));
    Ok(Saved { level, exp, hp, position, blob: hex::decode(blob)?.into() })
}
