//! The limits on connections in all, and on what one address may do.

use crate::engine::{CloseReason, Limits};
use crate::world::{Bucket, Rate, Time};
use ipnet::IpNet;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};

/// What one address may do only so often.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attempt {
    NewAccount,
    Password,
}

pub struct Admission {
    max_total: usize,
    max_per_address: usize,
    trusted_proxies: Vec<IpNet>,
    total: usize,
    /// Peers choose these keys, so the hash is a keyed one.
    by_address: HashMap<IpAddr, usize>,
    attempts: HashMap<(IpAddr, Attempt), Bucket>,
    attempt_rate: Rate,
}

impl Admission {
    pub fn new(limits: &Limits, trusted_proxies: Vec<IpNet>) -> Admission {
        Admission {
            max_total: limits.max_connections,
            max_per_address: limits.max_connections_per_address,
            trusted_proxies,
            total: 0,
            by_address: HashMap::new(),
            attempts: HashMap::new(),
            attempt_rate: limits.attempt_rate(),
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

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn release(&mut self, ip: IpAddr) {
        self.total -= 1;
        let Some(address) = self.counted_as(ip) else { return };
        if let Some(count @ 2..) = self.by_address.remove(&address) {
            self.by_address.insert(address, count - 1);
        }
    }

    /// Counts an attempt, and says whether it is within the limit.
    pub fn attempt(&mut self, ip: IpAddr, attempt: Attempt, now: Time) -> bool {
        let Some(address) = self.counted_as(ip) else { return true };
        if self.attempts.len() == self.attempts.capacity() {
            self.attempts.retain(|_, bucket| !bucket.is_full(now));
            self.attempts.reserve(self.attempts.len());
        }
        self.attempts.entry((address, attempt)).or_default().take(self.attempt_rate, now)
    }

    /// Takes back an attempt that was counted and turned out to be innocent.
    pub fn forgive(&mut self, ip: IpAddr, attempt: Attempt) {
        if let Some(bucket) =
            self.counted_as(ip).and_then(|address| self.attempts.get_mut(&(address, attempt)))
        {
            bucket.give_back(self.attempt_rate);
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
