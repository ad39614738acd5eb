//! Flags and the config file.

use crate::process::{PROGRAM, Server, refusal, run};
use std::process::Command;

fn protocols(flags: &[&str], config: &[u8]) -> Vec<String> {
    let server = Server::spawn(Command::new(PROGRAM).args(flags).args(["--ws", "off"]), config);
    server.listeners.iter().map(|(protocol, _)| protocol.clone()).collect()
}

#[test]
fn a_flag_wins_and_describes_the_first_listener() {
    let tables = b"[[listener]]\nlisten = '127.0.0.1:0'\nprotocol = 'pdl'
                   [[listener]]\nlisten = '127.0.0.1:0'\nprotocol = 'basic'";
    assert_eq!(protocols(&[], tables), ["pdl", "basic"]);
    assert_eq!(protocols(&["--protocol", "basic"], tables), ["basic", "basic"]);
    assert_eq!(
        protocols(&["--protocol", "basic"], b"listen = '127.0.0.1:0'\nprotocol = 'pdl'"),
        ["basic"]
    );
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let text = "\u{feff}listen = '127.0.0.1:0'\r\nprotocol = 'pdl' # 설정\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy_comment = b"listen = '127.0.0.1:0'\nprotocol = 'pdl' # \xbc\xb3\xc1\xa4";
    for file in [text.as_bytes(), &utf16, legacy_comment] {
        assert_eq!(protocols(&[], file), ["pdl"]);
    }
}

#[test]
fn a_fault_in_the_file_names_the_file_the_line_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    for (line, cause) in [
        ("room_sise = 3", "unknown field `room_sise`"),
        ("room_size = 0", "nonzero"),
        ("protocol = 'http'", "unknown variant `http`"),
        ("listen = '1.2.3.4'", "HOST:PORT"),
        ("limits.move_burst = -1", "invalid value"),
        ("trusted_proxies = ['proxy']", "an address, or a network"),
    ] {
        std::fs::write(&path, format!("# The first line.\n{line}\n")).unwrap();
        let said = refusal(&["--config", path.to_str().unwrap()]);
        assert!(
            said.contains("game.toml") && said.contains("line 2") && said.contains(cause),
            "{said}"
        );
    }
}

#[test]
fn check_reads_the_files_beside_the_config_and_says_what_they_hold() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("game.toml", "map = 'Map.txt'\nstats = 'Stats.json'\nskills = 'Skills.json'"),
        ("Map.txt", "0\n2\n0\n1\n100\n011"),
        ("Stats.json", "{stats: [{level: 1, maxHp: 9, attack: 1, speed: 2}, {level: 2}]}"),
        ("Skills.json", "{skills: [{id: 1, skillType: 'SkillAuto'}, {id: 5, skillType: 'Heal'}]}"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let config = folder.path().join("game.toml");
    let check = ["check", "--config", config.to_str().unwrap()];
    let said = String::from_utf8(run(&check).stdout).unwrap();
    assert!(
        said.starts_with("Map.txt: 3x2, 3 walls\nStats.json: 2 levels\nSkills.json: 2 skills\n"),
        "{said}"
    );
    assert!(said.contains("Skills.json: skill 5 has the unknown type \"Heal\""), "{said}");

    assert!(refusal(&[&check[..], &["--monsters", "3"]].concat()).contains("3 open cells"));
    std::fs::write(folder.path().join("Stats.json"), "{stats: [{level: 1, maxHp: 9, attack: 1}]}")
        .unwrap();
    assert!(
        refusal(&check).contains("Stats.json: entry 1 (level 1): the first level has no `speed`")
    );
}

#[test]
fn the_arena_is_refused_for_another_protocol() {
    assert!(
        refusal(&["check", "--rules", "arena", "--protocol", "pdl"])
            .contains("needs the mmo protocol")
    );
}

#[test]
fn check_says_which_keys_the_rules_do_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    for (rules, warns) in [("arena", true), ("roam", false)] {
        std::fs::write(&path, format!("rules = '{rules}'\nmax_speed = 6")).unwrap();
        let said =
            String::from_utf8(run(&["check", "--config", path.to_str().unwrap()]).stdout).unwrap();
        assert_eq!(said.contains("max_speed does nothing"), warns, "{said}");
    }
}
