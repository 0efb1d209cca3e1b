//! Files as people save them, and machines as they fail, through the real program.

mod sandbox;

use std::fs;
use std::process::{Command, Stdio};

use sandbox::{Sandbox, assert_says};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
const TOURNAMENT: &str = include_str!("fixtures/arena/tournament-1.toml");
const JOURNAL: &str = include_str!("fixtures/arena/journal-1.jsonl");

/// The output of a command that must succeed, and has no warning to give.
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{command:?}: {errors}");
    String::from_utf8(output.stdout).unwrap()
}

/// An ASCII text as various editors would save it, with a comment added at its end.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(order).collect()
    };
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        format!("\u{feff}{text}").into(),
        format!("\n\n{text}\n\n").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [text.as_bytes(), b"# caf\xe9\n"].concat(),
        [text.as_bytes(), b"# za\xbf\xf3\xb3\xe6\n"].concat(),
    ]
}

#[test]
fn every_reader_gives_the_clean_result_however_the_file_was_saved() {
    let (life, wire) = ("life run -g 5 --print", "wire run -g 5 --print");
    let record = "kalah-record 1\nstart <2,0,0,2,2,2,2>\nsouth 1 1.5s\nend time north\n";
    let files = [
        (life, "#CXRLE Pos=1,2\nx = 3, y = 3, rule = B36/S23:T9,9\nbo$2b\no$3o!\n"),
        (life, "[M2] (other)\n#R B3/S23:T9,9\n$$$.....*$......*$....***$\n4 1 0 0 0\n"),
        (life, "#Life 1.05\n#R 23/36:T9,9\n#P 1 0\n*\n.*\n#P 0 2\n***\n"),
        (life, "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
        (life, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 9x9\n#WRAP 1\n#L .A$..A$3A\n"),
        (life, "!Name: Glider\n.O\n..O\nOOO\n"),
        (life, "xq4_153\n"),
        (wire, "x = 4, y = 1, rule = WireWorld\nBA2C!\n"),
        (wire, "Part Mine\nDiode: 0, 3, Reversed\nEnd\nMine: 0, 0\nElectronHead: 12, 3\n"),
        ("kalah review", record),
    ];
    let (sandbox, name) = (Sandbox::new(), "zażółć gęślą.txt");
    for (command, text) in files {
        let result = |bytes: &[u8]| {
            fs::write(sandbox.path(name), bytes).unwrap();
            output(sandbox.command(command).arg(name))
        };
        let clean = result(text.as_bytes());
        let typed = [text.to_uppercase(), text.replace(' ', "\t"), text.replace(' ', "\u{a0}")];
        for bytes in savings(text).into_iter().chain(typed.map(Vec::from)) {
            assert_eq!(result(&bytes), clean, "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn a_tournament_file_is_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let text = "pits = 2\ngames = 2\n[[entrant]]\nlevel = 'random'\n[[entrant]]\nlevel = 'easy'\n";
    for bytes in [text.into()].into_iter().chain(savings(text)) {
        fs::write(sandbox.path("cup.toml"), bytes).unwrap();
        // A folder takes only the tournament that it was started with.
        assert_says(&sandbox.run("kalah tournament cup.toml -o out", "", 0), &["2 of 2 games"]);
    }
}

#[test]
fn a_journal_loses_no_game_to_an_editor_and_is_not_changed_when_refused() {
    let (sandbox, command) = (Sandbox::new(), "kalah tournament cup.toml -o .");
    sandbox.write("cup.toml", TOURNAMENT);
    for text in [
        JOURNAL.replace('\n', "\r"),
        JOURNAL.replace('\n', "\r\n\r\n"),
        format!("\u{feff}{}", JOURNAL.trim_end()),
    ] {
        sandbox.write("journal.jsonl", &text);
        for _ in 0..2 {
            assert_says(&sandbox.run(command, "", 0), &["4 of 4 games"]);
        }
        let resumed = sandbox.read("journal.jsonl");
        assert!(resumed.starts_with(&text) && resumed.matches("\"game\":").count() == 4);
    }
    let unfinished = JOURNAL.replacen(r"south 3 0.000s\n\nend finished 2 10", "end unfinished", 1);
    for (bytes, cause) in [
        (b"my notes".to_vec(), "line 1: this is not a tournament's journal"),
        (JOURNAL.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-8"),
        (unfinished.into(), "line 2: this game is unfinished"),
        (JOURNAL.replace("pie yes", "pie no").into(), "other rules"),
        (JOURNAL.replace("\"game\":1", "\"game\":0").into(), "line 3: games are counted from 1"),
        (vec![b'{'; 5 << 20], "4 MiB"),
    ] {
        fs::write(sandbox.path("journal.jsonl"), &bytes).unwrap();
        assert_says(&sandbox.run(command, "", 1), &[cause]);
        assert!(fs::read(sandbox.path("journal.jsonl")).unwrap() == bytes, "{cause}");
    }
}

#[test]
fn control_codes_reach_neither_the_terminal_nor_a_saved_file() {
    let (sandbox, code) = (Sandbox::new(), "\x1b]0;title\x07\u{9b}2J\u{202e}");
    let record =
        format!("kalah-record 1\nstart <1,0,0,1,1>\nfirst {code}\nsouth 1 #{code}\nend finished");
    for (command, typed, status) in [
        ("life convert - -", format!("#N {code}\n#C {code}\n{GLIDER}"), 0),
        ("life run -", format!("x = 1, y = 1, rule = {code}\no!"), 1),
        ("life run -", format!("#MCell 4\n#GAME {code}"), 1),
        ("wire run -", format!("{code} 0 0"), 1),
        ("wire trace - -o a.vcd", format!("Wire 0 0\nProbe 0 0 a{code}"), 1),
        ("wire trace - -o a.vcd", "Wire 0 0\nProbe 0 0 $end".to_owned(), 1),
        ("wire check -", format!("Diode 0 0\nDiode 0 0 # {code}"), 1),
        ("kalah review -", record, 0),
    ] {
        sandbox.write("typed", &typed);
        let mut command = sandbox.command(command);
        // Without colours, escape sequences would be stripped whoever wrote them.
        command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
        let output =
            command.stdin(fs::File::open(sandbox.path("typed")).unwrap()).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{shown}");
        assert!(!shown.contains(['\x07', '\u{9b}', '\u{202e}']) && !shown.contains("\x1b]"));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let sandbox = Sandbox::new();
    for arguments in [
        "life soup --size 512 -o -",
        "life run glider --torus 512 --print",
        "life patterns",
        "wire trace adder --json",
        "wire test adder",
        "kalah perft --depth 2",
        "completions bash",
        "man",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(output(sandbox.command(arguments).stdout(Stdio::from(closed))), "");
    }
}

/// Runs a command after some `limits` of the shell, and gives its exit status and its errors.
#[cfg(target_os = "linux")]
fn limited(sandbox: &Sandbox, limits: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit -c 0; {limits}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_plansza")]).current_dir(sandbox.path(""));
    let output = shell.env("PLANSZA_CACHE", sandbox.path("cache")).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_during_a_save_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    // A write past this limit kills the process there and then; with the signal ignored, it fails.
    let (killed, full) = ("ulimit -f 1", "trap '' XFSZ; ulimit -f 1");
    for (arguments, name) in [
        ("life soup --size 300 -o", "a.rle"),
        ("life soup --size 300 -o", "a.mc.gz"),
        ("life soup --size 300 -o", "a.png"),
        ("life run acorn -g 300 -o", "a.gif"),
        ("life run acorn -g 300 -o", "a.csv"),
        ("wire run counter -o", "a.wire"),
        ("wire trace counter -g 3000 -o", "a.vcd"),
    ] {
        sandbox.write(name, "old");
        let arguments = format!("{arguments} {name}");
        assert_eq!(limited(&sandbox, killed, &arguments).0, None, "{name}");
        let (status, errors) = limited(&sandbox, full, &arguments);
        assert_eq!((status, sandbox.read(name)), (Some(1), "old".into()), "{name}");
        assert_says(&errors, &["cannot write", name]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_limits_hold_in_a_gibibyte_of_address_space() {
    let sandbox = Sandbox::new();
    sandbox.write("row.rle", "x = 1, y = 1\n200000000o!");
    sandbox.write("row.wire", "Wire 0 0 9000000 0");
    for (name, length) in [("huge.rle", 2 << 30), ("large.wire", 20 << 20)] {
        fs::File::create(sandbox.path(name)).unwrap().set_len(length).unwrap();
    }
    for (arguments, cause) in [
        ("life run row.rle", "512 MiB"),
        ("life run row.rle --memory 8G", "512 MiB"),
        ("life run huge.rle", "1 GiB"),
        ("life soup --size 50000 -o a.mc", "512 MiB"),
        ("life run glider --torus 1e5 --engine grid", "512 MiB"),
        ("life run glider -g 1e9 --every 1 -o a.csv", "raise --every"),
        ("wire run row.wire", "512 MiB"),
        ("wire run large.wire", "16 MiB, the limit for a circuit file"),
        ("wire trace adder -g 1e8", "lower -g"),
    ] {
        let (status, errors) = limited(&sandbox, "ulimit -v 1048576", arguments);
        assert_eq!(status, Some(1), "{arguments}: {errors}");
        assert_says(&errors, &[cause]);
    }
}

#[test]
fn all_the_errors_of_a_circuit_are_shown_and_a_note_fails_no_check() {
    let sandbox = Sandbox::under("wire");
    sandbox.write("typos.wire", "20 9\nDiod: 0, 3\nHaed: 1, 3\nTail: 0, 30\n");
    let places = ["`Diode`?", "typos.wire:2:1", "typos.wire:3:1", "outside", "typos.wire:4:1"];
    for command in ["run typos.wire", "check typos.wire", "test typos.wire"] {
        assert_says(&sandbox.run(command, "", 1), &places);
    }
    assert_says(&sandbox.run("test typos.wire --json", "", 1), &[":2:1", ":3:1", ":4:1"]);
    assert_says(&sandbox.run("run -", &"Haed 1 1\n".repeat(30), 1), &["only the first 20 errors"]);

    let from_one = "5 3\nWireworld normal\nTAIL 1 3\nHEAD 2 3\nCONDUCTOR 5 3\n";
    assert_says(&sandbox.run("check -", from_one, 0), &["note: ", "count from 1"]);
    assert_says(&sandbox.run("check -", "Diode 3 2\nCable 5 2\n", 1), &["other shapes"]);
}
