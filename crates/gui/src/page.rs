//! What the site's scripts do for the window. `web/site/page.js` explains each.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();
    #[wasm_bindgen(js_name = takeArrivals)]
    pub fn take_arrivals() -> Vec<String>;
    #[wasm_bindgen(js_name = takeWarnings)]
    pub fn take_warnings() -> Vec<String>;
    #[wasm_bindgen(js_name = takePastedText)]
    pub fn take_pasted_text() -> Option<String>;
    #[wasm_bindgen(js_name = askForPaste)]
    pub fn ask_for_paste();
    pub fn copy(text: &str);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = askBeforeLeaving)]
    pub fn ask_before_leaving(asks: bool);
    #[wasm_bindgen(js_name = forgetLink)]
    pub fn forget_link();
    #[wasm_bindgen(js_name = ownSocket)]
    pub fn own_socket() -> String;
    #[wasm_bindgen(js_name = reportPanic)]
    pub fn report_panic(message: &str);
}
