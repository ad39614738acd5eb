// The nodes of the cluster, if this server is one.

import { get, repeat } from "./api.js";
import { find, offer, setText } from "./dom.js";

/** @typedef {{number: number, tcp: string, sessions: number, rooms: number, full: boolean, draining: boolean}} Node */

/** @returns {void} */
export function setUp() {
  repeat("watch", 1000, async () => {
    /** @type {{own: number | null, reachable: boolean, nodes: Node[]}} */
    const { own, reachable, nodes } = await get("nodes");
    find("cluster", HTMLElement).hidden = own === null;
    setText("nodes-title", reachable ? "Nodes" : "Nodes, when Redis last answered");
    offer("nodes", nodes.map(({ number, tcp, sessions, rooms, full, draining }) => ({
      title: tcp,
      detail: `${sessions} sessions · ${rooms} rooms${draining ? " · draining" : full ? " · full" : ""}`,
      current: number === own,
      choose: () => {},
    })));
  });
}
