//! The server, its clients, tournaments and the check, as real processes.

mod class;
#[path = "../sandbox/mod.rs"]
mod sandbox;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Output, Stdio};

use std::{env, fs, thread};

use plansza_kalah::{Ending, Engine, Game, Limits, Move, Position, Record, Rules, Scope};
use serde_json::Value;

const PLANSZA: &str = env!("CARGO_BIN_EXE_plansza");
/// A variable with the address of a test that wants to hear of each start of [`faulty_client`].
const ANNOUNCE_TO: &str = "ANNOUNCE_TO";
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/arena");

/// A sandbox for commands that run side by side, or take another command as one argument.
struct Sandbox(sandbox::Sandbox);

impl Sandbox {
    fn new() -> Self {
        Self(sandbox::Sandbox::under("kalah"))
    }

    /// `flags` is split at blanks, and each of `whole` is one further argument.
    fn command(&self, flags: &str, whole: &[&str]) -> Command {
        let mut command = self.0.command(&flags.split_whitespace().collect::<Vec<_>>().join(" "));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).args(whole);
        command
    }

    fn start(&self, flags: &str, whole: &[&str]) -> Child {
        self.command(flags, whole).spawn().unwrap()
    }

    fn run(&self, flags: &str, whole: &[&str]) -> Output {
        self.start(flags, whole).wait_with_output().unwrap()
    }

    fn feed(&self, flags: &str, input: &str) -> Output {
        let mut child = self.start(flags, &[]);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    fn json(&self, flags: &str, whole: &[&str]) -> Value {
        let output = self.run(&format!("{flags} --json"), whole);
        assert!(output.status.success(), "{}", errors(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The message of a command that must fail.
    fn refusal(&self, flags: &str, whole: &[&str]) -> String {
        let output = self.run(flags, whole);
        assert_eq!(output.status.code(), Some(1), "{flags}");
        errors(&output)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path(file)).unwrap_or_default()
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

/// The command of this very program, as a KGP client with the named fault.
fn faulty(fault: &str) -> String {
    format!(
        "'{}' --ignored --nocapture faulty_client fault={fault}",
        env::current_exe().unwrap().display()
    )
}

#[test]
#[ignore = "not a test, but the engine that other tests start"]
fn faulty_client() {
    let Some(fault) = env::args().find_map(|word| word.strip_prefix("fault=").map(str::to_owned))
    else {
        return;
    };
    if let Ok(test) = env::var(ANNOUNCE_TO) {
        TcpStream::connect(test).unwrap();
    }
    let mut server =
        TcpStream::connect(format!("127.0.0.1:{}", env::var("KGP_PORT").unwrap())).unwrap();
    let mut last = None;
    for line in BufReader::new(server.try_clone().unwrap()).lines().map_while(Result::ok) {
        let reply = match line.split(' ').collect::<Vec<_>>()[..] {
            [_, "kgp", ..] => "set info:name Faulty\nmode freeplay\n".to_owned(),
            [id, "ping"] if fault != "no-pong" => format!("@{id} pong\n"),
            [_, "error", ..] if fault == "fragile" => return,
            ["goodbye"] if fault == "lingers" => loop {
                thread::park();
            },
            [id, "state", board] => {
                let pit = board.parse::<Position>().unwrap().legal_pits().next().unwrap();
                match fault.as_str() {
                    "crashes" => panic!("out of seeds"),
                    "from-zero" => format!("@{id} move {}\n@{id} yield\n", pit.index()),
                    "no-reference" => format!("move {pit}\n"),
                    "no-yield" => format!("@{id} move {pit}\n"),
                    "junk" => format!("my move is {pit}\n"),
                    "mirrored" => format!("@{id} move {}\n@{id} yield\n", misread_choice(board)),
                    "no-move" => format!("@{id} yield\n"),
                    "no-ending" => format!("@{id} move {pit}"),
                    "no-repeats" if last.replace(pit) == Some(pit) => String::new(),
                    _ => format!("@{id} move {pit}\n@{id} yield\n"),
                }
            }
            _ => String::new(),
        };
        server.write_all(reply.as_bytes()).unwrap();
    }
}

/// The best pit two moves ahead, for an engine that reads the other row backwards.
fn misread_choice(board: &str) -> Move {
    let position: Position = board.parse().unwrap();
    let [own, other] = position.rows();
    let reversed: Vec<u16> = other.iter().rev().copied().collect();
    let misread = Position::new(position.stores(), [own, &reversed]).unwrap();
    let game = Game::new(misread, Rules::default());
    Engine::default().analyze(&game, Scope::BestMove, &Limits::depth(2)).moves[0].choice
}

#[test]
fn a_server_and_two_clients_play_as_three_processes() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.start("serve --listen 127.0.0.1:0 --games 1 --json", &[]);
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let address = next()["listening"].as_str().unwrap().to_owned();

    let engine = sandbox.start(&format!("join {address} --time 10ms --json"), &[]);
    let typed = format!("hint\nnine\n{}", "1\n2\n3\n4\n5\n6\n".repeat(100));
    let human = sandbox.feed(&format!("join {address} --player human --name Ada"), &typed);
    let result = next();
    let engine = engine.wait_with_output().unwrap();
    assert!(server.wait().unwrap().success() && engine.status.success() && human.status.success());

    assert_eq!(result["reason"], "finished");
    assert_eq!(result["south"].as_u64().unwrap() + result["north"].as_u64().unwrap(), 48);
    let told: Value = serde_json::from_slice(&engine.stdout).unwrap();
    assert!(["south", "north", "winner", "moves"].iter().all(|key| told[key] == result[key]));
    let record: Record = sandbox.read(result["record"].as_str().unwrap()).parse().unwrap();
    assert_eq!(result["moves"], record.game().history().len());
    for words in
        ["against engine", " left] Your move", "no hints", "`nine` is not a pit", "game ends"]
    {
        assert!(printed(&human).contains(words), "{words}");
    }
}

/// The words after `plansza kalah` of each command in the manual that starts with `command`.
fn printed_in_manual(command: &str) -> Vec<&'static str> {
    let lines = include_str!("../../docs/tournaments.md").lines();
    let commands = lines.filter_map(|line| line.strip_prefix("plansza kalah ")?.split(" #").next());
    commands.map(str::trim).filter(|line| line.starts_with(command)).collect()
}

#[test]
fn the_manuals_three_terminals_play_a_game() {
    let sandbox = Sandbox::new();
    let serve = printed_in_manual("serve")[0];
    let mut server = sandbox.start(&format!("{serve} --listen 0"), &[]);
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let advice = lines.find(|line| line.starts_with("To play")).unwrap();
    let address = advice.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap();
    let start = |join: &&str| {
        let mut client = sandbox.start(&(join.replace("localhost", address) + " --time 10ms"), &[]);
        let _ = client.stdin.take().unwrap().write_all("1\n2\n3\n4\n5\n6\n".repeat(100).as_bytes());
        client
    };
    let clients: Vec<_> = printed_in_manual("join").iter().map(start).collect();
    assert!(lines.last().unwrap().contains("Saved as"));
    assert!(server.wait().unwrap().success());
    for client in clients {
        assert!(printed(&client.wait_with_output().unwrap()).contains("the game ends"));
    }
}

/// Our own clients stand in for those that need Python or Java, and the matches are cut short.
#[test]
fn the_manuals_checks_and_tournaments_run() {
    let sandbox = Sandbox::new();
    let with_stand_ins = |text: &str| {
        text.replace(
            "python3 client.py",
            &format!("'{PLANSZA}' kalah join {{address}} --player easy"),
        )
        .replace("java -jar MyAgent.jar", &format!("'{PLANSZA}' kalah agent --player easy"))
        .replace('\\', "/")
    };
    sandbox.write(
        "examples/kalah/class.toml",
        &with_stand_ins(include_str!("../../examples/kalah/class.toml")),
    );
    for line in printed_in_manual("check") {
        let (flags, engine) = line.split_at(line.find("python3").or(line.find("java")).unwrap());
        let output = sandbox.run(&format!("{flags} --time 20s"), &[&with_stand_ins(engine)]);
        assert!(printed(&output).ends_with("ready to play.\n"), "{line}: {}", printed(&output));
    }
    for line in printed_in_manual("tournament") {
        let line = with_stand_ins(line.split(" --games").next().unwrap());
        let (flags, quoted) = line.split_once('"').unwrap_or((&line, ""));
        let quoted: Vec<_> = quoted.strip_suffix('"').into_iter().collect();
        let results = sandbox.json(&format!("{flags} --games 2 --time 20ms"), &quoted);
        assert!(results["complete"] == true && results["played"].as_u64() >= Some(2), "{line}");
    }
}

#[test]
fn the_manual_prints_the_example_client() {
    let client = include_str!("../../examples/kalah/client.py");
    assert!(include_str!("../../docs/tournaments.md").contains(client));
}

#[test]
fn the_agent_follows_the_board_and_refuses_other_text() {
    let sandbox = Sandbox::new();
    let board = "0,0,1,0,0,0,0,48,0,0,0,0,1,0,0,48";
    let input = format!("START;North\r\nCHANGE;1;{board};YOU\nCHANGE;SWAP;{board};YOU\nEND\nmore");
    assert_eq!(printed(&sandbox.feed("agent --time 10ms", &input)), "MOVE;3\nMOVE;5\n");
    let confused = sandbox.feed("agent", "hello\n");
    assert_eq!(confused.status.code(), Some(1));
    assert!(errors(&confused).contains("line 1 of the input is `hello`; expected START"));
    assert!(errors(&sandbox.feed("agent", &"x".repeat(17 << 10))).contains("limit of 16 KiB"));
}

#[test]
fn levels_and_both_protocols_meet_in_one_tournament() {
    let sandbox = Sandbox::new();
    let kgp = format!("'{PLANSZA}' kalah join {{address}} --player random");
    let manchester = format!("manchester:'{PLANSZA}' kalah agent --player easy");
    let results =
        sandbox.json("tournament --games 2 --time 20s -j 2 -o out", &["random", &kgp, &manchester]);
    assert_eq!(column(&results["games"], "reason"), ["finished"; 6]);
    assert_eq!(column(&results["standings"], "games"), [4; 3]);
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("out/results.json")).unwrap(), results);
    assert_eq!(sandbox.read("out/games.csv").lines().count(), 7);
    assert!(sandbox.read("out/standings.txt").contains("Kalah(7,7), pie rule, 20s a move, 6 of 6"));
    assert!(sandbox.read("out/logs/game-0001-second.log").contains("You are North"));
    assert_eq!(sandbox.read("out/index.html").matches("\"frames\"").count(), 6);
    let record: Record = sandbox.read("out/games/game-0006.kalah").parse().unwrap();
    assert_eq!(record.ending(), Ending::Finished);
}

