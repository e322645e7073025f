//! Which user is at the other end of a connection. Every user of a machine can reach its loopback.
//!
//! Linux lists each socket with its owner. Where there is no such list, a token is used.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::net::TcpListener;

const ROOT: u32 = 0;

/// The list can skip a row while sockets come and go, so it is read up to this many times.
const READINGS: usize = 3;

/// The client of one connection.
#[derive(Clone)]
pub(crate) struct Caller {
    address: SocketAddr,
    is_owner: Arc<OnceLock<bool>>,
}

impl Connected<IncomingStream<'_, TcpListener>> for Caller {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // Otherwise the tail of an answer may wait 40 ms for more to follow it.
        let _ = stream.io().set_nodelay(true);
        Self { address: *stream.remote_addr(), is_owner: Arc::default() }
    }
}

impl Caller {
    /// Whether it is the user who listens at `server`, or root, who can read the files anyway.
    pub fn owns(&self, server: SocketAddr) -> bool {
        *self.is_owner.get_or_init(|| {
            let mut verdicts = tables(server).filter_map(|it| owns(&it, self.address, server));
            verdicts.next().unwrap_or(false)
        })
    }
}

/// Whether callers of `server` can be told apart.
pub(crate) fn can_tell(server: SocketAddr) -> bool {
    tables(server).any(|table| owner(&table, server, None).is_some())
}

/// Java, for one, calls IPv4 addresses from IPv6 sockets, so both lists may be needed.
fn tables(server: SocketAddr) -> impl Iterator<Item = String> {
    let read = |name| fs::read_to_string(name).unwrap_or_default();
    (0..READINGS).map(move |reading| match reading == 0 && server.is_ipv4() {
        true => read("/proc/net/tcp"),
        false => read("/proc/net/tcp") + &read("/proc/net/tcp6"),
    })
}

fn owns(table: &str, caller: SocketAddr, server: SocketAddr) -> Option<bool> {
    let user = owner(table, caller, Some(server))?;
    Some(user == ROOT || user == owner(table, server, None)?)
}

/// The user of the socket at `local` that is connected to `remote`, or else is listening.
fn owner(table: &str, local: SocketAddr, remote: Option<SocketAddr>) -> Option<u32> {
    table.lines().find_map(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let &[_, ours, theirs, _, _, _, _, user, _, inode, ..] = &fields[..] else { return None };
        let theirs = Some(address(theirs)?).filter(|address| address.port() != 0);
        // A socket that has been closed has no inode, and is listed as root's.
        (address(ours)? == local && theirs == remote && inode != "0").then(|| user.parse().ok())?
    })
}

/// An address is printed as 32-bit words in the machine's byte order, then a colon and the port.
fn address(text: &str) -> Option<SocketAddr> {
    let (words, port) = text.split_once(':')?;
    let word = |at: usize| u32::from_str_radix(words.get(8 * at..8 * at + 8)?, 16).ok();
    let bytes: Vec<u8> = (0..4).map_while(word).flat_map(u32::to_ne_bytes).collect();
    let ip: IpAddr = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(bytes) => Ipv4Addr::from(bytes).into(),
        Err(_) => Ipv6Addr::from(<[u8; 16]>::try_from(bytes).ok()?).to_canonical(),
    };
    Some(SocketAddr::new(ip, u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    const TABLE: &str = "
        sl local_address rem_address st tx_queue rx_queue tr tm->when retrnsmt uid timeout inode
        0: 0100007F:1D09 0100007F:0002 01 0:0 0:0 0 1000 0 70
        1: 0100007F:1D09 00000000:0000 0A 0:0 0:0 0 1000 0 71
        2: 0100007F:0001 0100007F:1D09 01 0:0 0:0 0 1000 0 72
        3: 0100007F:0002 0100007F:0050 01 0:0 0:0 0 1000 0 73
        4: 0100007F:0002 0100007F:1D09 01 0:0 0:0 0 1001 0 74
        5: 0100007F:0003 0100007F:1D09 01 0:0 0:0 0    0 0 75
        6: 0100007F:0004 0100007F:1D09 05 0:0 0:0 0    0 0 0
        7: 0000000000000000FFFF00000100007F:0005 0000000000000000FFFF00000100007F:1D09 01 0:0 0:0 0 1000 0 76";

    #[test]
    fn only_the_owner_and_root_pass() {
        let at = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let verdicts = [1, 2, 3, 4, 5, 6].map(|port| owns(TABLE, at(port), at(7433)));
        assert_eq!(verdicts, [Some(true), Some(false), Some(true), None, Some(true), None]);
    }
}
