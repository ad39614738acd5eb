//! Commands, flags and the keys of the config file. They are tried, so an alias keeps a name alive.

use super::fixture;
use crate::csharp::walk;
use crate::process::{PROGRAM, refusal, run};
use std::fs;
use std::process::Command;

/// Arguments are read from left to right, so a fault is found before `--help` is, and nothing runs.
#[track_caller]
fn assert_understood(line: &str) {
    let args: Vec<_> = line.split_whitespace().collect();
    let output = run(&[&args[..], &["--help"]].concat());
    assert!(output.status.success(), "madang {line}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_command_takes_its_flags_and_their_values() {
    let [serve, others] = ["settings/serve.txt", "settings/commands.txt"]
        .map(|list| fs::read_to_string(fixture(list)).unwrap());
    for command in ["", "serve", "check"] {
        serve.lines().for_each(|flags| assert_understood(&format!("{command} {flags}")));
    }
    others.lines().for_each(assert_understood);
}

#[test]
fn asking_for_help_hides_no_fault() {
    for line in ["bake", "--bake", "--entry bake", "bots --rules bake", "gen csharp --bake"] {
        let args: Vec<_> = line.split(' ').chain(["--help"]).collect();
        assert!(refusal(&args).contains("bake"));
    }
}

#[test]
fn every_config_file_is_taken() {
    let mut files = walk(&fixture("settings"));
    files.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    assert!(!files.is_empty());
    for file in files {
        let mut check = Command::new(PROGRAM);
        check.args(["check", "--config"]).arg(&file).env("SECRET", "s".repeat(64));
        let output = check.output().unwrap();
        assert!(output.status.success(), "{file:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_token_algorithm_is_known() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("madang.toml");
    for name in "HS256 HS384 HS512 ES256 ES384 RS256 RS384 RS512 PS256 PS384 PS512 EdDSA".split(' ')
    {
        fs::write(&file, format!("entry = 'login'\ntokens.algorithm = '{name}'")).unwrap();
        let said = refusal(&["check", "--config", file.to_str().unwrap()]);
        assert!(said.contains("give one of key_file"), "{name} should lack only its key: {said}");
    }
}
