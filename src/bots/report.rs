//! What a run of the bots measured.

use super::Options;
use super::ledger::Ledger;
use super::swarm::Swarm;
use std::fmt;

#[derive(serde::Serialize)]
pub struct Report {
    protocol: String,
    clients: u32,
    hz: u32,
    secs: u32,
    moves_sent: u64,
    delivered: u64,
    delivered_per_sec: u64,
    /// `None` where nothing was sent, and the percentiles where nothing was delivered.
    delivered_share: Option<f64>,
    accepted_share: Option<f64>,
    p50_ms: Option<f64>,
    p90_ms: Option<f64>,
    p99_ms: Option<f64>,
    max_ms: Option<f64>,
    closed: usize,
    hostile_connections: u64,
}

impl Report {
    pub fn new(options: &Options, swarm: &Swarm, hostile_connections: u64) -> Report {
        let Ledger { ref delays, expected, sent, accepted, .. } = swarm.ledger;
        let ms = |quantile| {
            (!delays.is_empty()).then(|| delays.value_at_quantile(quantile) as f64 / 1e3)
        };
        Report {
            protocol: options.protocol.to_string(),
            clients: options.clients,
            hz: options.hz,
            secs: options.secs,
            moves_sent: sent,
            delivered: delays.len(),
            delivered_per_sec: delays.len() / u64::from(options.secs),
            delivered_share: (expected > 0).then(|| delays.len() as f64 / expected as f64),
            accepted_share: (sent > 0).then(|| accepted as f64 / sent as f64),
            p50_ms: ms(0.5),
            p90_ms: ms(0.9),
            p99_ms: ms(0.99),
            max_ms: ms(1.0),
            closed: swarm.closed,
            hostile_connections,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Report { clients, protocol, moves_sent, secs, delivered_per_sec, .. } = self;
        write!(f, "{clients} {protocol} bots sent {moves_sent} moves in {secs} s")?;
        if let (Some(accepted), Some(delivered)) = (self.accepted_share, self.delivered_share) {
            // Rounded down, so that 100% means every one.
            let [accepted, delivered] =
                [accepted, delivered].map(|share| (share * 1e4).floor() / 1e2);
            write!(f, "\naccepted   {accepted:.2}%")?;
            write!(
                f,
                "\ndelivered  {delivered_per_sec} a second, {delivered:.2}% of those expected"
            )?;
        }
        if let [Some(p50), Some(p90), Some(p99), Some(max)] =
            [self.p50_ms, self.p90_ms, self.p99_ms, self.max_ms]
        {
            write!(
                f,
                "\ndelay      p50 {p50:.2} ms, p90 {p90:.2} ms, p99 {p99:.2} ms, max {max:.2} ms"
            )?;
        }
        if self.hostile_connections > 0 {
            write!(f, "\nhostile    {} connections", self.hostile_connections)?;
        }
        Ok(())
    }
}
