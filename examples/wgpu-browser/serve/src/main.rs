//! Builds the example for wasm32 and serves it on localhost. The argument is the port: 8000 if
//! there is none, and any free one for 0.
//!
//! wasm-bindgen runs as a library, so that Cargo.lock keeps it at the version of the crate.

use std::error::Error;
use std::fs::File;
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::Command;

use tiny_http::{Header, Request, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let port = std::env::args().nth(1).map_or(Ok(8000), |port| port.parse())?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    build(&example)?;

    let server = Server::http((Ipv4Addr::LOCALHOST, port))?;
    println!("Serving http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        if let Err(error) = respond(request, &example) {
            eprintln!("A request failed: {error}");
        }
    }
    Ok(())
}

fn build(example: &Path) -> Result<()> {
    let status = Command::new(env!("CARGO"))
        .args(["build", "--target", TARGET, "--target-dir", "target"])
        .current_dir(example)
        .status()?;
    if !status.success() {
        return Err("the example did not build".into());
    }
    let module = example.join(format!("target/{TARGET}/debug/wgpu_browser.wasm"));
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false);
    Ok(bindgen.generate(example.join("target/web"))?)
}

fn respond(request: Request, example: &Path) -> std::io::Result<()> {
    let (file, media_type) = match request.url().split('?').next() {
        Some("/") => ("index.html", "text/html"),
        Some("/wgpu_browser.js") => ("target/web/wgpu_browser.js", "text/javascript"),
        Some("/wgpu_browser_bg.wasm") => ("target/web/wgpu_browser_bg.wasm", "application/wasm"),
        _ => return request.respond(Response::empty(404)),
    };
    let header = Header::from_bytes("Content-Type", media_type).expect("the header is ASCII");
    request.respond(Response::from_file(File::open(example.join(file))?).with_header(header))
}
