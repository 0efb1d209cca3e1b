//! Pictures, grids, lists, posts and old dialects, as people have them.

use plansza_automata::*;

const GLIDER: &str = ".o./..o/ooo";
const BEEHIVE: &str = ".oo./o..o/.oo.";

/// Reads `text`, in which ` / ` separates lines.
fn read_with(text: &str, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read(text.replace(" / ", "\n").as_bytes(), options)
}

fn life() -> ReadOptions {
    ReadOptions::default()
}

fn wireworld() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.default_rule = Rule::wireworld(Neighbourhood::Moore);
    options
}

fn with_symbols(mut options: ReadOptions, symbols: &str) -> ReadOptions {
    options.symbols = Some(symbols.parse().unwrap());
    options
}

/// The cells within their bounds, with `/` between the rows.
fn drawn(pattern: &Pattern) -> String {
    let Some(bounds) = pattern.cells().bounds() else { return String::new() };
    let symbols = if pattern.rule().is_wireworld() { b".Ht#" } else { b".o23" };
    let side = |side: &BigUint| 0..u32::try_from(side).unwrap();
    let symbol = |x, y| symbols[usize::from(pattern.cells().state(&bounds.x + x, &bounds.y + y))];
    let row = |y| side(&bounds.width).map(|x| char::from(symbol(x, y))).collect::<String>();
    side(&bounds.height).map(row).collect::<Vec<_>>().join("/")
}

fn corner(pattern: &Pattern) -> (i64, i64) {
    let bounds = pattern.cells().bounds().unwrap();
    (bounds.x.try_into().unwrap(), bounds.y.try_into().unwrap())
}

