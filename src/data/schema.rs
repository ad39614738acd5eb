//! A user's `.proto` file and those that it imports, compiled.

use anyhow::{Context, Result, anyhow};
use prost_reflect::FileDescriptor;
use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};
use std::path::{Path, PathBuf};

/// Imports are found beside the file, or among Google's own.
pub fn read_schema(path: &Path, max_bytes: usize) -> Result<FileDescriptor> {
    std::fs::metadata(path).with_context(|| path.display().to_string())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut resolver = ChainFileResolver::new();
    resolver.add(GoogleFileResolver::new());
    resolver.add(Folder { path: path.with_file_name(""), max_bytes });
    let mut compiler = protox::Compiler::with_file_resolver(resolver);
    // `Debug` is the form that has the file and the line.
    compiler.open_file(&*name).map_err(|error| anyhow!("{error:?}"))?;
    compiler.descriptor_pool().get_file_by_name(&name).context("the schema has no such file")
}

/// Reads files as text first, since `protox` refuses a BOM and comments in a legacy encoding.
struct Folder {
    path: PathBuf,
    max_bytes: usize,
}

impl FileResolver for Folder {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        let path = self.path.join(name);
        if !path.exists() {
            return Err(protox::Error::file_not_found(name));
        }
        let text = super::read(&path, self.max_bytes, |text| Ok(text.to_owned()));
        File::from_source(name, &text.map_err(|error| protox::Error::new(Unreadable(error)))?)
    }
}

/// `protox` shows a cause by its `Debug`.
#[derive(thiserror::Error)]
#[error("{0:#}")]
struct Unreadable(anyhow::Error);

impl std::fmt::Debug for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}
