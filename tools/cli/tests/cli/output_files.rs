//! Nothing is destroyed: output is whole or absent.

use crate::{Folder, GOOD, PRINTED, finished, many_functions};
use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

/// Runs `script` in the folder, with the binary as `$0`.
fn shell(folder: &Folder, script: &str) -> Output {
    Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_koine")])
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

fn mode_of(folder: &Folder, name: &str) -> u32 {
    fs::metadata(folder.path(name)).unwrap().mode() & 0o777
}

fn file_count(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("out.mlir", "old");
    folder.write(
        "half.mlir",
        folder.read("good.mlir") + "// -----\n" + &folder.read("bad.mlir"),
    );
    folder.koine("opt bad.mlir -o out.mlir", 1);
    folder.koine("opt half.mlir -split-input-file -o out.mlir", 1);
    folder.koine("opt bad.mlir -o new.mlir", 1);
    assert_eq!(folder.read("out.mlir"), "old");
    assert_eq!(file_count(&folder), 4);
}

#[test]
fn a_file_can_be_its_own_output_and_keeps_its_mode() {
    let folder = Folder::new();
    fs::set_permissions(folder.path("good.mlir"), Permissions::from_mode(0o640)).unwrap();
    folder.koine("opt good.mlir -o good.mlir", 0);
    assert_eq!(folder.read("good.mlir"), PRINTED);
    assert_eq!(mode_of(&folder, "good.mlir"), 0o640);
}

#[test]
fn a_new_file_has_the_usual_mode() {
    let folder = Folder::new();
    finished(
        shell(&folder, "umask 022; \"$0\" opt good.mlir -o new.mlir"),
        0,
    );
    assert_eq!(mode_of(&folder, "new.mlir"), 0o644);
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::new();
    symlink("target.mlir", folder.path("link.mlir")).unwrap();
    for _first_dangling_then_not in 0..2 {
        folder.koine("opt good.mlir -o link.mlir", 0);
        assert!(folder.path("link.mlir").is_symlink());
        assert_eq!(folder.read("target.mlir"), PRINTED);
    }
    symlink("cycle", folder.path("cycle")).unwrap();
    folder.koine("opt good.mlir -o cycle", 1);
}

#[test]
fn a_target_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    folder.write("locked.mlir", "old");
    fs::set_permissions(folder.path("locked.mlir"), Permissions::from_mode(0o444)).unwrap();
    for target in ["locked.mlir", "absent/out.mlir", "."] {
        let errors = folder
            .koine(&format!("opt good.mlir -o {target}"), 1)
            .stderr;
        assert!(
            errors.contains(&format!("cannot write {target}:")),
            "{errors}"
        );
    }
    assert_eq!(folder.read("locked.mlir"), "old");
}

#[test]
fn running_out_of_room_or_being_killed_in_mid_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("many.mlir", many_functions());
    folder.write("out.mlir", "old");
    // Past the limit on file size a write fails if the signal is ignored, and kills the process if not.
    let script = "ulimit -c 0; ulimit -f 16; exec \"$0\" opt many.mlir -o out.mlir";
    assert!(
        finished(shell(&folder, &format!("trap '' XFSZ; {script}")), 1)
            .stderr
            .contains("cannot write out.mlir")
    );
    assert_eq!(file_count(&folder), 4);
    assert!(!shell(&folder, script).status.success());
    assert_eq!(folder.read("out.mlir"), "old");
}

#[test]
fn a_named_pipe_is_written_directly() {
    let folder = Folder::new();
    let run = shell(
        &folder,
        "mkfifo pipe; timeout 20 cat pipe & \"$0\" opt good.mlir -o pipe && wait",
    );
    assert_eq!(finished(run, 0).stdout, PRINTED);
    assert!(
        fs::metadata(folder.path("pipe"))
            .unwrap()
            .file_type()
            .is_fifo()
    );
}

#[test]
fn an_open_descriptor_is_appended_to() {
    let folder = Folder::new();
    folder.write("log", "old\n");
    finished(
        shell(&folder, "\"$0\" opt good.mlir -o /dev/fd/1 >> log"),
        0,
    );
    assert_eq!(folder.read("log"), format!("old\n{PRINTED}"));
}

#[test]
fn a_file_that_is_reached_through_proc_is_replaced() {
    let folder = Folder::new();
    for _first_new_then_old in 0..2 {
        folder.koine("opt good.mlir -o /proc/self/cwd/out.mlir", 0);
        assert_eq!(folder.read("out.mlir"), PRINTED);
    }
}

#[test]
fn a_pipe_or_a_descriptor_is_formatted_to_standard_output() {
    let folder = Folder::new();
    let untidy = GOOD.replace("  ", "");
    folder.write("untidy.mlir", &untidy);
    for script in [
        "\"$0\" fmt /dev/fd/3 3< untidy.mlir",
        "cat untidy.mlir | \"$0\" fmt /dev/stdin",
        "mkfifo pipe; cat untidy.mlir > pipe & timeout 20 \"$0\" fmt pipe",
    ] {
        assert_eq!(finished(shell(&folder, script), 0).stdout, GOOD, "{script}");
        assert_eq!(folder.read("untidy.mlir"), untidy);
    }
}

#[test]
fn a_full_standard_output_is_an_error() {
    for line in ["opt good.mlir", "--help", "opt --help", "--version"] {
        finished(
            shell(&Folder::new(), &format!("\"$0\" {line} > /dev/full")),
            1,
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("many.mlir", many_functions());
    let mut child = folder
        .command("opt many.mlir")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    assert_eq!(finished(child.wait_with_output().unwrap(), 0).stderr, "");
}

#[test]
fn an_overwritten_file_keeps_its_owner() {
    let folder = Folder::new();
    folder.write("out.mlir", "old");
    if chown(folder.path("out.mlir"), Some(4321), Some(4322)).is_err() {
        eprintln!("skipped: only root can make another user's file");
        return;
    }
    let assert_kept = |contents: &str| {
        let found = fs::metadata(folder.path("out.mlir")).unwrap();
        assert_eq!(found.uid(), 4321);
        assert_eq!(found.gid(), 4322);
        assert_eq!(folder.read("out.mlir"), contents);
    };
    folder.koine("opt good.mlir -o out.mlir", 0);
    assert_kept(PRINTED);

    // Another member of the group cannot give a file away, and may be unable to reach the build folder.
    fs::copy(env!("CARGO_BIN_EXE_koine"), folder.path("koine")).unwrap();
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
    let as_colleague = |status| {
        let mut command = Command::new("sh");
        command
            .args(["-c", "./koine opt good.mlir -o out.mlir"])
            .current_dir(folder.path(""))
            .uid(4323)
            .gid(4322);
        finished(command.output().unwrap(), status);
    };
    fs::set_permissions(folder.path("out.mlir"), Permissions::from_mode(0o664)).unwrap();
    for old in ["short".to_owned(), "long".repeat(100)] {
        folder.write("out.mlir", old);
        as_colleague(0);
        assert_kept(PRINTED);
    }
    folder.write("out.mlir", "old");
    fs::set_permissions(folder.path("out.mlir"), Permissions::from_mode(0o644)).unwrap();
    as_colleague(1);
    assert_kept("old");

    // An owner has taken away their own right to write, and left the group's.
    chown(folder.path("out.mlir"), Some(4323), None).unwrap();
    fs::set_permissions(folder.path("out.mlir"), Permissions::from_mode(0o464)).unwrap();
    as_colleague(1);
    assert_eq!(folder.read("out.mlir"), "old");
}
