// Inspect: a session's last packets, and why sessions were closed. While this tab is open, new
// sessions are recorded from their first byte.

import { get, repeat } from "./api.js";
import { find, make, offer, setText } from "./dom.js";

/** @typedef {{id: number, peer: string, protocol: string, room: number | null, latency_ms: number | null, backlog_bytes: number}} Session */
/** @typedef {{session: number | null, unix_ms: number, reason: string, message: string}} Close */
/** @typedef {{unix_ms: number, direction: string, type: string, data: unknown}} Packet */

/** @type {number | null} */
let chosen = null;
let shown = "";

/** @param {number} unixMs @returns {string} */
const clock = (unixMs) => new Date(unixMs).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 });

/** @param {number | null} id @param {string} title @param {string} detail @returns {import("./dom.js").Choice} */
const choice = (id, title, detail) => ({ title, detail, current: id !== null && id === chosen, choose: () => (chosen = id) });

/** @param {Session} session @returns {import("./dom.js").Choice} */
function sessionChoice({ id, peer, protocol, room, latency_ms, backlog_bytes }) {
  const facts = [peer, room && `room ${room}`, latency_ms !== null && `${latency_ms.toFixed(0)} ms`, backlog_bytes && `${backlog_bytes} bytes behind`];
  return choice(id, `${id} · ${protocol}`, facts.filter(Boolean).join(" · "));
}

/** @param {Packet} packet @returns {HTMLElement} */
function row({ unix_ms, direction, type, data }) {
  const cells = [clock(unix_ms), direction === "in" ? "client →" : "← server", type, JSON.stringify(data).slice(0, 2000)];
  return Object.assign(make("tr", ...cells.map((text) => make("td", text))), { className: direction });
}

/** @returns {void} */
export function setUp() {
  repeat("inspect", 500, async () => {
    /** @type {[{sessions: Session[]}, {closes: Close[]}, {packets: Packet[]} | null]} */
    const [{ sessions }, { closes }, recorded] = await Promise.all([get("sessions"), get("closes"), chosen && get(`sessions/${chosen}/packets`)]);
    offer("sessions", sessions.reverse().map(sessionChoice));
    offer("closes", closes.map((close) => choice(close.session, `${close.session ?? "refused"} · ${close.reason}`, `${clock(close.unix_ms)} ${close.message}`)));
    setText("inspected", recorded ? `Session ${chosen}, newest first` : chosen ? `Session ${chosen} was not recorded` : "Choose a session, or connect your client now");
    // Left alone while nothing is new, so that its text can be selected.
    if (shown !== (shown = JSON.stringify(recorded))) find("packets", HTMLElement).replaceChildren(...(recorded?.packets ?? []).map(row));
  });
}
