//! How much memory a page may take.

use std::sync::LazyLock;

use wasm_bindgen::prelude::wasm_bindgen;

/// WebAssembly has 4 GiB in all, and a table that grows is there twice for a moment.
const HIGHEST: u64 = 1 << 30;

#[wasm_bindgen(raw_module = "./machine.js")]
extern "C" {
    #[wasm_bindgen(js_name = deviceBytes)]
    fn device_bytes() -> f64;
}

/// The cap that was `asked` for, as far as it can be kept; or else an eighth of the device's
/// memory, because a phone closes a page that takes much more.
pub fn memory_cap(asked: Option<u64>) -> u64 {
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| device_bytes() as u64 / 8);
    asked.unwrap_or_else(|| *DEFAULT).min(HIGHEST)
}
