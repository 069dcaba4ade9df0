// A Colyseus room of six that answers each action with one broadcast, and stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

// Croupier's mean message for an action is of this order.
const PADDING = "x".repeat(120);

class Table extends Room {
  maxClients = 6;

  onCreate() {
    // There is no state to patch, so the room is spared that timer.
    this.patchRate = null;
    this.onMessage("act", (_client, { turn }) => {
      this.broadcast("events", { turn, events: PADDING });
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("table", Table);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("listening");
