//! Who may connect: the limits on connections in all, and from one address.

use super::{CloseReason, Limits};
use ipnet::IpNet;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};

pub struct Admission {
    max_total: usize,
    max_per_address: usize,
    trusted_proxies: Vec<IpNet>,
    total: usize,
    /// Peers choose these keys, so the hash is a keyed one.
    by_address: HashMap<IpAddr, usize>,
}

impl Admission {
    pub fn new(limits: &Limits, trusted_proxies: Vec<IpNet>) -> Admission {
        Admission {
            max_total: limits.max_connections,
            max_per_address: limits.max_connections_per_address,
            trusted_proxies,
            total: 0,
            by_address: HashMap::new(),
        }
    }

    pub fn admit(&mut self, ip: IpAddr) -> Result<(), CloseReason> {
        let address = self.counted_as(ip);
        if address.and_then(|address| self.by_address.get(&address)) >= Some(&self.max_per_address)
        {
            return Err(CloseReason::AddressFull);
        }
        if self.total >= self.max_total {
            return Err(CloseReason::ServerFull);
        }
        self.total += 1;
        if let Some(address) = address {
            *self.by_address.entry(address).or_default() += 1;
        }
        Ok(())
    }

    pub fn release(&mut self, ip: IpAddr) {
        self.total -= 1;
        let Some(address) = self.counted_as(ip) else { return };
        if let Some(count @ 2..) = self.by_address.remove(&address) {
            self.by_address.insert(address, count - 1);
        }
    }

    /// The address that limits count `ip` under, or `None` if it is exempt. One IPv6 customer has
    /// a whole /64.
    fn counted_as(&self, ip: IpAddr) -> Option<IpAddr> {
        match ip.to_canonical() {
            ip if ip.is_loopback() || self.trusted_proxies.iter().any(|net| net.contains(&ip)) => {
                None
            }
            IpAddr::V6(ip) => Some(Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into()),
            ip => Some(ip),
        }
    }
}
