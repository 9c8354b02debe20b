//! The page that a program runs on in a browser. `page.js` does the work.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/page.js")]
extern "C" {
    /// A parameter of the page's URL.
    pub(crate) fn query(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = showError)]
    pub(crate) fn show_error(message: &str);
}

#[cfg(feature = "window")]
#[wasm_bindgen(module = "/src/page.js")]
extern "C" {
    /// The page's canvas or else a new one. `wake` is called when its context is lost.
    #[wasm_bindgen(js_name = takeCanvas)]
    pub(crate) fn take_canvas(width: u32, height: u32, wake: JsValue)
    -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = setTitle)]
    pub(crate) fn set_title(title: &str);
    pub(crate) fn copy(text: &str);
    /// What was last pasted into the page, or copied from it.
    pub(crate) fn pasted() -> Option<String>;
    pub(crate) async fn sleep(milliseconds: u32);
    pub(crate) fn warn(message: &str);
}
