//! Each quirk of real files, and each refusal.

use super::skill_table::{Effect, SkillTable};
use super::*;
use crate::world::{Cell, Map};
use crate::world::{Level, Levels};

fn file<T>(bytes: &[u8], parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    read(file.path(), 1000, parse)
}

#[test]
fn a_map_reads_the_same_however_it_is_written() {
    let plain: Map = "-1\n1\n0\n1\n100\n011\n".parse().unwrap();
    let open = |x, y| plain.is_open(Cell::new(x, y));
    assert_eq!(
        [open(-1, 1), open(0, 1), open(-1, 0), open(0, 0), open(2, 1)],
        [false, true, true, false, false]
    );
    for text in [
        "\u{feff}-1\r\n1\r\n0\r\n1\r\n100\r\n011\r\n\r\n\r\n",
        "-1\r1\r0\r1\r100\r011",
        "1\n-1\n1\n0\n129\n011",
        " -1 \n1\n0\n1\n\n1 0  0 \n0 1 1",
        "-1\n1\n0\n1\n1, Door1, 10,\n0, 1, 1,",
        "-1;;\n1;;\n0;;\n1;;\n1;0;0\n0;1;1",
        "-1\n2\n0\n2\n100\n011",
        "2\n-1\n0\n2\n1\t0\t0\n0\t1\t1\n\n3 3 3\n111",
        "-1\n1\n0\n1\n100\n011\n111\n111",
    ] {
        assert_eq!(
            file(text.as_bytes(), |text| Ok(text.parse::<Map>()?)).unwrap(),
            plain,
            "{text:?}"
        );
    }
}

#[test]
fn a_faulty_map_is_refused_with_the_cause() {
    for (text, cause) in [
        ("0\n1\n0", "ends before maxY"),
        ("0\r\nwide\r\n", "line 2: maxX is \"wide\""),
        ("0\n2147483647\n0\n1", "line 2"),
        ("0\n1\n0\n1\n00", "1 rows, and its bounds call for 2"),
        ("0\n1\n0\n1\n00\n000", "line 6: the row has 3 cells"),
        ("0\n4096\n0\n1", "4097x2, over 4096"),
    ] {
        let error = text.parse::<Map>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn levels_are_sorted_and_inherit_what_they_lack() {
    let head = br#"{ // levels
        "Stats": [
            {"level": 2, "MAXHP": 90.0, "attack": "", "totalExp": "30", "mp": [],},
            {"Level": "1", "maxHp": " 80 ", "attack": 5, "speed": "2.5", "name": "#;
    let name_in_cp949 = b"\"\xc6\xf2\xc5\xb8\"";
    let text = [&head[..], name_in_cp949, b"},]}"].concat();
    let first = Level { level: 1, max_hp: 80, attack: 5, speed: 2.5, total_exp: 0 };
    let second = Level { level: 2, max_hp: 90, total_exp: 30, ..first };
    assert_eq!(file(&text, parse_stats).unwrap(), Levels(vec![first, second]));
}

#[test]
fn skills_read_with_any_spelling_of_their_type() {
    let (table, warnings) = parse_skills(
        r#"{"skills": [
            {"id": "1", "cooldown": "0.3", "damage": "10", "SkillType": "SKILL_AUTO"},
            {"id": 2, "cooldown": 0.3, "damage": 5, "skillType": 2, "Projectile": {"speed": "20.0", "range": 10}},
            {"id": 7, "skillType": "Heal\n!"}]}"#,
    )
    .unwrap();
    assert_eq!([1, 2].map(|id| table.get(id)), [1, 2].map(|id| SkillTable::default().get(id)));
    assert_eq!(table.get(7).map(|skill| (skill.effect, skill.damage)), Some((Effect::None, 0)));
    assert_eq!(
        warnings,
        [r#"skill 7 has the unknown type "Heal\n!": it is shown, and does no damage"#]
    );
}

#[test]
fn a_faulty_table_is_refused_with_the_entry_and_the_key() {
    let stats = |entries| parse_stats(&format!("{{stats: [{entries}]}}")).unwrap_err();
    let skills = |entries| parse_skills(&format!("{{skills: [{entries}]}}")).unwrap_err();
    for (error, cause) in [
        (stats(""), "no levels"),
        (
            stats("{level: 1, hp: 9, attack: 1}"),
            "entry 1 (level 1): the first level has no `maxHp` or `speed`",
        ),
        (stats("{level: 1, maxHp: 9, attack: 1, speed: 0}"), "`speed` is \"0\""),
        (stats("{level: 1, maxHp: 9.5}"), "`maxHp` is 9.5, not a whole number"),
        (stats("{level: 1, maxHp: 9, MaxHp: 8}"), "`maxHp` is given twice"),
        (skills("{id: 1, skillType: 1}, {id: '1'}"), "entry 2: `id` 1 is also that of entry 1"),
        (skills("{}"), "entry 1: `id` is missing"),
        (skills("{id: 4, skillType: 1, cooldown: 'NaN'}"), "entry 1 (id 4): `cooldown` is \"NaN\""),
        (skills("{id: 4, skillType: 2, projectile: {speed: 1}}"), "projectile: `range` is missing"),
        (parse_skills("{stats: []}").unwrap_err(), "expected {\"skills\": [...]}"),
        (parse_skills(&"[".repeat(1 << 20)).unwrap_err(), "line 1"),
        (file(&[b' '; 1001], parse_stats).unwrap_err(), "over 1000 bytes"),
    ] {
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
}
