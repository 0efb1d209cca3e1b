//! Known patterns are known again.

use plansza_automata::*;

fn pattern(text: &str) -> Pattern {
    Pattern::classic(text)
        .unwrap_or_else(|| read(text.as_bytes(), &ReadOptions::default()).unwrap().pattern)
}

fn examined(pattern: &Pattern, generations: u64) -> Identification {
    let mut options = IdentifyOptions::default();
    options.generations = generations;
    options.time = None;
    examine(pattern, &options).unwrap()
}

fn identity(text: &str) -> Identity {
    examined(&pattern(text), 20_000).identity
}

fn verdict(text: &str) -> String {
    examined(&pattern(text), 20_000).to_string()
}

fn settling(text: &str) -> (u64, u64, String) {
    let Identity::Settles { after, population, census, .. } = identity(text) else {
        panic!("{text} does not settle")
    };
    let census: Vec<_> = census
        .iter()
        .map(|(object, count)| format!("{count} {}", object.name.unwrap_or("?")))
        .collect();
    (after, population.try_into().unwrap(), census.join(", "))
}

#[test]
fn the_classics_do_what_their_summaries_say() {
    for classic in CLASSICS
        .iter()
        .filter(|classic| !["grow", "gun", "train"].iter().any(|word| classic.name.contains(word)))
    {
        let found = match identity(classic.name) {
            Identity::Periodic(Object { period: 1, .. }) => "still life".to_owned(),
            Identity::Periodic(Object { period, dx: 0, dy: 0, .. }) => format!("period {period}"),
            Identity::Periodic(Object { period, dx, dy, .. }) => {
                format!("c/{}", period as i64 / dx.abs().max(dy.abs()))
            }
            Identity::Settles { after, .. } => format!("generation {after}"),
            other => panic!("{} is {other:?}", classic.name),
        };
        assert!(classic.summary.replace(',', "").contains(&found), "{}: {found}", classic.name);
    }
}

#[test]
fn apgcodes_name_the_object_that_they_came_from() {
    for code in [
        "xs4_33",
        "xs6_39c",
        "xp2_318c",
        "xp15_4r4z4r4",
        "xq4_153",
        "xq4_27deee6",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        "xp30_w33z8kqrqk8zzzx33",
    ] {
        let Identity::Periodic(object) = identity(code) else { panic!("{code} is not periodic") };
        assert_eq!(object.apgcode.as_deref(), Some(code));
    }
}

#[test]
fn methuselahs_leave_their_known_ash() {
    assert_eq!(
        settling("r-pentomino"),
        (1103, 116, "8 block, 6 glider, 4 beehive, 4 blinker, 1 boat, 1 ship, 1 loaf".into())
    );
    assert_eq!(settling("acorn").1, 633);
    assert_eq!(settling("6bo$2o$bo3b3o!"), (130, 0, String::new()));
}

#[test]
fn a_distant_collision_is_waited_for() {
    let (after, ..) = settling("bo$2bo$3o500$502b2o$502b2o!");
    assert!(after > 1900, "{after}");
}

#[test]
fn every_classic_has_a_name() {
    for classic in CLASSICS {
        assert!(examined(&classic.pattern(), 200).name.is_some(), "{}", classic.name);
    }
}

#[test]
fn guns_and_puffers_are_told_with_their_period_speed_and_output() {
    assert_eq!(
        verdict("gosper-glider-gun"),
        "Gosper glider gun: gun of period 30, emitting 1 glider"
    );
    assert_eq!(
        verdict("simkin-glider-gun"),
        "Simkin glider gun: gun of period 120, emitting 1 glider"
    );
    assert_eq!(
        verdict("ten-cell-growth"),
        "ten-cell growth: puffer of period 288, moving by (-24, -24) at c/12 diagonal, emitting 8 block"
    );
    assert!(verdict("puffer-train").contains("puffer of period 140, moving by (70, 0) at c/2"));
}

#[test]
fn other_growth_is_linear_or_faster() {
    assert!(verdict("one-row-growth").starts_with("one-row growth: grows linearly"));
    assert!(verdict("x = 2, y = 2, rule = B12345678/S012345678\n2o$2o!").contains("quadratically"));
}

