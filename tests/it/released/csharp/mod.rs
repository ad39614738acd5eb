//! The public face of the Unity package, and of what `madang gen csharp` writes.

use super::{assert_kept, fixture};
use crate::csharp::{Project, generate, in_repo};
use std::fs;
use std::path::PathBuf;

const RUNTIME: &str = "clients/unity/Runtime";

/// What code outside an assembly of these sources can rely on.
fn api(sources: PathBuf, flags: &[&str]) -> Vec<String> {
    let project = Project::new()
        .compile("UnityEngine.dll", &[in_repo("tests/csharp/UnityEngine.cs")], &[])
        .compile("Listed.dll", &[sources], flags)
        .compile("Tests.exe", &[in_repo("tests/csharp/PublicApi.cs")], &[]);
    project.run(&["Listed.dll"]).lines().map(String::from).collect()
}

#[test]
#[ignore = "needs Mono"]
fn the_unity_package_keeps_its_types_and_members_on_each_platform() {
    for platform in ["-define:UNITY_STANDALONE", "-define:UNITY_WEBGL"] {
        assert_kept("csharp/package.txt", api(in_repo(RUNTIME), &[platform]));
    }
}

#[test]
#[ignore = "needs Mono"]
fn generated_code_keeps_its_types_and_members() {
    let generated = generate(&fixture("csharp/Protocol.proto"), &[]);
    assert_kept("csharp/generated.txt", api(generated.path().into(), &[]));
}

/// A user's scenes and assembly definitions refer to these by GUID.
#[test]
fn the_components_and_the_assembly_keep_their_guids() {
    let guid = |asset: &str| {
        let meta = fs::read_to_string(in_repo(&format!("{RUNTIME}/{asset}.meta"))).unwrap();
        format!("{asset} {}", meta.lines().find(|line| line.starts_with("guid: ")).unwrap())
    };
    let assets = [
        "Madang.asmdef",
        "Components/MadangRoom.cs",
        "Components/TransformFollower.cs",
        "Components/TransformSender.cs",
    ];
    assert_kept("csharp/guids.txt", assets.map(guid));
}
