//! The files of the web site, for a class that opens the server's address in a browser.
//!
//! They are read once, by the site's own list. A request only chooses among them, so no path of a
//! visitor's ever reaches the disk.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};
use std::path::{Component, Path};

use flate2::Compression;
use flate2::write::GzEncoder;
use http::{Method, Response, StatusCode, header};
use plansza_host::{decode, files, printable};

use super::ServerError;
use crate::net::HttpRequest;

/// The file in which `web/build` names the others, one on each line.
const LIST: &str = "site.txt";
const FRONT_PAGE: &str = "index.html";

struct SiteFile {
    media_type: &'static str,
    bytes: Vec<u8>,
    gzipped: Vec<u8>,
}

/// By their paths, without the first slash.
pub(super) struct Site(HashMap<String, SiteFile>);

impl Site {
    pub fn read(folder: &Path) -> Result<Self, ServerError> {
        let list_path = folder.join(LIST);
        let unreadable = |path: &Path, cause| ServerError::Site(path.to_owned(), cause);
        let list = decode(files::read(&list_path).map_err(|cause| unreadable(&list_path, cause))?);
        let mut site = HashMap::new();
        for name in list.lines().map(str::trim).filter(|name| !name.is_empty()) {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                let cause = format!("it names `{}`, which is outside the site", printable(name));
                return Err(unreadable(&list_path, io::Error::other(cause)));
            }
            let path = folder.join(name);
            let file = SiteFile::read(&path).map_err(|cause| unreadable(&path, cause))?;
            site.insert(name.to_owned(), file);
        }
        Ok(Self(site))
    }

    pub async fn answer(&self, request: HttpRequest) -> io::Result<()> {
        let response = self.response_to(&request).map_err(io::Error::other)?;
        request.answer(response).await
    }

    fn response_to(&self, request: &HttpRequest) -> http::Result<Response<&[u8]>> {
        let refusal = |status: StatusCode| {
            let words = status.canonical_reason().unwrap_or_default().as_bytes();
            Response::builder()
                .status(status)
                .header(header::CONTENT_TYPE, "text/plain")
                .body(words)
        };
        let Some(head) = request.head() else { return refusal(StatusCode::BAD_REQUEST) };
        if ![Method::GET, Method::HEAD].contains(head.method()) {
            return refusal(StatusCode::NOT_IMPLEMENTED);
        }
        let name = match head.uri().path().strip_prefix('/') {
            Some("") | None => FRONT_PAGE,
            Some(name) => name,
        };
        let Some(file) = self.0.get(name) else { return refusal(StatusCode::NOT_FOUND) };
        let response = Response::builder()
            .header(header::CONTENT_TYPE, file.media_type)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::CACHE_CONTROL, "no-cache")
            .header(header::VARY, "accept-encoding");
        if request.says(header::ACCEPT_ENCODING, "gzip") {
            response.header(header::CONTENT_ENCODING, "gzip").body(&file.gzipped[..])
        } else {
            response.body(&file.bytes[..])
        }
    }
}

impl SiteFile {
    fn read(path: &Path) -> io::Result<Self> {
        let bytes = files::read(path)?;
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(&bytes)?;
        let media_type = match files::extension(path).as_str() {
            "html" => "text/html; charset=utf-8",
            "js" => "text/javascript; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "txt" => "text/plain; charset=utf-8",
            "svg" => "image/svg+xml",
            "wasm" => "application/wasm",
            _ => "application/octet-stream",
        };
        Ok(Self { media_type, gzipped: packer.finish()?, bytes })
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
