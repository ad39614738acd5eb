//! The hosts that browsers name in `Host` and `Origin`.

use std::net::IpAddr;
use tungstenite::http::Uri;

/// The host of an origin or of a `HOST:PORT`, in lower case.
pub fn host_of(text: &str) -> Option<String> {
    text.parse::<Uri>().ok()?.host().map(str::to_lowercase)
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
