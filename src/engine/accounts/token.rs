//! Checking the JWT of a hello.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;

/// How far the issuer's clock may be ahead of ours, in seconds.
const CLOCK_SKEW: f64 = 60.0;

const MALFORMED: &str = "the token is missing, malformed, or lacks sub or exp";

pub struct Verifier {
    key: DecodingKey,
    validation: Validation,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    exp: f64,
    nbf: Option<f64>,
}

impl Verifier {
    /// Takes tokens of this algorithm alone, whatever their header says.
    pub fn new(
        key: DecodingKey,
        algorithm: Algorithm,
        issuer: Option<&str>,
        audience: Option<&str>,
    ) -> Verifier {
        let mut validation = Validation::new(algorithm);
        // The library would read the machine's clock, and the engine is handed its time.
        (validation.validate_exp, validation.validate_nbf) = (false, false);
        validation.validate_aud = audience.is_some();
        let required: Vec<_> =
            [issuer.map(|_| "iss"), audience.map(|_| "aud")].into_iter().flatten().collect();
        validation.set_required_spec_claims(&required);
        issuer.inspect(|issuer| validation.set_issuer(&[issuer]));
        audience.inspect(|audience| validation.set_audience(&[audience]));
        Verifier { key, validation }
    }

    /// A valid token's subject and all its claims, or why it is not valid. The reason never quotes the token.
    pub fn verify(&self, token: &str, unix_ms: i64) -> Result<(String, Value), &'static str> {
        let decoded = jsonwebtoken::decode::<Value>(token, &self.key, &self.validation);
        let claims = decoded.map(|token| token.claims).map_err(|error| match error.kind() {
            ErrorKind::InvalidSignature => "the token's signature is wrong",
            ErrorKind::InvalidAlgorithm => "the token's algorithm is not the server's",
            ErrorKind::InvalidIssuer
            | ErrorKind::InvalidAudience
            | ErrorKind::MissingRequiredClaim(_) => {
                "the token's issuer or audience is not the server's"
            }
            _ => MALFORMED,
        })?;
        let Claims { sub, exp, nbf } = Claims::deserialize(&claims).map_err(|_| MALFORMED)?;
        let now = unix_ms as f64 / 1e3;
        match () {
            () if exp <= now => Err("the token has expired"),
            () if nbf.is_some_and(|nbf| nbf > now + CLOCK_SKEW) => {
                Err("the token is not valid yet")
            }
            () => Ok((sub, claims)),
        }
    }
}
