// The peer: a publish/subscribe relay on Bun, which speaks just enough `pdl` for the bots.

/** @param {number} packet @param {number} id @param {Uint8Array} [position] @returns {Buffer} */
function about(packet, id, position = new Uint8Array(12)) {
  const frame = Buffer.allocUnsafe(20);
  frame.writeUInt32LE(20 | (packet << 16), 0);
  frame.writeUInt32LE(id, 4);
  frame.set(position, 8);
  return frame;
}

let count = 0;

/** @type {import("bun").Server<number>} */
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, server) => (server.upgrade(request, { data: ++count }) ? undefined : new Response(null, { status: 400 })),
  websocket: {
    open(socket) {
      const own = Buffer.concat([Buffer.of(23, 0, 4, 0, 1, 0, 1), about(0, socket.data).subarray(4)]);
      socket.send(Buffer.concat([own, ...Array.from({ length: socket.data - 1 }, (_, other) => about(1, other + 1))]));
      server.publish("room", about(1, socket.data));
      socket.subscribe("room");
    },
    message(socket, move) {
      if (typeof move !== "string") server.publish("room", about(6, socket.data, move.subarray(4, 16)));
    },
  },
});

console.error(`listening for pdl over WebSocket on 127.0.0.1:${server.port}`);
