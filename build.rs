//! Compiles `proto/` to Rust. `protox` stands in for `protoc`, so building needs no other tool.

use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let files: Vec<_> =
        fs::read_dir("proto")?.map(|entry| entry.map(|e| e.path())).collect::<Result<_, _>>()?;
    prost_build::compile_fds(protox::compile(files, ["proto"])?)?;
    Ok(())
}
