//! The ways in which work could be lost: signals, limits, and what is already on the disk.
#![cfg(target_os = "linux")]

mod sandbox;

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

use plansza_kalah::{Ending, Record};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use sandbox::{Sandbox, assert_says};
use serde_json::Value;
use wait4::Wait4;

const PLANSZA: &str = env!("CARGO_BIN_EXE_plansza");
/// The user and the group that tests of permissions become if they are run by root.
const NOBODY: u32 = 65_534;
const ENDLESS_RUN: &str = "life run soup.rle --rule B34/S34 -g 1e9";
const ENDLESS_TOURNAMENT: &str = "kalah tournament random random --games 1e6 -o out";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("life soup --size 256 --seed 1 -o soup.rle", "", 0);
    sandbox
}

/// The program with `arguments`, as a shell starts it after some `preparation`.
fn in_shell(sandbox: &Sandbox, preparation: &str, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -c 0; {preparation}\nexec \"$0\" {arguments}"), PLANSZA]);
    shell.current_dir(sandbox.path("")).env("PLANSZA_CACHE", sandbox.path("cache"));
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

/// Waits for the end, and gives the output and then the errors.
fn outcome(child: Child) -> (ExitStatus, String) {
    let output = child.wait_with_output().unwrap();
    (output.status, String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Whether a signal is in one of the sets that Linux lists for a process.
fn is_in_set(child: &Child, set: &str, signal: Signal) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let bits = status.lines().find_map(|line| line.strip_prefix(set)).unwrap();
    u64::from_str_radix(bits.trim(), 16).unwrap() >> (signal.as_raw() - 1) & 1 == 1
}

fn wait_until(child: &mut Child, mut is_ready: impl FnMut(&Child) -> bool) {
    while !is_ready(child) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended by itself");
        std::thread::yield_now();
    }
}

