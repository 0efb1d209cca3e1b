use plansza_host::files::SharedFile;

use crate::driver::Window;
use crate::kalah::screen_with;

fn link_of(window: &mut Window) -> String {
    window.click("Share");
    window.wait_until("the link", |window| window.shows("no server sees it"));
    window.harness.run_steps(2);
    window.press_button("Copy the link");
    window.copied()
}

#[test]
fn a_shared_pattern_opens_in_another_window_at_its_generation() {
    let (mut window, _folder) =
        Window::on_file("pi.rle", "x = 3, y = 3, rule = B36/S23\n3o$obo$obo!");
    window.expect("pi.rle");
    window.run("20", "20");
    let link = link_of(&mut window);
    assert!(link.starts_with("http://127.0.0.1:8000/#plansza1-"), "{link}");

    let folder = tempfile::tempdir().unwrap();
    let mut other = Window::open(folder.path(), Some(&link));
    other.expect("Generation 20");
    other.expect("pi");
    assert_eq!(other.save_as("pi.rle"), window.save_as("again.rle"));
}

#[test]
fn a_pasted_link_is_opened_and_not_taken_in_hand() {
    let (mut window, _folder) = screen_with("start <3,0,0,5,5,5,5,5,5>");
    let link = link_of(&mut window);
    let (mut other, _folder) = Window::on_empty_board();
    other.paste(&link);
    other.expect_part("South pit 3 holds 5");
}

#[test]
fn a_damaged_link_is_named_and_leaves_the_document() {
    let (mut window, _folder) = Window::on_empty_board();
    let link = SharedFile::new("block.rle", b"2o$2o!".to_vec()).link("").unwrap();
    window.paste(&link[..link.len() - 5]);
    window.expect_part("Cannot open the link: the link is damaged");
    window.expect("untitled");
}

#[test]
fn a_link_says_when_it_lacks_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    let rule =
        "@RULE Unshared\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";
    std::fs::write(folder.path().join("Unshared.rule"), rule).unwrap();
    let file = folder.path().join("dot.rle");
    std::fs::write(&file, "x = 1, y = 1, rule = Unshared\no!").unwrap();
    let mut window = Window::open(folder.path(), file.to_str());
    window.expect("dot.rle");
    window.click("Share");
    window.expect_part("needs the file of the rule Unshared too");
}
