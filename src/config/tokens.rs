//! The `[tokens]` table. The key itself is never in the config file, and never in a message.

use crate::data;
use crate::engine::Verifier;
use anyhow::{Context, Result, bail, ensure};
use jsonwebtoken::{Algorithm, DecodingKey};
use std::path::PathBuf;

const MAX_KEY_BYTES: usize = 64 << 10;

/// What RFC 7518 requires for HS256.
const MIN_SECRET_BYTES: usize = 32;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokenOptions {
    algorithm: Algorithm,
    pub key_file: Option<PathBuf>,
    key_env: Option<String>,
    issuer: Option<String>,
    audience: Option<String>,
}

impl TokenOptions {
    pub fn verifier(&self) -> Result<Verifier> {
        use Algorithm::*;
        let text = match (&self.key_file, &self.key_env) {
            (Some(path), None) => data::read(path, MAX_KEY_BYTES, |text| Ok(text.to_owned()))?,
            (None, Some(name)) => std::env::var(name)
                .ok()
                .with_context(|| format!("the variable {name} is not set"))?,
            _ => bail!("give one of key_file and key_env"),
        };
        let (bytes, algorithm) = (text.trim().as_bytes(), self.algorithm);
        let key = if matches!(algorithm, HS256 | HS384 | HS512) {
            // Anyone could sign with a public key that was taken for a secret.
            ensure!(
                !text.contains("-----BEGIN"),
                "the key is a PEM file, and {algorithm:?} takes a secret"
            );
            ensure!(
                bytes.len() >= MIN_SECRET_BYTES,
                "the secret is shorter than {MIN_SECRET_BYTES} bytes"
            );
            DecodingKey::from_secret(bytes)?
        } else {
            ensure!(
                self.issuer.is_some() && self.audience.is_some(),
                "a public key needs an issuer and an audience, or a token for any other service would do"
            );
            let from_pem = match algorithm {
                ES256 | ES384 => DecodingKey::from_ec_pem,
                EdDSA => DecodingKey::from_ed_pem,
                _ => DecodingKey::from_rsa_pem,
            };
            let key = from_pem(bytes).ok().filter(|_| text.contains("PUBLIC KEY"));
            key.with_context(|| {
                format!("the key is not a public key for {algorithm:?} in PEM form")
            })?
        };
        Ok(Verifier::new(key, algorithm, self.issuer.as_deref(), self.audience.as_deref()))
    }
}