/// Starts a command, and returns once it listens for signals. SIGXCPU is the last that it adds.
fn listening(mut command: Command) -> Child {
    let mut child = command.spawn().unwrap();
    wait_until(&mut child, |child| is_in_set(child, "SigCgt:", Signal::XCPU));
    child
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn generation_of(sandbox: &Sandbox, file: &str) -> String {
    sandbox.json(&format!("life run {file} -g 0"))["generation"].as_str().unwrap().to_owned()
}

/// How many mebibytes more than an idle run a command takes at its peak, and its exit status.
fn extra_memory(sandbox: &Sandbox, arguments: &str) -> (u64, Option<i32>) {
    let usage = |arguments| {
        let mut command = sandbox.command(arguments);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap()
    };
    let idle = usage("life run glider");
    let busy = usage(arguments);
    (busy.rusage.maxrss.saturating_sub(idle.rusage.maxrss) >> 20, busy.status.code())
}

#[test]
fn an_ignored_signal_stays_ignored_and_another_still_stops_the_work() {
    let sandbox = sandbox();
    for arguments in [
        "kalah solve --seeds 6 --threads 1 --memory 32M",
        "kalah serve --listen 127.0.0.1:0",
        "kalah play",
        ENDLESS_RUN,
        ENDLESS_TOURNAMENT,
    ] {
        let mut child = listening(in_shell(&sandbox, "trap '' HUP INT", arguments));
        let _typing = child.stdin.take();
        for signal in [Signal::HUP, Signal::INT] {
            assert!(is_in_set(&child, "SigIgn:", signal), "{arguments}");
            send(&child, signal);
        }
        send(&child, Signal::TERM);
        let (status, text) = outcome(child);
        if arguments.contains("serve") {
            assert!(status.success(), "{text}");
        } else {
            assert_eq!(status.signal(), Some(Signal::TERM.as_raw()), "{arguments}: {text}");
        }
    }
}

#[test]
fn a_signal_that_comes_twice_at_once_always_saves() {
    let sandbox = sandbox();
    for signal in [Signal::TERM, Signal::HUP, Signal::XCPU].into_iter().cycle().take(42) {
        let run = format!("{ENDLESS_RUN} -o last.rle -o population.csv");
        let child = listening(in_shell(&sandbox, "rm -f last.rle population.csv", &run));
        send(&child, signal);
        send(&child, signal);
        let (status, text) = outcome(child);
        assert_eq!(status.signal(), Some(signal.as_raw()), "{text}");
        let last_sample = format!("\n{},", generation_of(&sandbox, "last.rle"));
        assert_says(&sandbox.read("population.csv"), &[&last_sample]);
    }
}

#[test]
fn a_game_that_is_ended_at_its_prompt_is_recorded() {
    let sandbox = sandbox();
    let play = "kalah play --north human --record /dev/fd/3 3>game.kalah";
    let mut child = listening(in_shell(&sandbox, "", play));
    let mut typing = child.stdin.take().unwrap();
    typing.write_all(b"1\n").unwrap();
    let mut shown = BufReader::new(child.stdout.as_mut().unwrap()).split(b':');
    assert!(shown.any(|words| String::from_utf8_lossy(&words.unwrap()).contains("North to move")));
    send(&child, Signal::TERM);
    assert_eq!(outcome(child).0.signal(), Some(Signal::TERM.as_raw()));
    let record: Record = sandbox.read("game.kalah").parse().unwrap();
    assert_eq!((record.game().history().len(), record.ending()), (1, Ending::Unfinished));
}

#[test]
fn watching_saves_when_its_terminal_closes() {
    use rustix::fs::{Mode, OFlags};
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = || rustix::fs::open(&name, flags, Mode::empty()).unwrap();
    let sandbox = sandbox();
    let mut command = sandbox.command("life watch soup.rle -o shown.rle");
    command.stdin(terminal()).stdout(terminal()).stderr(terminal());
    let mut child = listening(command);

    // The first escape sequence shows that it has taken over the terminal.
    let mut shown = BufReader::new(File::from(screen));
    shown.skip_until(0x1B).unwrap();
    drop(shown);
    send(&child, Signal::HUP);
    child.wait().unwrap();
    assert_says(&sandbox.read("shown.rle"), &["rule = B3/S23"]);
}

#[test]
fn a_run_that_reaches_the_memory_cap_saves_its_last_generation_and_its_samples() {
    let sandbox = sandbox();
    let run = "life run soup.rle --rule B2/S -g 1e6 --memory 4M";
    let text = sandbox.run(&format!("{run} -o last.rle -o last.mc -o pop.csv -o last.png"), "", 1);
    assert_says(&text, &["stopped at generation", "4 MiB"]);
    let [rle, macrocell] =
        ["last.rle", "last.mc"].map(|file| sandbox.json(&format!("life run {file} -g 0")));
    assert_ne!(rle["generation"], "0");
    for key in ["generation", "population", "bounds"] {
        assert_eq!(rle[key], macrocell[key]);
    }
    let [generation, population] =
        ["generation", "population"].map(|key| rle[key].as_str().unwrap());
    assert!(sandbox.read("pop.csv").ends_with(&format!("\n{generation},{population}\n")));
    assert!(sandbox.path("last.png").exists());
}

#[test]
fn a_trace_that_reaches_the_memory_cap_saves_what_it_has() {
    let sandbox = sandbox();
    sandbox.write("never.wire", "Clock 0 0\nWire 0 20 3 20\nProbe 3 20 never");
    let text = sandbox.run("wire trace never.wire --until never --memory 1M --vcd a.vcd", "", 1);
    assert_says(&text, &["the trace ends at generation", "1 MiB"]);
    assert_says(&sandbox.read("a.vcd"), &["never", "$enddefinitions", "#0"]);
}

#[test]
fn what_cannot_be_saved_is_refused_before_a_run_without_end() {
    let sandbox = sandbox();
    fs::create_dir_all(sandbox.path("out/index.html")).unwrap();
    fs::create_dir(sandbox.path("folder.rle")).unwrap();
    sandbox.write("locked.rle", "old");
    fs::set_permissions(sandbox.path("locked.rle"), Permissions::from_mode(0o444)).unwrap();
    for (arguments, cause) in [
        ("life run soup.rle --rule 345/2/4 -g 1e9 -o out.cells", "only two states"),
        ("life run soup.rle --rule 345/2/4 -g 1e9 -o out.lif.gz", "only two states"),
        (&format!("{ENDLESS_RUN} -o fine.rle -o missing/a.png"), "no such folder"),
        (&format!("{ENDLESS_RUN} -o folder.rle"), "is a folder"),
        (&format!("{ENDLESS_RUN} -o locked.rle"), "cannot write locked.rle"),
        ("wire run counter -g 1e15 --engine tiles -o missing/a.wire", "no such folder"),
        ("wire trace counter -g 1e7 --vcd missing/a.vcd", "no such folder"),
        ("kalah play --south engine --seeds 9 --time 1h --record folder.rle", "is a folder"),
        (ENDLESS_TOURNAMENT, "index.html"),
        (&format!("{ENDLESS_TOURNAMENT} --memory 8M"), "more than the 8 MiB"),
    ] {
        assert_says(&sandbox.run(arguments, "", 1), &[cause]);
    }
    assert!(!sandbox.path("fine.rle").exists());
}

#[test]
fn one_output_that_fails_does_not_cost_the_others() {
    let sandbox = sandbox();
    let run = "life run soup.rle -g 9 -o large.rle -o /dev/full -o small.csv";
    let (status, text) = outcome(in_shell(&sandbox, "ulimit -f 4", run).spawn().unwrap());
    assert!(!status.success());
    assert_says(&text, &["generation  9", "cannot write large.rle", "cannot write /dev/full"]);
    assert_eq!(sandbox.read("small.csv").lines().count(), 11);
    assert_eq!(names_in(&sandbox, ""), ["small.csv", "soup.rle", "typed"]);
}

#[test]
fn descriptors_and_pipes_are_written_and_never_replaced() {
    let sandbox = sandbox();
    for (arguments, written) in [
        ("wire trace xor --drive a=1 --vcd /dev/stdout >> log.txt", "$enddefinitions"),
        ("kalah play --south random --north random --record /dev/stdout >> log.txt", "\nend "),
        ("life run glider -o /dev/stderr 2>> log.txt", "rule = B3/S23"),
        ("life run glider -o link.csv 7>> log.txt", "generation,population"),
    ] {
        sandbox.write("log.txt", "earlier\n");
        let shell = in_shell(&sandbox, "ln -sf /dev/fd/7 link.csv", arguments).spawn().unwrap();
        assert!(outcome(shell).0.success(), "{arguments}");
        let log = sandbox.read("log.txt");
        assert!(log.starts_with("earlier\n") && log.matches(written).count() == 1, "{log}");
    }

    let pipe = sandbox.path("pipe.rle");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let writer = in_shell(&sandbox, "", "life run glider -o pipe.rle").spawn().unwrap();
    assert_says(&sandbox.read("pipe.rle"), &["rule = B3/S23"]);
    assert!(outcome(writer).0.success() && fs::metadata(pipe).unwrap().file_type().is_fifo());
}

#[test]
fn a_file_keeps_its_owner_group_and_permissions_but_is_never_setuid() {
    let sandbox = sandbox();
    let path = sandbox.path("kept.rle");
    for (before, after) in [(0o660, 0o660), (0o600, 0o600), (0o6755, 0o755)] {
        sandbox.write("kept.rle", "old");
        if geteuid().is_root() {
            chown(&path, Some(NOBODY), Some(NOBODY - 1)).unwrap();
        }
        fs::set_permissions(&path, Permissions::from_mode(before)).unwrap();
        let old = fs::metadata(&path).unwrap();
        sandbox.run("life run glider -o kept.rle", "", 0);
        let new = fs::metadata(&path).unwrap();
        assert_eq!((new.uid(), new.gid(), new.mode() & 0o7777), (old.uid(), old.gid(), after));
        assert_eq!(generation_of(&sandbox, "kept.rle"), "1");
    }
}

#[test]
fn a_closed_folder_and_another_users_file_are_refused_unless_the_file_is_writable() {
    let sandbox = sandbox();
    let set_mode = |name, mode| {
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    };
    // The program is run through a descriptor, since that user may not be able to reach its path.
    let as_a_user = |arguments: &str| {
        let mut command = Command::new("/proc/self/fd/0");
        command.args(arguments.split(' ')).current_dir(sandbox.path(""));
        command.stdin(File::open(PLANSZA).unwrap()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        outcome(command.spawn().unwrap())
    };
    fs::create_dir(sandbox.path("closed")).unwrap();
    set_mode("", 0o777);
    set_mode("soup.rle", 0o644);
    set_mode("closed", 0o555);
    let mut refused = vec![
        format!("{ENDLESS_RUN} -o closed/new.rle"),
        "kalah serve --listen 127.0.0.1:0 --records closed".to_owned(),
    ];
    if geteuid().is_root() {
        refused.push(format!("{ENDLESS_RUN} -o soup.rle"));
    }
    for arguments in refused {
        let (status, text) = as_a_user(&arguments);
        assert_eq!(status.code(), Some(1), "{arguments}");
        assert_says(&text, &["Permission denied"]);
    }

    set_mode("soup.rle", 0o666);
    assert!(as_a_user("life run glider -o soup.rle").0.success());
    assert_eq!(fs::metadata(sandbox.path("soup.rle")).unwrap().uid(), geteuid().as_raw());
    assert_eq!(generation_of(&sandbox, "soup.rle"), "1");
}

#[test]
fn a_server_on_a_full_disk_leaves_no_empty_record() {
    let sandbox = sandbox();
    let serve = "kalah serve --listen 127.0.0.1:0 --games 1 --json";
    let mut server = in_shell(&sandbox, "trap '' XFSZ; ulimit -f 0", serve).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let addresses: Value = serde_json::from_str(&line).unwrap();
    let join = format!("kalah join {} --player random", addresses["listening"].as_str().unwrap());
    let clients = [(); 2].map(|()| in_shell(&sandbox, "", &join).spawn().unwrap());
    let (status, text) = outcome(server);
    assert!(clients.into_iter().all(|client| outcome(client).0.success()));
    assert_eq!(status.code(), Some(1));
    assert_says(&text, &["cannot save the record of game 1"]);
    assert_eq!(names_in(&sandbox, "kalah-games"), [""; 0]);
}

#[test]
fn a_tournament_leaves_whole_records_when_killed_and_reports_when_stopped() {
    let sandbox = sandbox();
    let play_until = |record: &str, signal| {
        let mut child = listening(in_shell(&sandbox, "", ENDLESS_TOURNAMENT));
        wait_until(&mut child, |_| sandbox.path(record).exists());
        send(&child, signal);
        assert_eq!(outcome(child).0.signal(), Some(signal.as_raw()));
        let records = names_in(&sandbox, "out/games");
        for name in &records {
            let record: Record = sandbox.read(&format!("out/games/{name}")).parse().unwrap();
            assert!(name.starts_with("game-") && record.ending() == Ending::Finished, "{name}");
        }
        records.len()
    };
    let played = play_until("out/games/game-0010.kalah", Signal::KILL);
    assert_eq!(names_in(&sandbox, "out"), ["games", "journal.jsonl", "logs"]);

    sandbox.write("out/games/.plansza-cut-off", "kalah-rec");
    let played = play_until(&format!("out/games/game-{:04}.kalah", played + 10), Signal::TERM);
    assert_eq!(sandbox.read("out/games.csv").lines().count(), played + 1);
}

#[test]
fn a_tournament_that_fails_still_writes_and_prints_its_results() {
    let sandbox = sandbox();
    let arguments = "kalah tournament random random --games 100 -o out";
    let full = in_shell(&sandbox, "trap '' XFSZ; ulimit -f 0", arguments).spawn().unwrap();
    assert_eq!(outcome(full).0.code(), Some(1));
    assert_eq!(names_in(&sandbox, "out"), [""; 0]);

    let shell = in_shell(&sandbox, "trap '' XFSZ; ulimit -f 16", arguments).spawn().unwrap();
    let (status, text) = outcome(shell);
    assert_eq!(status.code(), Some(1));
    assert_says(&text, &[" of 100 games", "cannot use out/journal.jsonl"]);
    let journal = sandbox.read("out/journal.jsonl");
    assert!(journal.ends_with('\n') && journal.lines().count() > 2);
    assert_eq!(sandbox.read("out/games.csv").lines().count(), journal.lines().count());
    assert_says(&sandbox.run(arguments, "", 0), &["100 of 100 games"]);
}

#[test]
fn a_long_tournament_is_resumed_without_holding_its_games() {
    const GAMES: usize = 4000;
    let sandbox = sandbox();
    let tournament = "kalah tournament random random -o out --memory 8M --games";
    sandbox.run(&format!("{tournament} 2"), "", 0);

    // The first pair stands in for all but the last.
    let journal = sandbox.read("out/journal.jsonl");
    let lines: Vec<&str> = journal.lines().collect();
    let mut longer = File::options().append(true).open(sandbox.path("out/journal.jsonl")).unwrap();
    for number in 3..=GAMES - 2 {
        let (_, rest) = lines[2 - number % 2].split_once(',').unwrap();
        writeln!(longer, "{{\"game\":{number},{rest}").unwrap();
    }

    let (mebibytes, status) = extra_memory(&sandbox, &format!("{tournament} {GAMES} --json"));
    assert!(status == Some(0) && mebibytes <= 8, "{status:?}, {mebibytes} MiB");
    let results: Value = serde_json::from_str(&sandbox.read("out/results.json")).unwrap();
    assert_eq!(results["games"].as_array().unwrap().len(), GAMES);
    assert_eq!(results["repeats"], GAMES - 4);
    assert_eq!(names_in(&sandbox, "out/games").len(), GAMES);
}

#[test]
fn pictures_trees_and_identifying_keep_to_the_memory_cap() {
    /// For the pages of the program itself that an idle run does not touch.
    const MARGIN: u64 = 4;
    let sandbox = sandbox();
    let blocks = "2o2b".repeat(200);
    sandbox.write("blocks.rle", &format!("{blocks}${blocks}3$").repeat(200));
    sandbox.run("life soup --size 1000 -o large.rle", "", 0);
    for (arguments, expected) in [
        ("life run large.rle --picture-size 16384 -o large.png", 0),
        ("life run soup.rle --picture-size 16384 -o large.gif", 0),
        ("kalah analyze --tree 6 --depth 4", 0),
        ("kalah analyze --tree 6 --depth 4 --json", 0),
        ("kalah analyze --tree 6 --depth 4 --dot", 0),
        ("life identify soup.rle", 0),
        ("life identify large.rle --threads 1", 1),
        ("life identify blocks.rle", 1),
    ] {
        let (mebibytes, status) = extra_memory(&sandbox, &format!("{arguments} --memory 8M"));
        assert_eq!(status, Some(expected), "{arguments}");
        assert!(mebibytes <= 8 + MARGIN, "{arguments}: {mebibytes} MiB");
    }
    let refusal = sandbox.run("kalah analyze --tree 6 --memory 1M", "", 1);
    assert_says(&refusal, &["1 MiB", "the deepest that fits is 4"]);
}
