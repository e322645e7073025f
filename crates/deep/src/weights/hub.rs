//! Hugging Face's download address and cache folder, which its own tools share with us.
//!
//! The `hf-hub` crate ignores `HF_HUB_OFFLINE`, and brings a second HTTP client for this one file.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

use super::source::{FILE, REPOSITORY, REVISION, SIZE, WeightsError, is_pinned, read_verified};

/// The longest wait for a connection or more bytes, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const PATIENCE: Duration = Duration::from_secs(30);

/// The settings that the environment gives.
pub struct Hub {
    url: String,
    /// The pinned revision's folder in the cache.
    folder: PathBuf,
    token: Option<String>,
    offline: bool,
    patience: Duration,
}

impl Hub {
    pub fn new(environment: impl Fn(&str) -> Option<OsString>) -> Self {
        let variable = |name| environment(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).and_then(|value| value.into_string().ok());
        let home = std::env::home_dir().unwrap_or_else(std::env::temp_dir);
        let path = |name| {
            let path = PathBuf::from(variable(name)?);
            Some(path.strip_prefix("~").map(|rest| home.join(rest)).unwrap_or(path))
        };

        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hub_home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let cache = path("HF_HUB_CACHE").unwrap_or_else(|| hub_home.join("hub"));
        let repository = format!("models--{}", REPOSITORY.replace('/', "--"));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let offline = text("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse::<u32>().ok());
        Self {
            url: format!(
                "{}/{REPOSITORY}/resolve/{REVISION}/{FILE}",
                endpoint.trim_end_matches('/')
            ),
            folder: cache.join(repository).join("snapshots").join(REVISION),
            token: text("HF_TOKEN"),
            offline: ["1", "on", "yes", "true"].contains(&offline.as_str()),
            patience: seconds.map_or(PATIENCE, |seconds| Duration::from_secs(seconds.into())),
        }
    }

    /// The weights from the cache. If they are missing or damaged there, they are downloaded into it.
    pub fn fetch(&self, progress: &dyn Fn(u64, u64)) -> Result<Vec<u8>, WeightsError> {
        let path = self.folder.join(FILE);
        if let Ok(bytes) = read_verified(&path) {
            return Ok(bytes);
        }
        let unavailable = |cause| WeightsError::Unavailable { url: self.shown_url(), cause };
        if self.offline {
            return Err(unavailable("they are not cached, and HF_HUB_OFFLINE is set".into()));
        }
        let unwritable = |cause| WeightsError::Unwritable { path: self.folder.clone(), cause };
        fs::create_dir_all(&self.folder).map_err(unwritable)?;
        let bytes = self
            .download(progress)
            .map_err(|cause| unavailable(format!("the download failed ({cause})")))?;
        if !is_pinned(&bytes) {
            return Err(unavailable("the download has the wrong checksum".into()));
        }
        self.save(&bytes).map_err(unwritable)?;
        Ok(bytes)
    }

    fn download(&self, progress: &dyn Fn(u64, u64)) -> Result<Vec<u8>, ureq::Error> {
        #[allow(deprecated, reason = "ring builds in seconds, with no CMake; the file is public")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("shapeseek/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(self.patience))
            .timeout_per_read(Some(self.patience));
        let agent = agent.build().new_agent();
        // The file is public, so only a private mirror needs to see the token.
        let answer = match (agent.get(&self.url).call(), &self.token) {
            // ureq drops this header when it follows a redirect.
            (Err(ureq::Error::StatusCode(401 | 403 | 404)), Some(token)) => {
                agent.get(&self.url).header("Authorization", format!("Bearer {token}")).call()
            }
            (answer, _) => answer,
        };
        let mut body = answer?.into_body().into_reader().take(SIZE);
        let mut bytes = Vec::with_capacity(SIZE as usize);
        progress(0, SIZE);
        while body.by_ref().take(1 << 18).read_to_end(&mut bytes)? > 0 {
            progress(bytes.len() as u64, SIZE);
        }
        Ok(bytes)
    }

    /// Without any user and password that `HF_ENDPOINT` holds.
    fn shown_url(&self) -> String {
        match (self.url.split_once("://"), self.url.rsplit_once('@')) {
            (Some((scheme, _)), Some((_, rest))) => format!("{scheme}://{rest}"),
            _ => self.url.clone(),
        }
    }

    /// Renames a whole file into place, so that nobody reads half of one.
    fn save(&self, bytes: &[u8]) -> io::Result<()> {
        // `File::create` gives the usual permissions, which a cache shared among users needs.
        let mut file =
            tempfile::Builder::new().make_in(&self.folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(self.folder.join(FILE))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    fn hub(variables: &[(&str, &str)]) -> Hub {
        Hub::new(|name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
    }

    /// Fetches into an empty cache, from a server of our own that gives `answers` in turn and never
    /// hangs up. Gives the message, and whether each request held the token.
    fn failure(answers: &[&str]) -> (String, Vec<bool>) {
        let (cache, server) =
            (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let address = server.local_addr().unwrap();
        let hub = hub(&[
            ("HF_HOME", cache.path().to_str().unwrap()),
            ("HF_ENDPOINT", &format!("http://me:secret@{address}/")),
            ("HF_TOKEN", "our-token"),
            ("HF_HUB_DOWNLOAD_TIMEOUT", "2"),
        ]);
        let serve = |answer| {
            let mut client = server.accept().unwrap().0;
            let lines = BufReader::new(&client).lines().map(Result::unwrap);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            write!(client, "HTTP/1.1 {answer}").unwrap();
            (client, head.contains("our-token"))
        };
        let (message, served) = std::thread::scope(|scope| {
            let served = scope.spawn(|| answers.iter().map(serve).collect::<Vec<_>>());
            (hub.fetch(&|_, _| ()).unwrap_err().to_string(), served.join().unwrap())
        });
        assert_eq!(fs::read_dir(&hub.folder).unwrap().count(), 0, "something was cached");
        assert!(message.contains(&format!("http://{address}/{REPOSITORY}")), "{message}");
        assert!(message.contains("--weights") && !message.contains("secret"), "{message}");
        (message, served.into_iter().map(|(_, had_token)| had_token).collect())
    }

    #[test]
    fn the_most_specific_variable_places_the_cache() {
        let all = [("HF_HUB_CACHE", "/a"), ("HF_HOME", "/b"), ("XDG_CACHE_HOME", "/c")];
        for (first, cache) in ["/a", "/b/hub", "/c/huggingface/hub"].into_iter().enumerate() {
            let expected = format!("{cache}/models--facebook--dinov2-small/snapshots/{REVISION}");
            assert_eq!(hub(&all[first..]).folder, PathBuf::from(expected));
        }
    }

    #[test]
    fn a_wrong_or_stalled_download_names_its_cause_and_caches_nothing() {
        let (message, tokens) = failure(&["200 OK\r\nContent-Length: 7\r\n\r\nSign in"]);
        assert!(message.contains("checksum") && tokens == [false], "{message}");
        let (message, _) = failure(&["200 OK\r\nContent-Length: 999\r\n\r\ncut"]);
        assert!(message.contains("timeout"), "{message}");
    }

    #[test]
    fn the_token_is_sent_only_after_a_refusal() {
        let refusal = "403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        let (message, tokens) = failure(&[refusal; 2]);
        assert!(message.contains("403") && tokens == [false, true], "{message}");
    }
}
