use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use shapeseek_server::{Server, Settings, Token};
use shapeseek_shapes::Family;

use crate::site::Site;

const TOKEN: &str = "a-token-for-the-tests";

fn site(settings: Settings) -> Site {
    Site::of([("nut.stl", Family::Nut.mesh(1))], settings)
}

#[test]
fn other_hosts_and_sites_are_refused() {
    let site = site(Settings::default());
    let status = |path, header| site.send("GET", path, &[header], &[]).status;
    for header in [
        ("host", "elsewhere.example"),
        ("origin", "http://elsewhere.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        assert_eq!(status("/api/status", header), 403, "{header:?}");
    }
    assert_eq!(status("/api/status", ("origin", &site.origin)), 200);
    assert_eq!(status("/api/status", ("host", "localhost")), 200);
    assert_eq!(status("/search", ("sec-fetch-site", "cross-site")), 200);
    assert!(site.get("/").header("content-security-policy").starts_with("default-src 'self'"));
}

#[cfg(target_os = "linux")]
#[test]
fn another_user_of_the_machine_is_refused() {
    let site = site(Settings::default());
    let server: std::net::SocketAddr = site.origin.trim_start_matches("http://").parse().unwrap();
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    if std::os::unix::fs::fchown(&socket, Some(4321), None).is_err() {
        return eprintln!("skipped: only root can give a socket to another user");
    }
    socket.connect(&server.into()).unwrap();
    let (mut stream, mut answer) = (TcpStream::from(socket), String::new());
    stream.write_all(b"GET /api/status HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains(" 403 ") && answer.contains("only the user"), "{answer}");
}

#[test]
fn a_token_is_needed_for_everything_and_moves_to_a_cookie() {
    let site = site(Settings { token: TOKEN.parse().ok(), ..Settings::default() });
    for path in ["/", "/main.js", "/api/status", "/?token=wrong", "/nowhere"] {
        assert_eq!(site.get(path).refusal().0, 401, "{path}");
    }
    let welcome = site.get(&format!("/?token={TOKEN}"));
    assert_eq!((welcome.status, welcome.header("location")), (303, "/"));
    let (cookie, terms) = welcome.header("set-cookie").split_once(';').unwrap();
    assert!(terms.contains("HttpOnly"));

    let status = |headers: &[(&str, &str)]| site.send("GET", "/api/status", headers, &[]).status;
    assert_eq!(status(&[("cookie", cookie), ("host", "nas.example")]), 200);
    assert_eq!(status(&[("cookie", cookie), ("origin", "http://elsewhere.example")]), 403);
    assert_eq!(status(&[("authorization", &format!("Bearer {TOKEN}"))]), 200);
    assert_eq!(status(&[("authorization", "Bearer ")]), 401);
}

#[test]
fn off_loopback_there_is_always_a_good_token() {
    let library = site(Settings::default()).library;
    let url = |address| {
        let listener = TcpListener::bind(address).unwrap();
        Server::new(library.clone(), listener, Settings::default()).unwrap().url()
    };
    let token = |url: String| url.split_once("?token=").map(|(_, token)| token.to_owned());
    assert_eq!(token(url("127.0.0.1:0")), None);
    assert_ne!(token(url("0.0.0.0:0")).unwrap(), token(url("0.0.0.0:0")).unwrap());
    for weak in ["", "short", "long enough; but not plain"] {
        assert!(weak.parse::<Token>().is_err());
    }
}

#[test]
fn files_are_served_by_id_and_their_names_stay_text() {
    let site = Site::of([("a\";\r\nX: <b>é.stl", Family::Nut.mesh(1))], Settings::default());
    let file = site.get(&format!("/api/models/{}/file", site.id("stl")));
    assert_eq!(file.body, std::fs::read(site.path("a\";\r\nX: <b>é.stl")).unwrap());
    assert_eq!(
        file.header("content-disposition"),
        "attachment; filename*=UTF-8''a%22%3B%5Cx0D%5Cx0AX%3A%20%3Cb%3E%C3%A9.stl"
    );
    assert_eq!(file.header("content-type"), "application/octet-stream");

    std::fs::write(site.path("../private.txt"), "private").unwrap();
    for path in ["/api/models/..%2Fprivate.txt/file", "/api/models/7/file", "/..%2Fprivate.txt"] {
        assert_eq!(site.get(path).refusal().0, 404, "{path}");
    }
}

#[test]
fn uploads_that_are_too_large_or_no_model_are_refused() {
    let site = site(Settings { max_upload_bytes: 1000, ..Settings::default() });
    assert_eq!(site.upload("large.stl", &vec![0; 8_000_000]).refusal().0, 413);
    let unmeasured = [("transfer-encoding", "chunked")];
    assert_eq!(site.send("POST", "/api/uploads", &unmeasured, &[0; 2000]).refusal().0, 413);

    for (name, bytes) in
        [("a.stl", &b""[..]), ("a.txt", b"words"), ("a.png", b"\x89PNG\r\n\x1a\n..")]
    {
        let (status, cause) = site.upload(name, bytes).refusal();
        assert!(status == 422 && cause.starts_with(name), "{status} {cause}");
    }
}

#[test]
fn too_many_uploads_at_once_are_refused_while_the_rest_goes_on() {
    let site = site(Settings::default());
    let begin_upload = |_| {
        let mut stream = TcpStream::connect(site.origin.trim_start_matches("http://")).unwrap();
        let head = "POST /api/uploads HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n";
        stream.write_all(head.as_bytes()).unwrap();
        stream
    };
    // Two run and 32 wait. Which one is the extra depends on the order in which they are read.
    let mut streams: Vec<_> = (0..35).map(begin_upload).collect();
    assert_eq!(site.json("/api/status")["models"], 1);
    let refused = site.upload("a.stl", b"");
    assert_eq!((refused.status, refused.header("retry-after")), (429, "1"));

    streams.iter_mut().for_each(|stream| stream.write_all(b"not model").unwrap());
    let status_line = |stream: &mut TcpStream| {
        let mut line = [0; 12];
        stream.read_exact(&mut line).map(|()| line).unwrap()
    };
    let lines: Vec<_> = streams.iter_mut().map(status_line).collect();
    assert_eq!(lines.iter().filter(|line| *line == b"HTTP/1.1 422").count(), 34);
}
