//! Projects and disks that are not as they should be, and the stated limits.

use crate::support::{PROJECT, Ran, Sandbox, column, finish, labelled, unlabelled};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.project_of(&labelled(10));
    sandbox
}

/// Runs under a limit on file size, or on memory and processor time.
fn limited(sandbox: &Sandbox, line: &str, file_bytes: Option<u64>) -> Ran {
    let mut command = sandbox.command(line);
    let limits = [
        (
            libc::RLIMIT_FSIZE,
            file_bytes.unwrap_or(libc::RLIM_INFINITY),
        ),
        (libc::RLIMIT_DATA, 1 << 30),
        (libc::RLIMIT_CPU, 20),
    ];
    // SAFETY: only system calls are made between fork and exec.
    unsafe {
        command.pre_exec(move || {
            for (resource, limit) in limits {
                libc::setrlimit(
                    resource,
                    &libc::rlimit {
                        rlim_cur: limit,
                        rlim_max: limit,
                    },
                );
            }
            Ok(())
        })
    };
    finish(command)
}

#[test]
fn what_is_not_a_usable_project_is_named_and_left_alone() {
    let sandbox = project();
    let whole = std::fs::read(sandbox.path(PROJECT)).unwrap();
    sandbox.write("cut.lookout", &whole[..whole.len() / 2]);
    sandbox
        .run("status cut.lookout")
        .exits(1)
        .says("cut.lookout: the project is damaged");
    sandbox
        .run("status absent")
        .exits(1)
        .says("absent.lookout: there is no such project");
    sandbox
        .run("import in.csv in.csv")
        .exits(1)
        .says("not a Lookout project");
    assert_eq!(sandbox.read("in.csv"), labelled(10));
    rusqlite::Connection::open(sandbox.path("other.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (x)")
        .unwrap();
    sandbox
        .run("import other.db in.csv")
        .exits(1)
        .says("not a Lookout project");
    sandbox
        .database()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    assert!(
        sandbox.run("status PROJECT --json").exits(1).json()["error"]
            .as_str()
            .unwrap()
            .contains("upgrade Lookout")
    );
}

#[test]
fn a_locked_project_is_reported_and_can_still_be_backed_up() {
    let sandbox = project();
    let other = sandbox.database();
    other
        .execute_batch("BEGIN IMMEDIATE; DELETE FROM decisions")
        .unwrap();
    sandbox.ok("backup PROJECT copy.lookout");
    assert_eq!(sandbox.json("status copy.lookout")["included"], 2);
    sandbox
        .run("decide PROJECT maybe 1")
        .exits(1)
        .says("scan.lookout: another program has the project locked");
}

#[test]
fn a_full_disk_loses_nothing_and_leaves_no_half_file() {
    let sandbox = project();
    sandbox.write("big.csv", unlabelled(1_000));
    let size = sandbox.path(PROJECT).metadata().unwrap().len();
    limited(&sandbox, "import PROJECT big.csv", Some(size + 8_192))
        .exits(1)
        .says("free some disk space");
    assert_eq!(sandbox.counts(), [2, 8, 0, 0]);
    sandbox.write("out.ris", "precious");
    limited(&sandbox, "export PROJECT out.ris --force", Some(500))
        .exits(1)
        .says("out.ris was not written");
    assert_eq!(sandbox.read("out.ris"), "precious");
    assert!(std::fs::read_dir(sandbox.folder()).unwrap().all(|entry| {
        !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with('.')
    }));
}

#[test]
fn a_project_in_a_read_only_folder_can_be_read_but_says_why_it_cannot_be_written() {
    let sandbox = project();
    // Root may write anywhere, so there the program is run as nobody, from a copy that nobody can reach.
    std::fs::copy(crate::support::BINARY, sandbox.path("lookout")).unwrap();
    let set_mode =
        |mode| std::fs::set_permissions(sandbox.folder(), PermissionsExt::from_mode(mode)).unwrap();
    let run = |line| {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "for try in 1 2 3 4 5 6 7 8 9; do ./lookout \"$@\"; s=$?; [ $s = 126 ] || break; sleep 0.2; done; exit $s", "sh"]);
        command
            .args(crate::support::arguments(line))
            .current_dir(sandbox.folder())
            .envs(&sandbox.environment);
        // SAFETY: a plain system call.
        if unsafe { libc::geteuid() } == 0 {
            command.uid(65_534);
        }
        finish(command)
    };
    set_mode(0o555);
    let (read, written) = (run("list PROJECT"), run("decide PROJECT maybe 1"));
    set_mode(0o755);
    read.exits(0).says("Fictional 0");
    written.exits(1).says("cannot be written");
}

#[test]
fn each_stated_limit_gives_a_quick_clear_refusal() {
    let sandbox = Sandbox::new();
    let (import, search, extract) = ("import PROJECT file", "search PROJECT file", "extract file");
    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    bomb.start_file(
        "xl/workbook.xml",
        zip::write::SimpleFileOptions::default().compression_level(Some(2)),
    )
    .unwrap();
    std::io::copy(
        &mut std::io::Read::take(std::io::repeat(b' '), 65 << 20),
        &mut bomb,
    )
    .unwrap();
    let cases: [(&str, Vec<u8>, &str); 9] = [
        (
            import,
            format!("title\n{}", "a\n".repeat(1_000_100)).into(),
            "more than 1000000 records",
        ),
        (
            import,
            format!("title{}\na\n", ",x".repeat(2_000)).into(),
            "more than 2000 columns",
        ),
        (
            import,
            format!("<rss>{}", "<a>".repeat(100_000)).into(),
            "64 elements deep",
        ),
        (
            import,
            bomb.finish().unwrap().into_inner(),
            "unpacks to over",
        ),
        (
            search,
            (0..2_001)
                .map(|at| format!("q{at}\n"))
                .collect::<String>()
                .into(),
            "more than 2000 queries",
        ),
        (search, "a".repeat(1_001).into(), "line 1 is longer"),
        (extract, "<b>".repeat(100_000).into(), "400 elements deep"),
        (
            extract,
            "<br>".repeat(400_000).into(),
            "more than 150000 elements",
        ),
        (extract, vec![b' '; 21 << 20], "larger than 20 MiB"),
    ];
    for (line, content, refusal) in cases {
        sandbox.write("file", content);
        limited(&sandbox, line, None).says(refusal);
    }
    std::fs::File::create(sandbox.path("file"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    limited(&sandbox, import, None)
        .exits(1)
        .says("larger than 2048 MiB");
}

#[test]
fn a_project_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, include_bytes!("../fixtures/format-1.lookout"));
    let rows = sandbox.exported("--duplicates");
    assert_eq!(
        column(&rows, "decision"),
        ["include", "include", "exclude", "conflict", "maybe", ""]
    );
    assert_eq!(
        ["tags", "notes", "text_status", "queries"].map(|name| &*rows[0][name]),
        ["device", "A fictional note.", "full", "health"]
    );
    assert_eq!(
        [
            &rows[1]["duplicate_of"],
            &rows[2]["reason"],
            &rows[3]["decision:bo"]
        ],
        ["1", "Off topic", "exclude"]
    );
    assert_eq!(
        (
            sandbox.exported("--searches").len(),
            sandbox.json("settings PROJECT")["criteria"].as_str()
        ),
        (1, Some("Fictional devices"))
    );
    sandbox
        .ok("list PROJECT --search article")
        .says("Fictional");
    sandbox.ok("undo PROJECT");
}
