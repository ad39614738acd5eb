//! `madang gen`: writes a schema's code for a client.

use crate::codegen::{self, GOOGLE_NAMESPACE};
use crate::data::read_schema;
use crate::engine::Limits;
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Language {
    /// C# that needs no DLL: messages, enums and a packet manager
    Csharp {
        /// The schema
        file: PathBuf,
        /// The folder to write to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Where IMessage and the other support types go; change it if the project keeps Google's DLL
        #[arg(long, value_name = "NAME", default_value = GOOGLE_NAMESPACE)]
        runtime_namespace: String,
    },
}

pub fn run(Language::Csharp { file, out, runtime_namespace }: Language) -> Result<()> {
    let schema = read_schema(&file, Limits::default().max_file_bytes)?;
    let generated = codegen::csharp(&schema, &runtime_namespace)?;
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    for (name, text) in generated.files {
        let path = out.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        println!("wrote {}", path.display());
    }
    generated.notes.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(())
}
