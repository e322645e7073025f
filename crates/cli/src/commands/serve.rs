//! `shapeseek serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use shapeseek::{Library, Refresh};
use shapeseek_server::{Server, Settings, Token};

use super::Outcome;
use crate::Context;
use crate::library::{IfBusy, LibraryOptions};

const USUAL_PORT: u16 = 7433;
const MEGABYTE: usize = 1_000_000;

const EXAMPLES: &str = "\
Examples:
  shapeseek serve my-models/
  shapeseek serve my-models/ --port 8080 --no-open
  shapeseek serve /srv/models --host 0.0.0.0    Other machines may connect, with the token printed";

/// Browse and search a library in a web browser
///
/// It prints the address, and serves until it is stopped. The library is indexed meanwhile.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A folder of models, or an archive
    #[arg(value_hint = clap::ValueHint::DirPath)]
    library: PathBuf,
    /// The port to listen on; 0 takes any that is free [default: 7433, if that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. On any but loopback, clients need a token
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The token that clients need [default: none on loopback, else a random one]
    #[arg(long, env = "SHAPESEEK_TOKEN", hide_env_values = true)]
    token: Option<Token>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// The largest query that may be uploaded, in megabytes
    #[arg(long, value_name = "MB", default_value_t = Settings::default().max_upload_bytes / MEGABYTE)]
    max_upload: usize,
    #[command(flatten)]
    options: LibraryOptions,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let Arguments { library, port, host, token, no_open, max_upload, options } = arguments;
    let library = Library::open(&library, &options.options())?;
    if options.no_refresh {
        // This only makes sure that there is an index to serve.
        options.refresh(&library, Refresh::default(), IfBusy::Wait, context)?;
    }
    let max_upload_bytes = max_upload.saturating_mul(MEGABYTE);
    let settings = Settings { token, refresh: !options.no_refresh, max_upload_bytes };
    let server = Server::new(library.clone(), listen(host, port)?, settings)?;

    let url = server.url();
    context.note(format_args!("Serving {}. Stop with Ctrl-C.", library.folder().display()));
    if !host.is_loopback() {
        context.warn("whoever has the token can read these models, and traffic is not encrypted");
    }
    writeln!(io::stdout(), "{url}")?;
    if !no_open && let Err(error) = open::that_detached(&url) {
        context.note(format_args!("Open that address in a browser: none would start ({error})."));
    }
    server.run()?;
    Ok(Outcome::Done)
}

fn listen(host: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let first_choice = port.unwrap_or(USUAL_PORT);
    let listener = match TcpListener::bind((host, first_choice)) {
        Err(_) if port.is_none() => TcpListener::bind((host, 0)),
        listener => listener,
    };
    listener.with_context(|| format!("cannot listen on {host}, port {first_choice}"))
}
