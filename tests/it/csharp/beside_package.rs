//! `madang gen csharp` in a Unity project that has the package.

use super::package::{RUNTIME, with_unity};
use super::{SCHEMA, generate_into, in_repo, walk};
use crate::process;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

const LISTED: &str = r#"{ "dependencies": { "com.madang.client": "file:../madang" } }"#;
const EMBEDDED: &str = r#"{ "name": "com.madang.client" }"#;
const WITH_RUNTIME: &str = "Game.cs Protobuf.Runtime.cs";

/// A Unity project with one file, and the schema `game.proto`.
struct Game(TempDir);

impl Game {
    fn with(file: &str, text: &str) -> Game {
        let game = Game(tempfile::tempdir().unwrap());
        fs::create_dir_all(game.path(file).parent().unwrap()).unwrap();
        fs::write(game.path(file), text).unwrap();
        fs::write(game.path("game.proto"), "syntax = 'proto3'; message A {}").unwrap();
        game
    }

    fn with_package() -> Game {
        Game::with("Packages/manifest.json", LISTED)
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// The names of the files that are in `out` afterwards.
    fn generate(&self, out: &str, flags: &[&str]) -> String {
        generate_into(&self.path(out), &self.path("game.proto"), flags);
        let files = walk(&self.path(out));
        let mut names: Vec<_> = files.iter().filter_map(|it| it.file_name()?.to_str()).collect();
        names.sort_unstable();
        names.join(" ")
    }
}

#[test]
fn the_package_is_found_however_it_was_installed() {
    for (file, text, written) in [
        ("Packages/manifest.json", LISTED, "Game.cs"),
        ("Packages/manifest.json", &format!("\u{FEFF}{LISTED}"), "Game.cs"),
        ("Packages/packages-lock.json", LISTED, "Game.cs"),
        ("Packages/any/package.json", EMBEDDED, "Game.cs"),
        ("Packages/any/package.json", r#"{ "name": "com.other" }"#, WITH_RUNTIME),
        ("Packages/manifest.json", r#"{ "dependencies": [] }"#, WITH_RUNTIME),
        ("Packages/manifest.json", "{", WITH_RUNTIME),
    ] {
        assert_eq!(Game::with(file, text).generate("Assets/Net", &[]), written, "{file}: {text}");
    }
}

#[test]
fn the_flags_choose_the_runtime() {
    let (game, flag) = (Game::with_package(), "--runtime-namespace");
    assert_eq!(game.generate("Assets/A", &[flag, "Google.Protobuf"]), WITH_RUNTIME);
    assert_eq!(game.generate("Assets/B", &[flag, "Madang.Protobuf"]), "Game.cs");
    assert_eq!(Game::with("elsewhere", "").generate("Net", &["--unity-package"]), "Game.cs");
}

#[test]
fn the_package_itself_is_given_its_runtime() {
    let game = Game::with("Packages/madang/package.json", EMBEDDED);
    let flags = ["--runtime-namespace", "Madang.Protobuf"];
    assert_eq!(game.generate("Packages/madang/Runtime/Generated", &flags), WITH_RUNTIME);
}

#[test]
fn an_earlier_runtime_stays_until_the_packages_is_asked_for() {
    let game = Game::with_package();
    game.generate("Assets", &["--runtime-namespace", "Google.Protobuf"]);
    assert_eq!(game.generate("Assets", &[]), WITH_RUNTIME);
    assert_eq!(game.generate("Assets", &["--unity-package"]), "Game.cs");
    assert_eq!(game.generate("Assets", &[]), "Game.cs");
}

#[test]
fn a_copy_of_the_packages_schema_is_refused() {
    let game = Game::with_package();
    let [file, out] = [in_repo("proto/mmo.proto"), game.path("Assets")];
    let [file, out] = [&file, &out].map(|path| path.to_str().unwrap());
    let said = process::refusal(&["gen", "csharp", file, "--out", out]);
    assert!(said.contains("give the schema a package of its own"), "{said}");
}

#[test]
#[ignore = "needs Mono"]
fn a_games_messages_work_with_the_packages_types() {
    let game = Game::with_package();
    fs::copy(in_repo("tests/csharp/beside_package/game.proto"), game.path("game.proto")).unwrap();
    fs::copy(in_repo("proto/mmo.proto"), game.path("mmo.proto")).unwrap();
    assert_eq!(game.generate("Assets/Net", &[]), "Game.cs");
    // It has every kind of field, and none may need what is internal to the package.
    generate_into(&game.path("Assets/Everything"), &in_repo(SCHEMA), &[]);
    with_unity()
        .compile("Madang.dll", &[in_repo(RUNTIME)], &[])
        .with_tests(&[game.path("Assets"), in_repo("tests/csharp/beside_package")])
        .run(&["OwnMessages"]);
}