/// Each of `texts` must give `cells`, and no warning. Returns the patterns.
#[track_caller]
fn assert_read(options: &ReadOptions, cells: &str, texts: &[&str]) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    let mut wrong = Vec::new();
    for text in texts {
        match read_with(text, options) {
            Ok(loaded) if drawn(&loaded.pattern) == cells && loaded.warnings.is_empty() => {
                patterns.push(loaded.pattern)
            }
            Ok(loaded) => {
                wrong.push(format!("{text:?}: {} {:?}", drawn(&loaded.pattern), loaded.warnings))
            }
            Err(error) => wrong.push(format!("{text:?}: {error}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    patterns
}

/// Each text must be refused or warned of with its words.
#[track_caller]
fn assert_said(options: &ReadOptions, is_refusal: bool, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, words) in cases {
        let outcome = read_with(text, options);
        let said = match &outcome {
            Ok(loaded) => loaded.warnings.iter().map(|warning| format!("{warning}\n")).collect(),
            Err(error) => error.to_string(),
        };
        if outcome.is_err() != is_refusal || !said.contains(words) {
            wrong.push(format!("{text:?}: refused {}: {said}", outcome.is_err()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_picture_in_any_usual_symbols_is_read() {
    for dead in [".", "-", "_", "0", " ", "·", ","] {
        for alive in ["#", "x", "X", "1", "O", "o", "*", "@", "+", "█", "A", "$"] {
            let text =
                ".#.. / ..#. / ###.".replace(" / ", "\n").replace('.', dead).replace('#', alive);
            assert_read(
                &life(),
                GLIDER,
                &[&text, &format!("Glider\n{text}"), &format!("4 3\n{text}")],
            );
        }
    }
    assert_read(
        &life(),
        "ooo",
        &[".... / ###. / ....", "###", "# A blinker / ###", "1 1 1", "ooo"],
    );
    assert_read(
        &life(),
        GLIDER,
        &[
            ". # . / . . # / # # #",
            "bob / bbo / ooo",
            "3 / 3 / 010 / 001 / 111",
            "3x3 / .*. / ..* / ***",
            "3 3 100 / .*. / ..* / ***",
            "3 3 / My glider / .*. / ..* / ***",
            "Glider / ------ /  / .*. / ..* / *** /  / Found by Richard Guy.",
            "Hi /  / Here is my glider: / .*. / ..* / ***",
            "# ======= / # Glider / # ======= / .*. / ..* / ***",
            ".O. # top row / ..O <- input / OOO // last",
            "[[' ','X',' '], / [' ',' ','X'], / ['X','X','X']]",
            "['' 'X' ''] / ['' '' 'X'] / ['X' 'X' 'X']",
            "glider = [\".O.\", /   \"..O\", /   \"OOO\"]",
            "' # ', / '  #', / '###'",
            "|.|*|.| / |.|.|*| / |*|*|*|",
            "dead,alive,dead / dead,dead,alive / alive,alive,alive",
            "P1 / 3 3 / 0 1 0 / 0 0 1 / 1 1 1",
            "#---------- / # Glider / #---------- / .O. / ..O / OOO",
            "// glider / .*. / ..* / ***",
            "    .#. /     ..# /     ###",
            "+---+ / |.#.| / |..#| / |###| / |...| / +---+",
        ],
    );
    assert_read(&life(), "..o/.../oo.", &["..O /  / OO."]);
    assert_read(&life(), "o..........o", &[".o$o"]);
}

#[test]
fn a_grid_of_numbers_is_read_as_spreadsheets_and_numpy_save_it() {
    let plain = "0,1,1,0\n1,0,0,1\n0,1,1,0";
    for separator in [",", " ", "\t", ";", ", ", "   "] {
        for heading in
            ["", "4 3\n", "3,4\n", "3\n4\n", "Beehive\n", "# A beehive\n", "Beehive\n3 4\n\n"]
        {
            for [dead, alive] in [
                ["0", "1"],
                ["0.0e+00", "1.0e+00"],
                ["FALSE", "TRUE"],
                ["0", "255"],
                ["\"0\"", "\"1\""],
            ] {
                let rows = plain
                    .replace(',', separator)
                    .replace('0', "?")
                    .replace('1', alive)
                    .replace('?', dead);
                assert_read(&life(), BEEHIVE, &[&format!("{heading}{rows}")]);
            }
        }
    }
    assert_read(
        &life(),
        BEEHIVE,
        &[
            ",1,1, / 1,,,1 / ,1,1,",
            ",x,x / x,,,x / ,x,x",
            "\t1\t1\t / 1\t\t\t1 / \t1\t1\t",
            "0,1,1,0, / 1,0,0,1, / 0,1,1,0,",
            "0,0;1,0;1,0;0,0 / 1,0;0,0;0,0;1,0 / 0,0;1,0;1,0;0,0",
            "0 1 1 0 /  / 1 0 0 1 /  / 0 1 1 0",
            "[[0 1 1 0] /  [1 0 0 1] /  [0 1 1 0]]",
            "[[0. 1. 1. /   0.] /  [1. 0. 0. /   1.] /  [0. 1. 1. /   0.]]",
            "array([[0, 1, 1, 0], /        [1, 0, 0, 1], /        [0, 1, 1, 0]], dtype=int8)",
            "beehive = [ /   [0, 1, 1, 0], /   [1, 0, 0, 1], /   [0, 1, 1, 0], / ]",
            "[[0,1,1,0],[1,0,0,1],[0,1,1,0]]",
            "{\"board\": [[0,1,1,0], /  [1,0,0,1], /  [0,1,1,0]]}",
            "int g[3][4] = {{0,1,1,0}, /  {1,0,0,1}, /  {0,1,1,0}}; // beehive",
            "Out[3]: array([[0,1,1,0], /  [1,0,0,1], /  [0,1,1,0]])",
            "g = [0 1 1 0; 1 0 0 1; 0 1 1 0];",
            "[0 1 1 0; /  1 0 0 1; /  0 1 1 0]",
            "0,1,1,0;1,0,0,1;0,1,1,0",
            "[[0;1;1;0];[1;0;0;1];[0;1;1;0]]",
            "Beehive,,, / ,,, / 0,1,1,0 / 1,0,0,1 / 0,1,1,0 / ,,,",
            "{{0,1,1,0},{1,0,0,1},{0,1,1,0}}",
            ",0,1,2,3 / 0,0,1,1,0 / 1,1,0,0,1 / 2,0,1,1,0",
            "0,1,2,3 / 0,1,1,0 / 1,0,0,1 / 0,1,1,0",
            "A,B,C,D / 0,1,1,0 / 1,0,0,1 / 0,1,1,0",
            "\"\",\"V1\",\"V2\",\"V3\",\"V4\" / \"1\",0,1,1,0 / \"2\",1,0,0,1 / \"3\",0,1,1,0",
        ],
    );
    assert_read(&life(), "o../.../..o", &["1\t\t / \t\t / \t\t1"]);
    assert_read(&life(), "oo/oo", &["2 2 / 1 1 / 1 1", "0 0 / 1 1 / 1 1"]);
}

#[test]
fn a_list_of_coordinates_keeps_its_place() {
    let blinkers = assert_read(
        &life(),
        "ooo",
        &[
            "4,4 / 5,4 / 6,4",
            "4 4 / 5\t4 / 6  4",
            "4;4 / 5;4 / 6;4",
            "(4, 4) / (5, 4) / (6, 4)",
            "[4, 4], / [5, 4], / [6, 4]",
            "[(4, 4), (5, 4), (6, 4)]",
            "cells = {(4, 4), (5, 4), /   (6, 4)}",
            "[ /  [ /   4, /   4 /  ], /  [5, 4], [6, 4] / ]",
            "x,y / 4,4 / 5,4 / 6,4",
            "# x y / 4.0e+00 4.0e+00 / 5.0e+00 4.0e+00 / 6.0e+00 4.0e+00",
            "id,x,y / 1,4,4 / 2,5,4 / 3,6,4",
            "4,4 # first / 5,4 / 6,4 // last",
            "4,4;5,4;6,4",
            "row,col / 4,4 / 4,5 / 4,6",
            ",x,y / 0,4,4 / 1,5,4 / 2,6,4",
            "x,y,alive / 3,4,0 / 4,4,1 / 5,4,1 / 6,4,1",
            "4 4 1 / 5 4 1 / 6 4 1",
            "Blinker / 3 / 4 4 / 5 4 / 6 4",
            "10 10 / 3 / 4 4 / 5 4 / 6 4",
            "10 / 10 / 4 4 / 5 4 / 6 4",
            "10 / 10 / 200 / 3 / 4 4 / 5 4 / 6 4",
            "10*10*25 / 4,4 / 5,4 / 6,4",
            "10 10 25 / 4,4 / 5,4 / 6,4",
        ],
    );
    assert!(blinkers.iter().all(|blinker| corner(blinker) == (4, 4)));
    assert_read(
        &life(),
        "oo/oo",
        &[
            "x,y / 0,0 / 0,1 / 1,0 / 1,1",
            "(0,0) / (0,1) / (1,0) / (1,1)",
            "-1 0 / -1 1 / 0 0 / 0 1",
        ],
    );
    assert_read(&with_symbols(life(), "01"), ".o/o.", &["0,1 / 1,0"]);
}

#[test]
fn symbols_that_no_convention_settles_are_asked_for() {
    for (options, text, symbols, cells) in [
        (life(), "OOOOO / OXXXO / OOOOO", "OX", "ooo"),
        (life(), "⬜⬛⬜ / ⬜⬛\u{fe0f}⬜", "⬜⬛", "o/o"),
        (life(), "F T F / F T T", "FT", "o./oo"),
        (life(), "..0 / .00", ".0", ".o/oo"),
        (life(), "Dead and alive / dda / dad", "da", ".o/o."),
        (life(), "-1 -1 1 / -1 1 -1", "-1,1", ".o/o."),
        (wireworld(), "6 3 / 0 0 0 0 0 0 / 2 1 3 3 3 3 / 0 0 0 0 0 0", "0123", "tH####"),
        (wireworld(), "0000000 / 0321111 / 0000000", "0231", "tH####"),
        (wireworld(), "......... / o*====... / .........", ".*o=", "tH####"),
        (wireworld(), "eeeeeeee / ezypppee / eeeeeeee", "eyzp", "tH###"),
    ] {
        let Err(ReadError::Symbols(unsettled)) = read_with(text, &options) else {
            panic!("{text}")
        };
        assert_eq!(unsettled.guess.to_string(), symbols, "{text}");
        assert_read(&with_symbols(options, symbols), cells, &[text]);
    }
    assert_read(&with_symbols(life(), "XO"), "ooooo/o...o/ooooo", &["OOOOO / OXXXO / OOOOO"]);
    assert_read(&with_symbols(life(), "b$"), "o.o", &["b$b$"]);
    assert_read(&with_symbols(life(), " *"), "o.o", &["* *"]);
    let message = read_with("OOOOO / OXXXO", &life()).unwrap_err().to_string();
    assert!(message.contains("`O` (7 cells) and `X` (3 cells)"), "{message}");
    assert_said(&with_symbols(life(), "abc"), true, &[("ab", "3 symbols are listed")]);
    assert_said(&with_symbols(life(), ".O"), true, &[(".O. / .X.", "line 2, column 2: `X`")]);
}

#[test]
fn wireworld_pictures_are_read_in_either_game() {
    for options in [wireworld(), life()] {
        let under_size = assert_read(&options, "##tH####", &["9 4 /  /  ##~@####"]);
        assert_eq!(corner(&under_size[0]), (1, 1));
        assert_read(
            &options,
            "tH#####/......#/...####",
            &[
                "tH..... /       . /    ....",
                "tH##### / ......# / ...####",
                "[3,7] / tH..... / ______. / ___....",
                "12 3 ~@##### /            # /         ####",
                "~@##### /       # /    ####",
                "+-------+ / |tH#####| / |      #| / |   ####| / |       | / +-------+",
            ],
        );
        assert_read(
            &options,
            "##tH##/#....#/######",
            &["##~@## / #    # / ######", "6 3 / ##tH## / #....# / ######"],
        );
    }
    assert_read(
        &wireworld(),
        "tH###/....#",
        &["THCCC / ....C", "t H # # # / . . . . #", "BACCC / ....C", "T,H,W,W,W / E,E,E,E,W"],
    );
    assert_read(&wireworld(), "#.#/H.#/t.#", &["# # / H # / t #", ". . / H . / t ."]);
    assert_read(&wireworld(), "###/#..", &["### / #..", "### / #"]);
    assert_read(&wireworld(), "HH", &["!Name: two heads / OO"]);
}

#[test]
fn a_pattern_is_found_in_a_post() {
    let rle = "x = 4, y = 3, rule = B3/S23\nb2o$o2bo$b2o!";
    for pattern in [
        rle,
        "b2o$o2bo$b2o!",
        ".OO.\nO..O\n.OO.",
        " ##\n#  #\n ##",
        "#Life 1.06\n1 0\n2 0\n0 1\n3 1\n1 2\n2 2",
        "xs6_2552",
    ] {
        let quoted: String = pattern.lines().map(|line| format!("> {line}\n")).collect();
        assert_read(
            &life(),
            BEEHIVE,
            &[
                &format!("[code]{pattern}[/code]"),
                &format!("Is this [b]new[/b]? [CODE=rle]\n{pattern}\n[/CODE] Thanks for any help!"),
                &format!("Code: Select all\n\n{pattern}"),
                &format!(
                    "I found this yesterday, in `B3/S23`:\n\n```rle\n{pattern}\n```\n\nWhat is it?"
                ),
                &format!("# Notes\n```\n{pattern}```"),
                &format!("<pre><code class=\"rle\">{pattern}</code></pre>"),
                &format!("On Monday, Ada wrote:\n{quoted}"),
            ],
        );
    }
    assert_read(
        &life(),
        BEEHIVE,
        &[
            "x = 4, y = 3, rule = B3/S23 b2o$o2bo$b2o! #C note",
            "x = 4, y = 3 b2o$o2bo$b2o!",
            "x = 4, y = 3, rule = B3 /S23 b2o$ o2bo$ b2o!",
            "x = 4, y = 3, rule = Conway's Life b2o / $o2bo$b2o!",
            "x = 4, y = 3, rule = B3/S23 #C a = b / b2o$o2bo$b2o!",
            "x = 4, y = 3, rule = B3/S23 (Conway) / b2o$o2bo$b2o!",
            "#N Beehive #C Common. x = 4, y = 3, rule = B3/S23 b2o$o2bo$b2o!",
            "Code: Select allx = 4, y = 3, rule = B3/S23 / b2o$o2bo$b2o!",
            "Try `b2o$o2bo$b2o!` first",
            "Try b2o$o2bo$b2o! first",
            "The commonest is xs6_2552, by far.",
            "#C A long comment that was / wrapped in the post / x = 4, y = 3 / b2o$o2bo$b2o!",
        ],
    );
    let post = "Look at this: / [code]#N Hive / #CXRLE Pos=5,6 / x = 4, y = 3, / rule = B36/S23 / b2o$o2bo$b2o![/code] Bye.";
    let pattern = &assert_read(&life(), BEEHIVE, &[post])[0];
    assert_eq!((pattern.name.as_deref(), corner(pattern)), (Some("Hive"), (5, 6)));
    assert_eq!(pattern.rule().to_string(), "B36/S23");
    assert_eq!(pattern.comments, ["Look at this:", "Bye."]);
}

#[test]
fn what_may_have_been_misread_gets_a_warning() {
    assert_said(
        &life(),
        false,
        &[
            (
                "[code]x = 1, y = 1 / o![/code] / [code]x = 2, y = 1 / 2o![/code]",
                "a second pattern",
            ),
            ("x = 1, y = 1 / o![/code] / and [code]x = 2, y = 1 / 2o![/code]", "a second pattern"),
            ("``` / .O / O. / ``` / then / ``` / OO / OO / ```", "a second pattern"),
            ("+-+ / | | / |o| / +-+ / +-+ / |o| / +-+", "a second pattern"),
            ("x = 1, y = 1 / b! / [[ RLE bar 3o! PASTE bar 0 0 ]]", "viewer script"),
            ("x = 1, y = 1 / o! / #C [[ ZOOM 4 / #C PASTE 2o$2o! 5 5 ]]", "viewer script"),
            ("x = 3, y = 3 / bo$2bo! / 3o!", "line 3 looks like part of a pattern"),
            ("x = 3, y = 3 / #bo$2bo$ / 3o!", "line 2 looks like"),
            (".O.. / ###. / ..O.", "line 2 looks like"),
            (".O.. / !OOO / ..O.", "line 2 looks like"),
            ("#Life 1.05 / .* / ###", "line 3 looks like"),
            ("Generation 0 / .O. / .O. / Generation 1 / OOO / ...", "line 5 looks like"),
            ("10 10 / 4 4 / 5 4 / 6 4", "line 1 was taken for a heading"),
            ("3 3 / 0 1 / 1 1 / 2 1", "line 1 was taken for a heading"),
            ("0,1 / 11,10 / 12,10 / 13,10", "line 1 was taken for a heading"),
            ("Board: .O. /        ..O /        OOO", "line 1 looks like"),
            ("cells: 4,4 / 5,4 / 6,4", "line 1 looks like"),
            ("0,1,0 / 0,0,1 / 1,1,1,total", "line 3 looks like"),
            ("x,y / 4,4 / #DIV/0!,4 / 6,4", "line 3 looks like"),
            ("10 / 010 / 001 / 111", "line 1 is unlike"),
            ("10 10 / 0110 / 1001", "not its size"),
            ("!Rule: B36/S23 / .O", "a comment names the rule B36/S23"),
            ("  ██ /     ██ / ██████", "every other column"),
            ("t H . . . /         .", "every other column"),
            ("########## / # Glider / ########## / .#. / ..# / ###", "line 1 looks like"),
            (".... / ....", "the board is empty"),
            ("!Name: nothing", "the board is empty"),
            ("#C A glider / x = 3, y = 3 / !", "the board is empty"),
            ("+---+ / | o | / |  o| / |ooo| / +---+", "torus, here of 3x3"),
            ("5 5 / 0 1 0 / 0 0 1 / 1 1 1", "(5 5) are not its size, which is 3x3"),
            ("2 2 / .O. / ..O / OOO", "not its size"),
            ("0 1 0 1 / 0 0 1 / 1 1 1 0", "line 2 is unlike the others"),
            ("..O..O.O / O.O / .OO..O.O / ..O", "line 2 is unlike the others"),
            (".O. /  / ..O /  / OOO", "line 2 is blank, and was read as a row"),
            ("0 1 0 / 0 0 1 /  / 1 1 1", "line 3 is blank, and was passed over"),
            ("[4, 4, 5, 4, 6, 4]", "read in pairs"),
            ("4 / 4 / 5 / 4 / 6 / 4", "read in pairs"),
            ("  * /     * / * * *", "every other column"),
            ("[M2] / #FRAMES 1 0 2^0 / *$ / #FRAME 0 1", "timeline"),
        ],
    );
    let mut on_plane = life();
    on_plane.topology = Some(Topology::PLANE);
    assert_read(&on_plane, GLIDER, &["+---+ / | o | / |  o| / |ooo| / +---+"]);
    assert_read(&life(), "o", &["x = 1, y = 1 / o! / #C [[ ZOOM 4 ]] Paste it anywhere. / ------"]);
}

#[test]
fn what_cannot_be_settled_is_refused_with_its_cause() {
    assert_said(
        &life(),
        true,
        &[
            ("0,1 / 1,0", "could be a grid of two columns or a list"),
            ("0 0 / 0 1 / 1 0 / 1 1", "could be a grid of two columns or a list"),
            ("0,1,0 / 0,0,1 / 1,7,1", "line 3, column 3: `7` stands for no state"),
            ("0,1,0 / 0,0,1 / 1,0.5,1", "line 3, column 3: expected a whole number"),
            ("nan,1,nan / nan,nan,1", "line 1, column 1: expected a whole number"),
            ("4,4 / 5,4 / 6,4,4 / 7,4", "line 3, column 5: expected two coordinates"),
            ("4,4 / 5,4 / 6,a / 7,4", "line 3, column 3: expected a whole number"),
            ("[[0, 1, 0], /  [0, 0, 1", "a bracket"),
            ("Look: / ``` / .O. / .?O / ```", "line 4, column 2"),
            ("generation,population / 0,5 / 1,5 / 2,5", "a table of a run's counts"),
            ("+--+ / |o+| / +--+", "line 2, column 3: `+` is a dying cell"),
            ("50 50 / Wire 0 0 9 0 / Head 0 0", "line 2, column 1: this is not a pattern"),
            ("\u{ac}\u{ed}\0\u{5}sr / .O.", "not text"),
            ("Notes / ----- / There is nothing here.", "not a pattern"),
            ("def main(): /     print( /         'hello' /     )", "not a pattern"),
            ("local g = golly() / g.putcells(g.parse(\"3o!\"))", "Golly scripts"),
        ],
    );
}

#[test]
fn gollys_older_dialects_are_read_as_golly_reads_them() {
    let blocks = "#P 0 0 / ** / ** / #P 10 10 / ** / **";
    for (heading, rule) in
        [("", "B3/S23"), ("#Life 1.02 / #R 23/36 / ", "B36/S23"), ("#R23/36 / ", "B36/S23")]
    {
        let pattern = read_with(&format!("{heading}{blocks}"), &life()).unwrap().pattern;
        assert_eq!(pattern.cells().bounds(), Some(Bounds::new(0, 0, 12u32, 12u32)));
        assert_eq!(
            (pattern.cells().population(), pattern.rule().to_string()),
            (8u32.into(), rule.into())
        );
    }
    let high = assert_read(
        &life(),
        "o",
        &[
            "#rB36/S23 / x = 1, y = 1 / o!",
            "#r B36/S23 is HighLife / #rotor / o!",
            "[M2] / #RB36/S23 / #G100 / #Rabbits / *$",
            "#R 23/36 / .O",
            "Rule: HighLife / .O",
            "B36/S23 / .O",
            "x = 1, y = 1, rule = B36/23 / o!",
        ],
    );
    assert!(high.iter().all(|pattern| pattern.rule().to_string() == "B36/S23"));
    assert_eq!(high[2].generation, 100u32.into());
    assert_read(
        &life(),
        GLIDER,
        &[
            "! dblife / .O / 2.O / 3O",
            "! dblife / 5k10h@! / .O / ..O / OOO",
            "x = 3, y = 3 / bs$2bv$3w!",
            "#MCell 4 / #GAME Rules table / #RULE 1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1 / #L .A$..A$3A",
        ],
    );
    assert_read(
        &life(),
        "oo/oo",
        &["#MCell 4 / #GAME Life / #RULE 23/3 / #L AB$CA", "#MCell 4 / #L AaB$CA"],
    );
}

#[test]
fn a_pattern_is_placed_on_its_board_as_golly_places_it() {
    for (text, place) in [
        ("x = 0, y = 0, rule = B3/S23:P9,9 / 3o!", (-4, -4)),
        ("x = 12, y = 1, rule = B3/S23:P9,9 / 3o!", (-4, -4)),
        ("x = 3, y = 1, rule = B3/S23:P9,9 / 3o!", (-1, 0)),
        ("x = 1, y = 1, rule = B3/S23:T9,9 / 3o!", (0, 0)),
        ("x = 0, y = 0, rule = B3/S23:T0,9 / 3o!", (0, -4)),
        ("#MCell 4 / #BOARD 5x5 / #L 4A", (-1, 0)),
        ("#MCell 4 / #BOARD 6x6 / #L 3A", (-1, 0)),
    ] {
        let loaded = read_with(text, &life()).unwrap();
        assert_eq!((corner(&loaded.pattern), loaded.warnings), (place, vec![]), "{text}");
    }
    let at_edge = read_with("x = 0, y = 0, rule = B3/S23:P9,9 / 3o!", &life()).unwrap().pattern;
    let mut universe = Universe::new(at_edge, &RunOptions::default()).unwrap();
    universe.advance(2u32).unwrap();
    assert!(universe.pattern().cells().is_empty());
}

#[test]
fn a_symbol_may_first_appear_far_down_a_picture() {
    let dead_rows = format!("{}\n", ".".repeat(39)).repeat(70_000);
    for (row, outcome) in
        [("###", Ok("ooo")), (".O.", Ok("o")), ("O#.", Err("line 70001, column 2"))]
    {
        match (read(format!("{dead_rows}{row}").as_bytes(), &life()), outcome) {
            (Ok(loaded), Ok(cells)) => assert_eq!(drawn(&loaded.pattern), cells),
            (Err(error), Err(place)) => assert!(error.to_string().contains(place), "{error}"),
            (found, _) => panic!("{row}: {found:?}"),
        }
    }
}

#[test]
fn text_is_a_pattern_where_no_file_has_that_name() {
    for text in
        ["bo$2bo$3o!", "x = 3, y = 3 bo$2bo$3o!", ".O\n..O\nOOO", "[[0,1,0],[0,0,1],[1,1,1]]"]
    {
        assert_eq!(drawn(&load(text, &life()).unwrap().pattern), GLIDER, "{text}");
    }
    for name in ["bob2", "glider.rle", "xx", "xq4_153.rle", "10,10"] {
        assert!(matches!(load(name, &life()), Err(LoadError::Open(_))), "{name}");
    }
}
