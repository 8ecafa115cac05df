import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  type IncomingHttpHeaders,
} from "node:http2";
import { isIP } from "node:net";
import { unescape as unescapeQuery } from "node:querystring";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
  type Call,
  CallSchema,
  EnvironmentService,
  type Result,
  RolloutRequestSchema,
  RolloutResponseSchema,
} from "../../gen/codedrill/v1/environment_pb.js";
import { Code, CodedrillError } from "../core/errors.js";
import { checkLimit, MAX_BATCH_CALLS, MAX_MESSAGE_BYTES } from "../core/limits.js";
import { type Address, formatAddress, type Target } from "./target.js";

/** As in gRPC. A server on a crowded machine can take seconds to greet. */
const CONNECT_MS = 20_000;
/** A peer that leaves one ping unanswered until the next is taken for lost. */
const PING_MS = 20_000;
/** gRPC's prefix to a message: a compression flag, then a 32-bit length. */
const PREFIX_BYTES = 5;
const CODE_OF_HTTP_STATUS: Record<number, Code> = {
  401: Code.Unauthenticated,
  403: Code.PermissionDenied,
  404: Code.Unimplemented,
};

export interface Credentials {
  /** Sent as a bearer token. */
  readonly token?: string;
  /** PEM certificates to trust for `https` targets, in place of Node's own. */
  readonly ca?: string | Buffer;
}

/** Takes a call's result, or the error that ended the stream before it came. */
export type Receiver = (outcome: Result["response"] | CodedrillError) => void;

/**
 * One `Rollout` stream on a connection of its own. It speaks gRPC over `node:http2` directly, so
 * that a call is encoded once to be both measured and sent, and the socket never holds the process.
 */
export class Stream {
  alive = true;
  /** The episodes that live here, and the calls under way that have none. */
  load = 0;
  readonly #session: ClientHttp2Session;
  readonly #request: ClientHttp2Stream;
  readonly #receivers = new Map<number, Receiver>();
  readonly #outbox: Uint8Array[] = [];
  #inbox: Buffer[] = [];
  #inboxBytes = 0;
  #neededBytes = PREFIX_BYTES;
  #nextTag = 0;
  #watchdog: NodeJS.Timeout;

