//! Loading and saving by name, and what results serialise as.

use plansza_automata::*;

#[test]
fn what_is_saved_by_name_loads_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut pattern = load("Gosper glider gun", &ReadOptions::default()).unwrap().pattern;
    pattern.generation = 7u32.into();
    for name in ["a.rle", "b.MC.gz"] {
        let path = folder.path().join(name);
        assert_eq!(save(&pattern, &path, &SaveOptions::default()).unwrap(), None);
        let loaded = load(&path, &ReadOptions::default()).unwrap();
        assert_eq!(loaded.pattern.cells(), pattern.cells());
        assert_eq!(loaded.pattern.generation, pattern.generation);
        assert_eq!(loaded.source, Some(path.display().to_string()));
    }
    let losses = save(&pattern, folder.path().join("c.cells"), &SaveOptions::default()).unwrap();
    assert_eq!(losses.unwrap().losses, [Loss::Generation(7u32.into())]);

    for (name, start) in [
        ("d.png", "\u{fffd}PNG"),
        ("e.gif", "GIF"),
        ("f.svg", "<svg"),
        ("g.csv", "generation,population\n7,36\n"),
    ] {
        let path = folder.path().join(name);
        save(&pattern, &path, &SaveOptions::default()).unwrap();
        assert!(
            String::from_utf8_lossy(&std::fs::read(path).unwrap()).starts_with(start),
            "{name}"
        );
    }
    let unknown = save(&pattern, folder.path().join("h.doc"), &SaveOptions::default());
    assert!(matches!(unknown, Err(WriteError::UnknownExtension)));
}

#[test]
fn a_name_that_loads_nothing_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let unmarked = folder.path().join("unmarked.rle");
    let utf_16: Vec<u8> = "x = 3, y = 1\n3o!".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&unmarked, utf_16).unwrap();
    let cases = [
        ("glidr".as_ref(), "did you mean the built-in `glider`"),
        ("xs4_33.rle".as_ref(), "there is no file"),
        (folder.path(), "is a folder"),
        (&unmarked, "UTF-16 without a byte-order mark"),
    ];
    for (name, cause) in cases {
        let message = load(name, &ReadOptions::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_history_forgets_the_future_and_thins_the_past() {
    let sample = |generation: u32| Sample::new(generation.into(), 1u32.into());
    let mut history = History::new(&Rule::life());
    for generation in (0..20).chain([9]) {
        history.add(sample(generation));
    }
    history.thin(10);
    assert_eq!(history.samples().len(), 10);
    history.thin(9);
    assert_eq!(history.samples(), [0, 2, 4, 6, 7, 8, 9].map(sample));
}

#[cfg(feature = "serde")]
#[test]
fn patterns_and_their_parts_come_back_from_json() {
    fn again<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }
    let gun = Pattern::classic("gosper-glider-gun").unwrap();
    let mut universe = Universe::new(gun, &RunOptions::default()).unwrap();
    universe.advance(BigUint::from(1u32) << 80).unwrap();
    let pattern = universe.into_pattern();
    assert_eq!(again(&pattern), pattern);
    assert_eq!(again(&pattern.extent()), pattern.extent());
    let rule: Rule = "345/2/4:T30+5,20".parse().unwrap();
    assert_eq!(again(&rule), rule);
    assert!(serde_json::from_str::<Rule>(r#""B9/S""#).is_err());
}
