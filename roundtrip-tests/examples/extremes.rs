//! Writes every extreme input into a folder, at its limit and far past it, for `cargo xtask bench extremes`.

use roundtrip_tests::bad_input::Reader;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(
        env::args_os()
            .nth(1)
            .ok_or_else(|| io::Error::other("usage: extremes FOLDER"))?,
    );
    fs::create_dir_all(&folder)?;
    for extreme in Reader::ALL.into_iter().flat_map(Reader::extremes) {
        for steps in extreme.most().into_iter().chain([extreme.far()]) {
            fs::write(
                folder.join(format!("{steps}-{extreme}")),
                extreme.build(steps),
            )?;
        }
    }
    Ok(())
}