#[test]
fn the_measures_are_those_that_lifewiki_gives() {
    let measures = |name| {
        let it = examined(&pattern(name), 100).measures.unwrap();
        format!(
            "heat {:.1}, volatility {:.2?}, mod {:?}, {} to {} cells, {} x {}, {}",
            it.heat,
            it.volatility,
            it.modulus.unwrap(),
            it.least_population,
            it.greatest_population,
            it.width,
            it.height,
            it.symmetry.unwrap()
        )
    };
    assert_eq!(
        measures("pulsar"),
        "heat 42.7, volatility Some(0.73), mod 3, 48 to 72 cells, 15 x 15, D8_1"
    );
    assert_eq!(
        measures("blinker"),
        "heat 4.0, volatility Some(0.80), mod 1, 3 to 3 cells, 3 x 3, D4_+1"
    );
    assert_eq!(measures("glider"), "heat 4.0, volatility None, mod 2, 5 to 5 cells, 3 x 3, C1");
}

#[test]
fn unknown_names_the_limit_that_was_met_and_nothing_is_empty() {
    assert_eq!(examined(&pattern("acorn"), 1000).unresolved, Some(Unresolved::Generations(1000)));
    let mut options = IdentifyOptions::default();
    options.time = Some(std::time::Duration::ZERO);
    let late = examine(&Soup::new(2000, 2000).pattern().unwrap(), &options).unwrap();
    assert!(matches!(late.unresolved, Some(Unresolved::Time { .. })), "{late}");
    assert_eq!(identity("b!"), Identity::Empty);
}

#[test]
fn objects_that_touch_are_counted_apart_unless_they_need_each_other() {
    // Each has a spark beside it, so that it settles and is not one still life.
    assert_eq!(settling("2ob2o9bo$2ob2o!").2, "2 block");
    assert_eq!(settling("2o12bo$2o2$4o$o2bo!").2, "1 block on table");
    assert_eq!(settling("3o$bo!").2, "4 blinker");
}

#[test]
fn ships_that_cross_each_others_path_and_never_meet_are_ash() {
    let text = "x = 26421, y = 7105\n26419bo$26419b2o$26418bobo7098$6o$o5bo$o$bo4bo$3b2o!";
    let Identity::Settles { after: 0, census, .. } = examined(&pattern(text), 1000).identity else {
        panic!("they do not settle at once")
    };
    let mut names: Vec<String> = census.iter().map(|(object, _)| object.label()).collect();
    names.sort();
    assert_eq!(names, ["glider", "heavyweight spaceship"]);
}

#[test]
fn large_soups_settle_on_the_plane_and_on_a_torus() {
    // In lifelib too, generation 8,135 has two cells that are about to die, and 8,136 has only ash.
    let found = examined(&Soup::new(700, 700).pattern().unwrap(), 100_000).identity;
    assert!(matches!(found, Identity::Settles { after: 8136, .. }), "{found}");

    let mut soup = Soup::new(1024, 1024).pattern().unwrap();
    soup.set_rule("B3/S23:T1024".parse().unwrap()).unwrap();
    let found = examined(&soup, 10_000_000).identity;
    assert!(matches!(found, Identity::Settles { period: 2, .. }), "{found}");
}

#[test]
fn generations_have_apgcodes_that_read_back() {
    let code_of = |pattern: &Pattern| match examined(pattern, 100).identity {
        Identity::Periodic(object) => object.apgcode,
        _ => None,
    };
    assert_eq!(code_of(&pattern("x = 2, y = 2, rule = /2/3\n2A$2B!")).unwrap(), "xq1_03_3");
    let mut options = ReadOptions::default();
    options.rule = Some("/2/3".parse().unwrap());
    assert_eq!(code_of(&read(&b"xq1_03_3"[..], &options).unwrap().pattern).unwrap(), "xq1_03_3");
}

#[test]
fn on_a_torus_a_glider_is_an_oscillator() {
    let found = identity("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!");
    assert!(
        matches!(found, Identity::Periodic(Object { period: 32, dx: 0, dy: 0, .. })),
        "{found:?}"
    );
}
