//! Who may talk to the server.
//!
//! Any page that the user visits can send requests to loopback, and can point a name of its own at
//! it. So a request must come from this app's own pages or from no page at all, and must either
//! carry the token, or name loopback as its host and come from the user who runs the server.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use crate::Token;
use crate::caller::Caller;
use crate::refusal::{Refusal, Result};

const SAFETY_HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// Thirty days.
const COOKIE_SECONDS: u32 = 30 * 24 * 3600;

pub(crate) struct Guard {
    token: Option<Token>,
    /// Browsers send a cookie to every port of a host, so its name tells servers apart.
    cookie_name: String,
}

#[derive(Deserialize)]
struct Invitation {
    token: String,
}

pub(crate) async fn layer(
    State(guard): State<Arc<Guard>>,
    ConnectInfo(caller): ConnectInfo<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.intercept(&request, caller) {
        Ok(None) => next.run(request).await,
        Ok(Some(welcome)) => welcome,
        Err(refusal) => refusal.into_response(),
    };
    let headers = response.headers_mut();
    for (name, value) in SAFETY_HEADERS {
        headers.insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

impl Guard {
    pub fn new(token: Option<Token>, port: u16) -> Self {
        Self { token, cookie_name: format!("shapeseek-{port}") }
    }

    /// Refuses a request, answers it, or lets it through.
    fn intercept(&self, request: &Request, caller: Caller) -> Result<Option<Response>> {
        let forbidden = |cause| Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        if comes_from_another_site(request) {
            return forbidden("requests from other sites are not allowed");
        }
        let Some(token) = &self.token else {
            if !names_loopback(text(request.headers(), "host")) {
                return forbidden("without a token, the host must be localhost or 127.0.0.1");
            }
            return match caller.is_owner {
                true => Ok(None),
                false => forbidden("only the user who started the server is served; see --token"),
            };
        };
        let invitation = Query::<Invitation>::try_from_uri(request.uri());
        if request.uri().path() == "/" && invitation.is_ok_and(|it| token.is(&it.token)) {
            // The token moves to a cookie, so that it stays out of bookmarks and shared links.
            let (name, terms) = (&self.cookie_name, "Path=/; HttpOnly; SameSite=Lax");
            let cookie = format!("{name}={token}; Max-Age={COOKIE_SECONDS}; {terms}");
            return Ok(Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()));
        }
        if self.offered_tokens(request.headers()).any(|offered| token.is(offered)) {
            return Ok(None);
        }
        let cause = "a token is needed: open the address that `shapeseek serve` printed";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
    }

    fn offered_tokens<'a>(&'a self, headers: &'a HeaderMap) -> impl Iterator<Item = &'a str> {
        let cookies = text(headers, "cookie").split(';').filter_map(|it| it.trim().split_once('='));
        let ours = cookies.filter(|&(name, _)| name == self.cookie_name).map(|(_, value)| value);
        ours.chain(text(headers, "authorization").strip_prefix("Bearer "))
    }
}

/// A header's value, or nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn comes_from_another_site(request: &Request) -> bool {
    let headers = request.headers();
    let origin_host = text(headers, "origin").split_once("://").map(|(_, host)| host);
    let foreign_origin = headers.contains_key(header::ORIGIN)
        && !origin_host.is_some_and(|host| host.eq_ignore_ascii_case(text(headers, "host")));
    // Pictures and links carry no origin. A link to a page is welcome, but none into the API.
    let foreign_fetch = matches!(text(headers, "sec-fetch-site"), "cross-site" | "same-site");
    foreign_origin || (foreign_fetch && request.uri().path().starts_with("/api/"))
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_itself_counts_as_loopback() {
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:7878", "[::1]:7878"] {
            assert!(names_loopback(host), "{host}");
        }
        for host in ["", "localhost.example", "127.0.0.1.example:80", "0.0.0.0", "example"] {
            assert!(!names_loopback(host), "{host}");
        }
    }
}
