//! Listening.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use shapeseek::Library;

use crate::app::App;
use crate::caller::{self, Caller};
use crate::guard::{self, Guard};
use crate::{Token, api, assets};

/// How to serve a library.
#[derive(Clone)]
pub struct Settings {
    /// What clients must show. Without one, only this user on this machine is served. One is made
    /// up where that cannot be: off loopback, or if the system does not tell who is calling.
    pub token: Option<Token>,
    /// Whether to keep the index up to date with the folder.
    pub refresh: bool,
    /// The most bytes in one upload.
    pub max_upload_bytes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { token: None, refresh: true, max_upload_bytes: 512_000_000 }
    }
}

/// A server that has its address, and is ready to run.
pub struct Server {
    library: Library,
    listener: TcpListener,
    address: SocketAddr,
    settings: Settings,
}

impl Server {
    /// Prepares to serve `library` to those who connect to `listener`.
    pub fn new(
        library: Library,
        listener: TcpListener,
        mut settings: Settings,
    ) -> io::Result<Self> {
        let address = listener.local_addr()?;
        if settings.token.is_none() && !(address.ip().is_loopback() && caller::can_tell(address)) {
            settings.token = Some(Token::random()?);
        }
        Ok(Self { library, listener, address, settings })
    }

    /// What to open in a browser on this machine. It holds the token, if there is one.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let token = self.settings.token.as_ref().map(|token| format!("?token={token}"));
        format!("http://{address}/{}", token.unwrap_or_default())
    }

    /// Serves for as long as the program runs.
    pub fn run(self) -> io::Result<()> {
        let app = App::start(self.library, &self.settings);
        let guard = Arc::new(Guard::new(self.settings.token, self.address.port()));
        let router = api::router(app)
            .merge(assets::router())
            .layer(axum::middleware::from_fn_with_state(guard, guard::layer));

        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, router.into_make_service_with_connect_info::<Caller>()).await
        })
    }
}