#[test]
fn an_engine_that_crashes_loses_is_restarted_and_has_its_words_kept() {
    let sandbox = Sandbox::new();
    let results =
        sandbox.json("tournament random --games 2 --time 20s -o out", &[&faulty("crashes")]);
    assert_eq!(column(&results["games"], "reason"), ["disconnect"; 2]);
    assert_eq!(column(&results["standings"], "forfeits"), [0, 2]);
    for log in ["game-0001-second.log", "game-0002-first.log"] {
        assert!(sandbox.read(&format!("out/logs/{log}")).contains("out of seeds"));
    }
}

#[test]
fn an_engine_that_outstays_goodbye_does_not_hold_up_the_tournament() {
    let results =
        Sandbox::new().json("tournament random --games 2 --time 20s -j 2", &[&faulty("lingers")]);
    assert_eq!(column(&results["games"], "reason"), ["finished"; 2]);
}

#[test]
fn a_killed_tournament_resumes_with_every_game_once() {
    let sandbox = Sandbox::new();
    let flags = "tournament random --games 40 --time 20s -j 3 -o out";
    let engine = faulty("none");
    let starts = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = starts.local_addr().unwrap().to_string();
    let mut first_run =
        sandbox.command(flags, &[&engine]).env(ANNOUNCE_TO, address).spawn().unwrap();
    // Three games run at once, so the seventh starts only when four are in the journal.
    assert_eq!(starts.incoming().take(7).flatten().count(), 7);
    assert!(sandbox.read("out/journal.jsonl").lines().count() > 4);
    first_run.kill().unwrap();
    first_run.wait().unwrap();
    let journal = sandbox.read("out/journal.jsonl");
    let kept = &journal[..=journal.rfind('\n').unwrap()];
    sandbox.write("out/journal.jsonl", &format!("{kept}{{\"game\":40,\"rec"));

    let resumed = sandbox.json(flags, &[&engine]);
    let journal = sandbox.read("out/journal.jsonl");
    assert!(journal.starts_with(kept) && journal.lines().count() == 41);
    assert!(column(&resumed["games"], "game").into_iter().eq(1..=40));
    assert_eq!(sandbox.json(&format!("{flags} --fresh"), &[&engine])["games"], resumed["games"]);
    assert!(
        sandbox.refusal(&format!("{flags} --seed 1"), &[&engine]).contains("setting for `seed`")
    );
}