  constructor(
    target: Target,
    address: Address,
    { token, ca }: Credentials,
    private readonly events: { answered(): void; lost(error: CodedrillError): void },
  ) {
    this.#session = connect(`${target.tls ? "https" : "http"}://${formatAddress(address)}`, {
      ca,
      servername: isIP(target.host) ? undefined : target.host,
      settings: { initialWindowSize: MAX_MESSAGE_BYTES },
    });
    this.#session.unref();
    this.#watchdog = setTimeout(() => this.#lose("no answer"), CONNECT_MS).unref();
    this.#session.once("remoteSettings", () => this.#connected());
    this.#session.on("error", (error) => this.#lose(error.message));
    this.#request = this.#session.request({
      ":method": "POST",
      ":authority": formatAddress(target),
      ":path": `/${EnvironmentService.typeName}/Rollout`,
      "content-type": "application/grpc",
      te: "trailers",
      ...(token ? { authorization: `Bearer ${token}` } : {}),
    });
    this.#request
      .on("response", (headers) => this.#readStatus(headers))
      // Trailers can be announced ahead of the last buffered results.
      .on("trailers", (trailers) => setImmediate(() => this.#readStatus(trailers)))
      .on("data", (chunk: Buffer) => this.#read(chunk))
      .on("drain", () => this.#flush())
      .on("error", (error) => this.#lose(((error.cause as Error | undefined) ?? error).message))
      .on("close", () => setImmediate(() => this.#lose("the connection closed")));
  }

  /** Queues a call for the frame that leaves when this turn of the event loop ends. */
  send(request: Call["request"], receiver: Receiver): void {
    const call = create(CallSchema);
    call.tag = this.#nextTag;
    call.request = request;
    const frame = create(RolloutRequestSchema);
    frame.calls.push(call);
    // Frames of one call each, joined end to end, are a frame of them all.
    const bytes = encode(() => toBinary(RolloutRequestSchema, frame));
    checkLimit("the size of the call in bytes", bytes.length, MAX_MESSAGE_BYTES);
    this.#receivers.set(call.tag, receiver);
    this.#nextTag = (call.tag + 1) >>> 0;
    if (this.#outbox.push(bytes) === 1) setImmediate(() => this.#flush());
  }

  /** Ends the stream, which frees its episodes on the server. */
  end(error: CodedrillError): void {
    if (!this.alive) return;
    this.alive = false;
    clearTimeout(this.#watchdog);
    this.#session.destroy();
    this.events.lost(error);
    for (const receiver of this.#receivers.values()) receiver(error);
    this.#receivers.clear();
    this.#outbox.length = 0;
  }

  #lose(reason: string): void {
    this.end(new CodedrillError(Code.Unavailable, reason));
  }

  #connected(): void {
    if (this.#session.destroyed) return;
    this.#session.setLocalWindowSize(MAX_MESSAGE_BYTES);
    clearTimeout(this.#watchdog);
    let answered = true;
    this.#watchdog = setInterval(() => {
      if (!answered || this.#session.destroyed) return this.#lose("no answer to a ping");
      // A session that the server has told to go away can send no more pings.
      answered = this.#session.closed;
      if (answered) return;
      this.#session.ping(() => {
        answered = true;
      });
    }, PING_MS).unref();
  }

  #flush(): void {
    while (this.#outbox.length > 0 && this.#request.writable && !this.#request.writableNeedDrain) {
      let count = 0;
      let size = 0;
      for (const { length } of this.#outbox) {
        if (count === MAX_BATCH_CALLS || size + length > MAX_MESSAGE_BYTES) break;
        count += 1;
        size += length;
      }
      const prefix = Buffer.alloc(PREFIX_BYTES);
      prefix.writeUInt32BE(size, 1);
      this.#request.write(Buffer.concat([prefix, ...this.#outbox.splice(0, count)]));
    }
  }

  #read(chunk: Buffer): void {
    this.#inbox.push(chunk);
    this.#inboxBytes += chunk.length;
    if (this.#inboxBytes < this.#neededBytes) return;
    let bytes = Buffer.concat(this.#inbox);
    while (this.alive) {
      const size = bytes.length < PREFIX_BYTES ? 0 : bytes.readUInt32BE(1);
      this.#neededBytes = PREFIX_BYTES + size;
      if (bytes.length < this.#neededBytes) break;
      this.#deliver(bytes.subarray(PREFIX_BYTES, this.#neededBytes));
      bytes = bytes.subarray(this.#neededBytes);
    }
    this.#inbox = [bytes];
    this.#inboxBytes = bytes.length;
  }

  #deliver(frame: Buffer): void {
    let results: Result[];
    try {
      results = fromBinary(RolloutResponseSchema, frame).results;
    } catch (cause) {
      this.end(CodedrillError.from(cause));
      return;
    }
    this.events.answered();
    for (const { tag, response } of results) {
      const receiver = this.#receivers.get(tag);
      this.#receivers.delete(tag);
      receiver?.(response);
    }
  }

  #readStatus(headers: IncomingHttpHeaders): void {
    const status = Number(headers[":status"] ?? 200);
    if (headers["grpc-status"] !== undefined) {
      const code = Number(headers["grpc-status"]) || Code.Unavailable;
      const message = unescapeQuery(String(headers["grpc-message"] ?? "the stream ended"));
      this.end(new CodedrillError(code, message));
    } else if (status !== 200) {
      const code = CODE_OF_HTTP_STATUS[status] ?? Code.Unavailable;
      this.end(new CodedrillError(code, `HTTP status ${status}`));
    }
  }
}

/** A value that the wire cannot carry, such as a negative seed, is the caller's mistake. */
function encode(write: () => Uint8Array): Uint8Array {
  try {
    return write();
  } catch (cause) {
    throw new CodedrillError(Code.InvalidArgument, (cause as Error).message, { cause });
  }
}
