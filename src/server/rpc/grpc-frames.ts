import { fromBinary } from "@bufbuild/protobuf";
import {
  type Result,
  type RolloutRequest,
  RolloutRequestSchema,
  RolloutResponseSchema,
} from "../../../gen/codedrill/v1/environment_pb.js";
import { Code, CodedrillError } from "../../core/errors.js";
import { MAX_MESSAGE_BYTES } from "../../core/limits.js";
import { compileDecoder } from "./wire-decoder.js";
import { compileEncoder } from "./wire-encoder.js";
import { Input, UNUSUAL } from "./wire-input.js";
import { Output } from "./wire-output.js";

/** A gRPC message begins with a flag for compression, and its length. */
const PREFIX_BYTES = 5;

const encodeFrame = compileEncoder(RolloutResponseSchema);
const decodeFrame = compileDecoder(RolloutRequestSchema);
const output = new Output();

/** Results as gRPC messages of `RolloutResponse`, each of a size that default clients accept. */
export function encodeFrames(results: readonly Result[]): Buffer[] {
  const frames: Buffer[] = [];
  const begin = () => {
    output.length = 0;
    output.reserve(PREFIX_BYTES);
    output.length = PREFIX_BYTES;
  };
  const finish = (bytes: number) => {
    const frame = output.take(bytes);
    frame.writeUInt8(0);
    frame.writeUInt32BE(bytes - PREFIX_BYTES, 1);
    frames.push(frame);
  };
  begin();
  for (const result of results) {
    const before = output.length;
    encodeFrame(output, { results: [result] });
    if (before === PREFIX_BYTES || output.length - PREFIX_BYTES <= MAX_MESSAGE_BYTES) continue;
    finish(before);
    begin();
    encodeFrame(output, { results: [result] });
  }
  finish(output.length);
  return frames;
}

/** The frames in a stream of bytes, however it is cut. */
export async function* decodeFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<RolloutRequest> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let needed = PREFIX_BYTES;
  for await (const chunk of chunks) {
    held.push(chunk);
    heldBytes += chunk.length;
    if (heldBytes < needed) continue;
    let rest = held.length === 1 ? chunk : Buffer.concat(held);
    for (needed = frameBytes(rest); rest.length >= needed; needed = frameBytes(rest)) {
      yield parse(rest.subarray(PREFIX_BYTES, needed));
      rest = rest.subarray(needed);
    }
    [held, heldBytes] = [rest.length > 0 ? [rest] : [], rest.length];
  }
  if (heldBytes > 0) throw malformed("the stream ended in the middle of a frame");
}

/** The bytes needed to go on: a prefix, or the whole frame that it announces. */
function frameBytes(start: Buffer): number {
  if (start.length < PREFIX_BYTES) return PREFIX_BYTES;
  if (start[0] !== 0) throw malformed("a frame is compressed, but no grpc-encoding was named");
  const size = start.readUInt32BE(1);
  if (size <= MAX_MESSAGE_BYTES) return PREFIX_BYTES + size;
  const message = `the frame's size in bytes is ${size}; the limit is ${MAX_MESSAGE_BYTES}`;
  throw new CodedrillError(Code.ResourceExhausted, message);
}

function parse(bytes: Buffer): RolloutRequest {
  try {
    return (
      parseUsual(bytes) ?? fromBinary(RolloutRequestSchema, bytes, { readUnknownFields: false })
    );
  } catch (cause) {
    throw malformed(`a frame is not a RolloutRequest: ${(cause as Error).message}`);
  }
}

function parseUsual(bytes: Buffer): RolloutRequest | undefined {
  try {
    return decodeFrame(new Input(bytes), bytes.length) as RolloutRequest;
  } catch (cause) {
    if (cause === UNUSUAL) return undefined;
    throw cause;
  }
}

function malformed(message: string): CodedrillError {
  return new CodedrillError(Code.InvalidArgument, message);
}
