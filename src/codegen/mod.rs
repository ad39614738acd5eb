//! `.proto` to C# that needs no DLL.
//!
//! A generated message is its properties and a table of its fields. All behaviour is in `runtime/`,
//! which is written out beside it.

mod field;
mod message;
mod names;
mod packets;
mod source;
mod support;

use anyhow::{Context, Result, ensure};
use names::Scope;
use prost_reflect::FileDescriptor;
use source::Source;

/// Where existing clients expect `IMessage` and its kin, and where `runtime/` declares them.
pub const GOOGLE_NAMESPACE: &str = "Google.Protobuf";

const RUNTIME: [&str; 8] = [
    include_str!("runtime/Message.cs"),
    include_str!("runtime/Fields.cs"),
    include_str!("runtime/FieldCodec.cs"),
    include_str!("runtime/Input.cs"),
    include_str!("runtime/Output.cs"),
    include_str!("runtime/Collections.cs"),
    include_str!("runtime/Timestamp.cs"),
    include_str!("runtime/Packets.cs"),
];

pub struct Generated {
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    /// What the user may have expected, and does not get.
    pub notes: Vec<String>,
}

/// The C# for a schema and all that it imports, with the support code in the namespace `runtime`.
pub fn csharp(schema: &FileDescriptor, runtime: &str) -> Result<Generated> {
    ensure!(!runtime.is_empty(), "--runtime-namespace is empty");
    let runtime = names::checked_namespace(runtime).context("--runtime-namespace")?;
    let schemas: Vec<_> = schema.parent_pool().files().filter(|file| !is_googles(file)).collect();
    support::check(&schemas, &runtime)?;

    let mut generated = Generated { files: Vec::new(), notes: Vec::new() };
    // Windows and macOS would take `Items.cs` and `ITEMS.cs` for one file.
    let mut stems = Scope::ignoring_case();
    for file in schemas.iter().rev() {
        let mut source = Source::for_schema(file, &runtime);
        file.enums().for_each(|enumeration| message::write_enum(&mut source, &enumeration));
        file.messages().for_each(|message| message::write(&mut source, &message));
        packets::write(&mut source, file, &schemas, &mut generated.notes)?;
        let name = format!("{}.cs", stems.claim(names::file_stem(file)));
        generated.files.push((name, source.finish()));
    }
    if !schemas.iter().any(|file| packets::ids(file).is_some()) {
        generated.notes.push("the schema has no enum MsgId, so it gets no packet manager".into());
    }

    // A checkout on Windows may have changed the line ends.
    let text = RUNTIME.join("\n").replace('\r', "").replace(GOOGLE_NAMESPACE, &runtime);
    generated.files.push(("Protobuf.Runtime.cs".into(), format!("{}\n{text}", source::BANNER)));
    Ok(generated)
}

/// By package and not by path, since projects keep copies of `timestamp.proto` beside their schema.
fn is_googles(file: &FileDescriptor) -> bool {
    file.package_name() == "google.protobuf"
}
