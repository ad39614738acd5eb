//! `madang gen`: writes a schema's code for a client.

use crate::data::read_schema;
use crate::engine::Limits;
use anyhow::Result;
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
    },
}

pub fn run(Language::Csharp { file, out }: Language) -> Result<()> {
    let schema = read_schema(&file, Limits::default().max_file_bytes)?;
    anyhow::bail!("cannot write {} to {}", schema.name(), out.display())
}
