//! The browser's WebSocket, as a stream of lines.

use std::io;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./socket.js")]
extern "C" {
    /// A WebSocket that sends a signal whenever something happens to it.
    #[derive(Debug)]
    pub type LineSocket;

    #[wasm_bindgen(constructor)]
    fn new(url: &str) -> LineSocket;

    /// Whether it has ever been open.
    #[wasm_bindgen(method, getter, js_name = hasOpened)]
    pub fn has_opened(this: &LineSocket) -> bool;

    /// Whether no more will come.
    #[wasm_bindgen(method, getter, js_name = hasClosed)]
    pub fn has_closed(this: &LineSocket) -> bool;

    #[wasm_bindgen(method, getter)]
    fn refusal(this: &LineSocket) -> Option<String>;

    /// Sends one message, unless it is closed.
    #[wasm_bindgen(method)]
    pub fn send(this: &LineSocket, line: &str);

    /// The oldest whole line that has come, without its line feed.
    #[wasm_bindgen(method, js_name = takeLine)]
    pub fn take_line(this: &LineSocket) -> Option<String>;

    /// Hangs up, after what has been sent.
    #[wasm_bindgen(method)]
    pub fn close(this: &LineSocket);
}

impl LineSocket {
    /// Starts to connect.
    ///
    /// # Errors
    /// If the browser will not even try, as from a secure page to a `ws://` address.
    pub fn open(url: &str) -> io::Result<Self> {
        let socket = Self::new(url);
        socket.refusal().map_or(Ok(socket), |why| Err(io::Error::other(why)))
    }
}