#[test]
fn a_journal_of_version_1_is_resumed_and_a_newer_one_refused() {
    let sandbox = Sandbox::new();
    let file = format!("{FIXTURES}/tournament-1.toml");
    let journal = fs::read_to_string(format!("{FIXTURES}/journal-1.jsonl")).unwrap();
    sandbox.write("out/journal.jsonl", &journal);
    assert_eq!(sandbox.json("tournament -o out", &[&file])["played"], 4);
    let resumed = sandbox.read("out/journal.jsonl");
    assert!(resumed.starts_with(&journal) && resumed.lines().count() == 5);
    sandbox.write("out/journal.jsonl", &journal.replace("\"version\":1", "\"version\":3"));
    assert!(sandbox.refusal("tournament -o out", &[&file]).contains("version 3"));
}

#[test]
fn an_sprt_ends_a_one_sided_match_early() {
    let results = Sandbox::new().json("tournament medium random --games 1e3 --sprt 0,150", &[]);
    assert_eq!(results["sprt"]["accepted"], "H1");
    assert!(results["played"].as_u64().unwrap() < 100 && results["complete"] == true);
}

#[test]
fn wrong_tournaments_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    let agent = format!("manchester:'{PLANSZA}' kalah agent");
    sandbox.write("class.toml", "games = 4\r\ntme = \"1s\"\r\n");
    assert!(sandbox.refusal("tournament class.toml", &[]).contains("class.toml:2:1"));
    sandbox.write("wide.toml", "g\0a\0m\0e\0s\0");
    assert!(sandbox.refusal("tournament wide.toml", &[]).contains("UTF-16"));
    assert!(sandbox.refusal("tournament easy", &[]).contains("two entrants or a tournament file"));
    assert!(sandbox.refusal("tournament easy ./missing", &[]).contains("no program `./missing`"));
    assert!(sandbox.refusal("tournament easy hard --games 3", &[]).contains("in pairs"));
    assert!(sandbox.refusal("tournament easy --pits 6", &[&agent]).contains("only 7 pits of 7"));
    assert!(!sandbox.0.path("kalah-tournaments").exists());
}

