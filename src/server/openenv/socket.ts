import type { WebSocket } from "ws";
import type { Awaitable } from "../../core/awaitable.js";
import { MAX_MESSAGE_BYTES } from "../../core/limits.js";
import { CLOSE, type Reply } from "./messages.js";

/** Reading stops while so many requests, or one message's worth of bytes, wait their turn. */
const MAX_WAITING_FRAMES = 256;
/** Answering stops while so much is unsent. */
const MAX_UNSENT_BYTES = 1024 * 1024;
const NORMAL_CLOSURE = 1000;
const GOING_AWAY = 1001;

export interface Conversation {
  /** It never fails. */
  answer(frame: Buffer): Awaitable<Reply>;
  /** Called each time the peer is pinged. */
  keepAlive(): void;
  end(): void;
}

/** Answers a socket's frames in order, for as long as its peer is there and the server runs. */
export function converse(
  socket: WebSocket,
  conversation: Conversation,
  pingSeconds: number,
  stopping: AbortSignal,
): void {
  const waiting: Buffer[] = [];
  let waitingBytes = 0;
  let working = false;
  let heard = true;

  const send = (reply: Reply) => {
    if (reply === CLOSE) socket.close(NORMAL_CLOSURE);
    else if (reply) socket.send(JSON.stringify(reply), sent);
  };
  const sent = () => {
    if (waiting.length > 0) advance();
  };
  const advance = () => {
    while (!working && socket.readyState === socket.OPEN) {
      const frame = socket.bufferedAmount < MAX_UNSENT_BYTES && waiting.shift();
      if (!frame) break;
      waitingBytes -= frame.length;
      heard = true;
      const reply = conversation.answer(frame);
      working = reply instanceof Promise;
      if (reply instanceof Promise) reply.then(finish);
      else send(reply);
    }
    // Short of these limits the socket is still read, so pings are answered during a long grade.
    const full = waiting.length >= MAX_WAITING_FRAMES || waitingBytes >= MAX_MESSAGE_BYTES;
    if (full && socket.readyState === socket.OPEN) socket.pause();
    else if (socket.isPaused) socket.resume();
  };
  const finish = (reply: Reply) => {
    working = false;
    send(reply);
    advance();
  };

  socket.on("message", (frame: Buffer) => {
    if (socket.readyState !== socket.OPEN) return;
    waiting.push(frame);
    waitingBytes += frame.length;
    advance();
  });
  socket.on("ping", (payload) => {
    heard = true;
    if (socket.bufferedAmount < 2 * MAX_MESSAGE_BYTES) socket.pong(payload, false, sent);
  });
  socket.on("pong", () => {
    heard = true;
  });
  const heartbeat = setInterval(() => {
    // A pong cannot be heard while our own work keeps the socket unread.
    if (!heard && !(working && socket.isPaused)) return socket.terminate();
    heard = false;
    socket.ping(undefined, false, sent);
    conversation.keepAlive();
  }, pingSeconds * 1000).unref();

  const stop = () => socket.close(GOING_AWAY, "the server has stopped; replay on another");
  if (stopping.aborted) stop();
  stopping.addEventListener("abort", stop);
  // After a bad or oversized frame, the library closes the socket with the code that says why.
  socket.on("error", conversation.end);
  socket.once("close", () => {
    clearInterval(heartbeat);
    stopping.removeEventListener("abort", stop);
    conversation.end();
  });
}
