//! A real editor attaches with the set-up in the manual, gets a diagnostic and renames a value.
#![cfg(unix)]

use crate::client::SERVER;
use std::process::{Command, Stdio};
use std::{env, fs};

const SESSION: &str = r#"
vim.cmd.edit('shader.mlir')
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), 'no diagnostic came')
local diagnostic = vim.diagnostic.get(0)[1]
io.stdout:write(diagnostic.lnum + 1, ': ', diagnostic.message)
vim.api.nvim_win_set_cursor(0, { 1, 15 })
vim.lsp.buf.rename('shade')
assert(vim.wait(60000, function() return vim.bo.modified end), 'nothing was renamed')
vim.cmd.write()
"#;

#[test]
#[cfg_attr(not(has_neovim), ignore = "needs nvim: see scripts/install-tools.sh")]
fn neovim_shows_a_diagnostic_and_renames_a_value() {
    let manual = fs::read_to_string("../docs/editing.md").unwrap();
    let setup = manual
        .split("```lua")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let text = "func.func @f(%color: f32) -> f32 {\n  retrun %color : f32\n}\n";
    for (name, contents) in [
        ("init.lua", setup),
        ("session.lua", SESSION),
        ("shader.mlir", text),
    ] {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    std::os::unix::fs::symlink(SERVER, folder.path().join("koine")).unwrap();
    let path = env::join_paths(
        [folder.path().into()]
            .into_iter()
            .chain(env::split_paths(&env::var_os("PATH").unwrap())),
    );

    let mut editor = Command::new("nvim");
    editor
        .args([
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            "init.lua",
            "-l",
            "session.lua",
        ])
        .stdin(Stdio::null());
    let run = editor
        .current_dir(&folder)
        .env("PATH", path.unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .output()
        .unwrap();

    assert!(
        run.status.success(),
        "{}",
        roundtrip_tests::text(run.stderr)
    );
    assert_eq!(
        roundtrip_tests::text(run.stdout),
        "2: there is no op `retrun`\ndid you mean `return`?"
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("shader.mlir")).unwrap(),
        text.replace("%color", "%shade")
    );
}