#[test]
fn our_own_clients_pass_the_check() {
    for arguments in ["kgp:'{}' kalah join {address}", "manchester:'{}' kalah agent"] {
        let command = arguments.replace("{}", PLANSZA) + " --player easy";
        let output = Sandbox::new().run("check --time 20s", &[&command]);
        assert!(printed(&output).ends_with("ready to play.\n"), "{}", printed(&output));
    }
}

/// Checks each command at once, and expects its words and its exit status.
fn assert_diagnoses(cases: &[(String, &str, i32)]) {
    let sandbox = Sandbox::new();
    let checks: Vec<_> =
        cases.iter().map(|case| sandbox.start("check --json --time 2s", &[&case.0])).collect();
    for (check, (command, words, status)) in checks.into_iter().zip(cases) {
        let output = check.wait_with_output().unwrap();
        assert!(printed(&output).contains(words), "{command}\n{}", printed(&output));
        assert_eq!(output.status.code(), Some(*status), "{command}\n{}", printed(&output));
    }
}

#[test]
fn the_check_names_each_fault_of_a_kgp_client() {
    assert_diagnoses(&[
        (faulty("from-zero"), "pits count from 1", 1),
        (faulty("no-reference"), "refer", 0),
        (faulty("no-yield"), "yield", 0),
        (faulty("mirrored"), "backwards", 0),
        (faulty("crashes"), "out of seeds", 1),
        (faulty("no-move"), "yielded without a move", 1),
        (faulty("no-ending"), "with no line ending", 1),
        (faulty("no-repeats"), "the same pit as last time", 1),
        (faulty("no-pong"), "did not answer `6 ping`", 1),
        (faulty("crashes"), "closed the connection", 1),
        (faulty("fragile"), "hung up after `error", 0),
        (faulty("lingers"), "had to be killed", 0),
        (format!("'{PLANSZA}' kalah agent --wrong"), "before it connected", 1),
    ]);
}

