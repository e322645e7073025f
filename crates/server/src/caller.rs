//! Which user is at the other end of a connection. Every user of a machine can reach its loopback.
//!
//! Linux tells who owns a socket: see sock_diag(7). Reading `/proc/net/tcp` instead would cost each
//! connection as much as a search.

use std::io::Read;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use socket2::{Socket, Type};
use tokio::net::TcpListener;

const ROOT: u32 = 0;
const SOCK_DIAG_BY_FAMILY: u16 = 20;

/// The client of one connection.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    /// Whether it is the user who runs the server, or root, who can read the files anyway.
    pub is_owner: bool,
}

impl Connected<IncomingStream<'_, TcpListener>> for Caller {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // Otherwise the tail of an answer may wait 40 ms for more to follow it.
        let _ = stream.io().set_nodelay(true);
        let is_owner = stream.io().local_addr().is_ok_and(|server| {
            let user = owner(*stream.remote_addr(), Some(server));
            user.is_some() && (user == Some(ROOT) || user == owner(server, None))
        });
        Self { is_owner }
    }
}

/// Whether the system tells who calls `server`.
pub(crate) fn can_tell(server: SocketAddr) -> bool {
    owner(server, None).is_some()
}

/// The user of the TCP socket at `local` that is connected to `remote`, or else is listening.
fn owner(local: SocketAddr, remote: Option<SocketAddr>) -> Option<u32> {
    const AF_NETLINK: i32 = 16;
    const NETLINK_SOCK_DIAG: i32 = 4;
    if !cfg!(target_os = "linux") {
        return None;
    }
    let remote = remote.unwrap_or((Ipv6Addr::UNSPECIFIED, 0).into());
    let kernel =
        Socket::new(AF_NETLINK.into(), Type::DGRAM, Some(NETLINK_SOCK_DIAG.into())).ok()?;
    kernel.send(&question(local, remote)).ok()?;
    let mut answer = [0; 512];
    let length = (&kernel).read(&mut answer).ok()?;

    // The `nlmsghdr`, and an `inet_diag_msg` that ends in the user and the inode.
    let answer = answer[..length].first_chunk::<88>()?;
    let [.., user, inode] = answer.as_chunks::<4>().0 else { return None };
    // Lacking a connection, the kernel offers a listener. A closed socket is listed as root's.
    let is_found = answer[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes()
        && answer[22..24] == remote.port().to_be_bytes()
        && *inode != [0; 4];
    is_found.then(|| u32::from_ne_bytes(*user))
}

/// An `nlmsghdr` and an `inet_diag_req_v2` that ask about one socket.
fn question(local: SocketAddr, remote: SocketAddr) -> Vec<u8> {
    const NLM_F_REQUEST: u16 = 1;
    const AF_INET: u8 = 2;
    const AF_INET6: u8 = 10;
    const IPPROTO_TCP: u8 = 6;
    let octets = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(ip) => ip.octets(),
    };
    let (no_sequence, any_state, any_interface, no_cookie) = ([0; 8], [0xff; 4], [0; 4], [0xff; 8]);
    let fields: [&[u8]; _] = [
        &72u32.to_ne_bytes(),
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &NLM_F_REQUEST.to_ne_bytes(),
        &no_sequence,
        &[if local.is_ipv4() { AF_INET } else { AF_INET6 }, IPPROTO_TCP, 0, 0],
        &any_state,
        &local.port().to_be_bytes(),
        &remote.port().to_be_bytes(),
        &octets(local),
        &octets(remote),
        &any_interface,
        &no_cookie,
    ];
    fields.concat()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};
    use std::os::unix::fs::{MetadataExt, fchown};

    use super::*;

    #[test]
    fn a_socket_has_its_owner_until_it_is_closed() {
        let we = tempfile::tempfile().unwrap().metadata().unwrap().uid();
        for listener in ["127.0.0.1:0", "[::1]:0"].into_iter().flat_map(TcpListener::bind) {
            let server = listener.local_addr().unwrap();
            let client = TcpStream::connect(server).unwrap();
            let caller = client.local_addr().unwrap();
            assert_eq!([owner(server, None), owner(caller, Some(server))], [Some(we); 2]);
            assert_eq!(owner(server, Some((server.ip(), 1).into())), None);
            // Only root can give a socket away.
            if fchown(&client, Some(4321), None).is_ok() {
                assert_eq!(owner(caller, Some(server)), Some(4321));
            }
            drop(client);
            assert_eq!(owner(caller, Some(server)), None);
        }
    }
}
