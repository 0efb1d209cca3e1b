//! Golly's rule files: finding them, reading them, and their mistakes.

use std::fs;

use plansza_automata::*;

const WIRES: &str = "@RULE Wires
Signals (2) run along a wire (1), and leave a gap (3).
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:rotate4
var a={0,1,2,3}
var b={a}
var c={a}
var d={a}
1,2,b,c,d,2   # A signal moves on.
2,a,b,c,d,3
3 a b c d 1
@COLORS
0 0 0 0
2 255 255 255 white
9 1 2 3
";

/// The rule that `text` is, as the file `name` in a folder of its own.
fn from_file(name: &str, text: &str) -> Result<Rule, RuleError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    RuleFolders::new([folder.path()]).rule(name.split('.').next().unwrap())
}

/// The next state of the middle one of nine digits.
fn next(rule: &Rule, cells: &str) -> u8 {
    rule.next_state(|dx, dy| cells.as_bytes()[(4 + dx + 3 * dy) as usize] - b'0')
}

#[test]
fn a_table_gives_transitions_and_colours() {
    let rule = from_file("Wires.rule", WIRES).unwrap();
    assert_eq!((rule.states(), rule.to_string()), (4, "Wires".into()));
    let cases = ["000210000", "000010020", "200010000", "000020000", "000030000"];
    assert_eq!(cases.map(|cells| next(&rule, cells)), [2, 2, 1, 3, 1]);
    let colours = [0, 1, 2, 3].map(|state| Palette::of(&rule).state(state));
    assert_eq!(colours, [[0, 0, 0], [255, 0, 0], [255, 255, 255], [255, 255, 0]]);
    for saved in
        [WIRES.replace('\n', "\r\n"), format!("\u{feff}{WIRES}"), WIRES.replace(',', " , ")]
    {
        assert_eq!(from_file("Wires.rule", &saved), Ok(rule));
    }
}

#[test]
fn the_older_files_are_one_section() {
    let table = "n_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0102\n0201";
    let rule = from_file("OldTable.table", table).unwrap();
    assert_eq!(["000100000", "000001000", "000200000"].map(|cells| next(&rule, cells)), [2, 0, 1]);

    // It copies the north neighbour, which a tree asks for first.
    let nodes = "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7";
    let rule =
        from_file("OldTree.tree", &format!("num_states=2\nnum_neighbors=4\nnum_nodes=9\n{nodes}"))
            .unwrap();
    assert_eq!(["010000000", "101111111"].map(|cells| next(&rule, cells)), [1, 0]);
}

#[test]
fn a_mistake_is_reported_at_its_line() {
    let table = |lines: &str| {
        format!("@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{lines}")
    };
    let tree = |nodes: &str| {
        format!(
            "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes={}\n{nodes}",
            nodes.lines().count()
        )
    };
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables: String =
        ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
    let vast = |lines: &str| {
        format!("@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}{lines}")
    };
    for (text, cause) in [
        (table("0,0,0,0,3,1"), "line 5: there is no state 3"),
        (table("\n0,0,x,0,0,1"), "line 6: `x` is neither"),
        (table("0,0,0,1"), "line 5: expected 6 states"),
        (table("var a={1,2}\n0,0,0,0,1,a"), "line 6: the next state is a variable"),
        (table("var a"), "line 5: expected a variable"),
        (table("").replace("none", "rotate8"), "line 4: expected one of none, permute, rotate4"),
        (table("").replace(":3", ":257"), "line 2: expected from 2 to 256"),
        ("@TABLE\n0,0,0,0,0,1".into(), "line 2: expected `n_states:`"),
        (vast("a,a,b,b,c,c,d,d,0,1"), "line 13: the table stands for too many"),
        (vast("a,1,2,3,4,5,6,7,8,a"), "line 13: the table stands for too many"),
        (tree("1 0 2"), "line 5: there is no state 2"),
        (tree("1 0 1\n2 0 7"), "line 6: 7 is not an earlier node"),
        (tree("1 0 1\n3 0 0"), "line 6: 0 is not an earlier node one level down"),
        (tree("1 0 1\n2 0"), "line 6: expected a level and 2 more"),
        (tree("1 0 1"), "line 5: the last node is the root"),
        (tree("1 0 1").replace("nodes=1", "nodes=99999999999"), "has 1 nodes"),
    ] {
        let message = from_file("Faulty.rule", &text).unwrap_err().to_string();
        assert!(message.contains("Faulty.rule") && message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_rule_is_found_beside_its_pattern_and_never_by_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(inner.join("Beside.rule"), WIRES).unwrap();
    fs::write(folder.path().join("Outside.rule"), WIRES).unwrap();
    let open = |rule: &str| {
        fs::write(inner.join("p.rle"), format!("x = 3, y = 1, rule = {rule}\nB2A!")).unwrap();
        load(inner.join("p.rle"), &ReadOptions::default())
            .map(|loaded| loaded.pattern.rule().to_string())
    };
    assert_eq!(open("Beside:T9").unwrap(), "Beside:T9,9");
    let missing = open("Outside").unwrap_err().to_string();
    assert!(missing.contains(&format!("no Outside.rule in {}", inner.display())), "{missing}");
    for path in ["../Outside".into(), folder.path().join("Outside").display().to_string()] {
        assert!(open(&path).is_err(), "{path}");
    }
}

#[test]
fn a_rule_below_its_pattern_survives_a_save() {
    let file = format!("x = 3, y = 1, rule = Brought\nB2A!\n{}", WIRES.replace("Wires", "Brought"));
    let loaded = read(file.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(loaded.warnings, []);
    for format in [Format::Rle, Format::Macrocell] {
        let mut saved = Vec::new();
        write(&loaded.pattern, format, &mut saved).unwrap();

        // Under another name, it can come from nowhere but the file.
        let renamed =
            String::from_utf8(saved).unwrap().replace("Brought", &format!("Kept{format}"));
        let again = read(renamed.as_bytes(), &ReadOptions::default()).unwrap().pattern;
        assert_eq!((again.cells(), next(again.rule(), "000210000")), (loaded.pattern.cells(), 2));
    }
}

#[test]
fn a_pattern_of_a_table_can_be_identified() {
    let rule = from_file("Circling.rule", WIRES).unwrap();
    let ring = "x = 3, y = 3, rule = Circling\nCBA$A.A$3A!";
    let ring = read(ring.as_bytes(), &ReadOptions::default()).unwrap().pattern;
    assert_eq!(*ring.rule(), rule);
    let Identity::Periodic(object) = identify(&ring, &IdentifyOptions::default()).unwrap() else {
        panic!()
    };
    assert_eq!((object.period, object.apgcode), (8, None));
}
