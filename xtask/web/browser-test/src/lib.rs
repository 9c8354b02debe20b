//! Stands in for `#[test]` in a browser, where the usual harness can print nothing and ends at the
//! first panic.

use proc_macro::TokenStream;

/// Exports the function as `test:` and its path, for the page to find and call.
#[proc_macro_attribute]
pub fn test(_: TokenStream, mut function: TokenStream) -> TokenStream {
    let mut words =
        function.clone().into_iter().map(|token| token.to_string()).skip_while(|word| word != "fn");
    let name = words.nth(1).expect("a test is a function");
    let export = format!(
        r#"const _: () = {{
            #[allow(unsafe_code)]
            #[unsafe(export_name = concat!("test:", module_path!(), "::{name}"))]
            extern "C" fn run() {{ {name}() }}
        }};"#
    );
    function.extend(export.parse::<TokenStream>().expect("that is Rust"));
    function
}
