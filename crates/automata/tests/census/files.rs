//! The forms that a census is written in.

use plansza_automata::*;

use crate::{census_of, soups};

fn written(census: &Census, format: CensusFormat) -> String {
    let mut bytes = Vec::new();
    census.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_log_has_the_parts_of_apgsearchs() {
    let census = census_of(&soups("k_plansza", "Life", "D2_+1"), 0..50);
    let log = written(&census, CensusFormat::Log);
    let blocks = census.rows().into_iter().find(|row| row.apgcode == "xs4_33").unwrap();
    let heading = format!(
        "@ROOT k_plansza\n@RULE b3s23\n@SYMMETRY D2_+1\n@NUM_SOUPS 50\n@NUM_OBJECTS {}\n\n@CENSUS TABLE\n",
        census.object_count()
    );
    assert!(log.contains(&heading), "{log}");
    let (table, samples) = log.split_once("\n@SAMPLE_SOUPIDS\n").unwrap();
    assert!(table.contains(&format!("\nxs4_33 {}\n", blocks.count)));
    assert!(samples.contains(&format!("xs4_33 {} {} ", blocks.soups[0], blocks.soups[1])));
}

#[test]
fn the_page_draws_every_object_fetches_nothing_and_keeps_the_seed_as_text() {
    let census = census_of(&Soups::new("<script>&"), 0..200);
    let page = written(&census, CensusFormat::Html);
    assert_eq!(page.matches("<svg").count(), census.rows().len() + census.longest_lived().len());
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script"));
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("url("));
}

#[cfg(feature = "serde")]
mod json {
    use super::*;

    const VERSION_1: &str = include_str!("../fixtures/version-1-census.json");

    #[test]
    fn a_file_of_version_1_is_read_whole_and_goes_on() {
        let mut census = Census::from_json(VERSION_1).unwrap();
        let soups = soups("zażółć", "Life", "C2_4");
        assert_eq!(census.searched(), [0..100, 200..300]);
        assert_eq!(Census::from_json(&written(&census, CensusFormat::Json)).unwrap(), census);
        census.search(0..300, &SearchOptions::default()).unwrap();
        assert_eq!(census, census_of(&soups, 0..300));
    }

    #[test]
    fn a_newer_or_damaged_file_is_refused_by_name() {
        let cases = [
            (
                VERSION_1.replace("\"version\":1", "\"version\":2"),
                "version 2, from a newer plansza",
            ),
            (VERSION_1.replace("\"soups\":200", "\"soups\":201"), "ranges do not add up"),
            (VERSION_1.replacen("\"count\":", "\"count\":1", 1), "counts do not add up"),
            (VERSION_1.replace("xs4_33", "<b>"), "the row of <b>"),
            (VERSION_1[..400].to_owned(), "line 1 column"),
        ];
        for (text, message) in cases {
            let error = Census::from_json(&text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn only_one_search_has_a_file_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("census.json");
        let first = CensusFile::open(&path).unwrap();
        assert!(matches!(CensusFile::open(&path), Err(CensusError::InUse)));
        drop(first);
        assert_eq!(
            CensusFile::open(&path).unwrap().resume(Soups::new("a")).unwrap().soup_count(),
            0
        );
    }
}
