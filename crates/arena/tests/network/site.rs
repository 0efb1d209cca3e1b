//! A server that serves the web site too.

use std::io::{Read, Write};
use std::net::TcpStream;

use plansza_arena::{Server, ServerOptions};
use tempfile::TempDir;

use crate::peer::{Hosted, host};

/// A folder with a site of two files, and two more files that are not of it.
fn folder_with(list: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("web")).unwrap();
    for (name, text) in [
        ("web/site.txt", list),
        ("web/index.html", "<p>front"),
        ("web/plansza_bg.wasm", "program"),
        ("web/marks.csv", "private"),
        ("notes.txt", "private"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn serving() -> Hosted {
    let folder = folder_with("index.html\r\nplansza_bg.wasm\r\n");
    host(|options| options.site = Some(folder.path().join("web")))
}

/// The head of the answer, and its body.
fn ask(server: &Hosted, request: &str, headers: &str) -> (String, Vec<u8>) {
    let mut stream = TcpStream::connect(server.websocket).unwrap();
    write!(stream, "{request} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    let end = answer.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
    (String::from_utf8_lossy(&answer[..end]).into_owned(), answer[end + 4..].to_vec())
}

#[test]
fn the_sites_files_come_with_their_types() {
    let server = serving();
    for (request, kind, text) in [
        ("GET /?join", "text/html", "<p>front"),
        ("GET /plansza_bg.wasm", "application/wasm", "program"),
        ("HEAD /index.html", "content-length: 8", ""),
    ] {
        let (head, body) = ask(&server, request, "");
        assert!(head.contains(" 200 ") && head.contains(kind), "{head}");
        assert_eq!(body, text.as_bytes());
    }
}

#[test]
fn a_browser_gets_them_compressed() {
    let (head, body) = ask(&serving(), "GET /", "Accept-Encoding: br, gzip\r\n");
    assert!(head.contains("content-encoding: gzip"), "{head}");
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&body[..])).unwrap();
    assert_eq!(text, "<p>front");
}

#[test]
fn no_other_file_is_served() {
    let server = serving();
    for path in ["/marks.csv", "/../notes.txt", "/%2e%2e/notes.txt", "//index.html", "/web/"] {
        let (head, body) = ask(&server, &format!("GET {path}"), "");
        assert!(head.contains(" 404 ") && body == b"Not Found", "{path}: {head}");
    }
}

#[test]
fn a_list_that_leaves_the_site_or_names_a_missing_file_is_refused() {
    for (list, words) in [("../notes.txt", "site.txt"), ("main.js", "main.js")] {
        let folder = folder_with(list);
        let mut options = ServerOptions::default();
        options.listen.set_port(0);
        options.site = Some(folder.path().join("web"));
        let refusal = Server::bind(options).unwrap_err().to_string();
        assert!(refusal.contains("cannot serve the site") && refusal.contains(words), "{refusal}");
    }
}