/// Agents written as shell scripts.
#[cfg(unix)]
mod scripts {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    fn agent(script: &str) -> String {
        format!("manchester:sh -c '{script}'")
    }

    #[test]
    fn the_check_names_each_fault_of_a_manchester_agent() {
        let with_cr = format!(
            r#""{PLANSZA}" kalah agent --player easy | while read m; do printf "%s\r\n" $m; done"#
        );
        assert_diagnoses(&[
            (agent("echo thinking; cat >/dev/null"), "belongs on standard error", 1),
            (agent(r#"echo "MOVE;0"; cat >/dev/null"#), "no pit 0", 1),
            (agent(r#"printf "MOVE;1\nMOVE;2\n"; cat >/dev/null"#), "out of turn", 1),
            (agent(&with_cr), "CR LF", 0),
        ]);
    }

    #[test]
    fn a_manchester_agent_forfeits_for_the_true_reason() {
        for (script, reason) in [
            (
                r#"while read line; do case $line in *South|*YOU) echo "MOVE;8";; esac; done"#,
                "illegal-move",
            ),
            ("while read line; do case $line in *South|*YOU) echo hello;; esac; done", "protocol"),
            ("exit 3", "disconnect"),
            ("cat >/dev/null", "time"),
        ] {
            let time = if reason == "time" { "--time 50ms --startup 50ms" } else { "" };
            let results = Sandbox::new()
                .json(&format!("tournament random --games 2 {time}"), &[&agent(script)]);
            assert_eq!(column(&results["games"], "reason"), [reason; 2]);
            assert_eq!(column(&results["standings"], "wins"), [2, 0]);
        }
    }

    #[test]
    fn an_entrant_runs_in_its_folder_with_its_variables_which_are_not_stored() {
        let sandbox = Sandbox::new();
        sandbox.write("class/ada/name", "Ada ");
        let file = r#"
            games = 2
            [[entrant]]
            level = "random"
            [[entrant]]
            command = ["sh", "-c", "cat name >&2; echo $WORD >&2; exit 3", "hush"]
            protocol = "manchester"
            folder = "ada"
            env = { WORD = "hush" }
        "#;
        sandbox.write("class/all.toml", file);
        assert_eq!(sandbox.json("tournament class/all.toml -o out", &[])["played"], 2);
        assert_eq!(sandbox.read("out/logs/game-0001-second.log"), "Ada hush\n");
        assert!(!sandbox.read("out/journal.jsonl").contains("hush"));
    }

    #[test]
    fn a_command_is_not_read_by_a_shell() {
        let sandbox = Sandbox::new();
        sandbox.json(
            "tournament random --games 2 -o out",
            &["manchester:true $HOME; touch made > made"],
        );
        assert!(!sandbox.0.path("made").exists());
    }

    /// The grandchild holds a named pipe open, whose reader sees its end only when that one has
    /// died.
    #[test]
    fn an_engines_children_end_even_if_the_tournament_is_killed() {
        for is_killed in [false, true] {
            let sandbox = Sandbox::new();
            let pipe = sandbox.0.path("pipe");
            let mut make_pipes = Command::new("mkfifo");
            assert!(make_pipes.arg(&pipe).arg(sandbox.0.path("go")).status().unwrap().success());
            // Nobody waits for this `sleep`: it is the grandchild that has to be killed.
            let script = agent("mkdir once || exit; sleep 600 >pipe & cat go; echo bye");
            let flags = "tournament --games 2 --time 1h -o out";
            let mut tournament = sandbox.start(flags, &[&script, "random"]);
            let mut pipe = fs::File::open(pipe).unwrap();
            if is_killed {
                assert!(sandbox.refusal(flags, &[&script, "random"]).contains("being played"));
                tournament.kill().unwrap();
            } else {
                sandbox.write("go", "");
            }
            assert_eq!(tournament.wait().unwrap().success(), !is_killed);
            let (report, closed) = mpsc::channel();
            thread::spawn(move || report.send(std::io::copy(&mut pipe, &mut std::io::sink())));
            assert!(closed.recv_timeout(Duration::from_secs(30)).is_ok(), "the grandchild lives");
        }
    }
}
