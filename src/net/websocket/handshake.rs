//! Who may open a WebSocket, and what it will speak.

use crate::origin::{host_of, is_loopback};
use crate::wire::{Codec, Json, hello_only};
use std::cell::Cell;
use std::rc::Rc;
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::header::{HOST, ORIGIN, SEC_WEBSOCKET_PROTOCOL};
use tungstenite::http::{HeaderValue, StatusCode};

/// What a client asked for in its handshake.
#[derive(Clone, Copy, Default)]
pub struct Route {
    /// The path `/mmo`.
    hello: bool,
    pub json: bool,
}

/// A listener's terms for WebSocket clients.
pub struct Config {
    /// The listener's own protocol and that of `/mmo`, each with its form in JSON if it has one.
    codecs: [(Box<dyn Codec>, Option<Json>); 2],
    allowed_origins: Vec<String>,
}

impl Config {
    pub fn new(codec: Box<dyn Codec>, allowed_origins: Vec<String>) -> Config {
        Config {
            codecs: [codec, hello_only()].map(|codec| (codec.fork(), Json::over(codec))),
            allowed_origins,
        }
    }

    pub fn json(&self, route: Route) -> Option<&Json> {
        self.codecs[usize::from(route.hello)].1.as_ref().filter(|_| route.json)
    }

    pub fn codec(&self, route: Route) -> Box<dyn Codec> {
        self.json(route).map_or_else(|| self.codecs[usize::from(route.hello)].0.fork(), Json::fork)
    }

    /// Any site that a player visits could otherwise connect as that player's browser.
    fn admits(&self, origin: &str, dialled: Option<&str>) -> bool {
        let is_listed = |allowed: &String| {
            allowed == "*" || allowed.trim_end_matches('/').eq_ignore_ascii_case(origin)
        };
        host_of(origin)
            .is_some_and(|host| is_loopback(&host) || Some(host) == dialled.and_then(host_of))
            || self.allowed_origins.iter().any(is_listed)
    }
}

pub struct Greeter {
    pub config: Rc<Config>,
    pub route: Rc<Cell<Route>>,
}

impl Callback for Greeter {
    fn on_request(
        self,
        request: &Request,
        mut response: Response,
    ) -> Result<Response, ErrorResponse> {
        let header =
            |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let refusal = |status, why: String| {
            let mut refusal = ErrorResponse::new(Some(why));
            *refusal.status_mut() = status;
            refusal
        };
        if let Some(origin) =
            header(ORIGIN).filter(|origin| !self.config.admits(origin, header(HOST)))
        {
            return Err(refusal(
                StatusCode::FORBIDDEN,
                format!("the origin {origin:.100} is not in allowed_origins"),
            ));
        }
        let json = header(SEC_WEBSOCKET_PROTOCOL)
            .is_some_and(|asked| asked.split(',').any(|name| name.trim() == "json"));
        let route = Route { hello: request.uri().path() == "/mmo", json };
        if json {
            self.config.json(route).ok_or(refusal(
                StatusCode::BAD_REQUEST,
                "this protocol has no JSON form; /mmo has".into(),
            ))?;
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static("json"));
        }
        self.route.set(route);
        Ok(response)
    }
}
