// The WebGL plug-in against the real server, with stand-ins for Emscripten. `package.rs` starts the server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate as nextFrame } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import WebSocket, { WebSocketServer } from "ws";

const SOURCE = readFileSync(new URL("../../clients/unity/Runtime/Plugins/MadangSocket.jslib", import.meta.url), "utf8");
const HELLO = Buffer.from("060064000801", "hex"), TOO_SMALL = Buffer.alloc(4);

function load() {
  const heap = new Uint8Array(1024), library = {};
  const page = {
    HEAPU8: heap, WebSocket, setTimeout() {}, UTF8ToString: String, console: { error() {} }, LibraryManager: { library },
    mergeInto: Object.assign,
    autoAddDeps: (object, name) => (page[name.slice(1)] = object[name]),
  };
  runInNewContext(SOURCE, page);
  return { heap, library };
}

test("bytes go out once it is open, and come in pieces until it ends", { timeout: 20_000 }, async ({ signal }) => {
  const { heap, library } = load(), received = [];
  const handle = library.MadangSocketOpen(process.env.URL);
  for (const frame of [HELLO, TOO_SMALL]) {
    heap.set(frame, 100);
    library.MadangSocketSend(handle, 100, frame.length);
  }
  for (let count; (count = library.MadangSocketReceive(handle, 200, 8, 5)) >= 0; await nextFrame(null, { signal })) {
    received.push(...heap.subarray(208, 208 + count));
  }
  library.MadangSocketClose(handle);
  assert.equal(Buffer.from(received.slice(0, 6)).toString("hex"), "060065000801", "S_Hello");
  assert.match(Buffer.from(received).toString(), /bad framing/, "S_Close");
});

test("what was sent while connecting precedes the close", { timeout: 20_000 }, async (t) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }), { heap, library } = load();
  t.after(() => server.close());
  await once(server, "listening");
  const handle = library.MadangSocketOpen(`ws://127.0.0.1:${server.address().port}`), received = [];
  heap.set(HELLO);
  library.MadangSocketSend(handle, 0, HELLO.length);
  library.MadangSocketClose(handle);
  const [peer] = await once(server, "connection");
  await once(peer.on("message", (bytes) => received.push(bytes)), "close");
  assert.deepEqual(received, [HELLO]);
});

test("a URL that the browser refuses is a socket that has ended", () => {
  const { library } = load(), handle = library.MadangSocketOpen("no url");
  library.MadangSocketSend(handle, 0, 1);
  assert.equal(library.MadangSocketReceive(handle, 0, 0, 1), -1);
  library.MadangSocketClose(handle);
});
