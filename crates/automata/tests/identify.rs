//! Known patterns are known again.

use plansza_automata::*;

fn identity(text: &str) -> Identity {
    let pattern = Pattern::classic(text)
        .unwrap_or_else(|| read(text.as_bytes(), &ReadOptions::default()).unwrap().pattern);
    let mut options = IdentifyOptions::default();
    options.generations = if text.contains("gun") { 600 } else { 20_000 };
    identify(&pattern, &options).unwrap()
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
fn what_never_settles_is_unknown_and_nothing_is_empty() {
    assert_eq!(identity("gosper-glider-gun"), Identity::Unknown);
    assert_eq!(identity("b!"), Identity::Empty);
}

#[test]
fn on_a_torus_a_glider_is_an_oscillator() {
    let found = identity("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!");
    assert!(
        matches!(found, Identity::Periodic(Object { period: 32, dx: 0, dy: 0, .. })),
        "{found:?}"
    );
}
