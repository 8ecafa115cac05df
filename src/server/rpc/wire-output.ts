/** Protobuf's wire types. */
export const [VARINT, DOUBLE, DELIMITED] = [0, 1, 2];
/** Nested lengths are varints padded to this size, so nothing moves once a length is known. */
const LENGTH_BYTES = 4;
/** Frames are cut from a buffer this large, so that few are allocated. */
const SLAB_BYTES = 256 * 1024;
/** Below this length a loop copies a string faster than a call into Node. */
const SHORT_STRING = 48;

/** A buffer being filled with protobuf. What lies before `start` has been handed out. */
export class Output {
  buffer = Buffer.allocUnsafe(SLAB_BYTES);
  start = 0;
  /** Offsets count from `start`, so that they outlive a move to a larger buffer. */
  length = 0;

  /** Makes room, and returns where to write. */
  reserve(bytes: number): number {
    if (this.start + this.length + bytes > this.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.max(SLAB_BYTES, 2 * (this.length + bytes)));
      this.buffer.copy(larger, 0, this.start, this.start + this.length);
      [this.buffer, this.start] = [larger, 0];
    }
    return this.start + this.length;
  }

  varint(value: number): void {
    let at = this.reserve(5);
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.buffer[at++] = rest | 0x80;
    this.buffer[at++] = rest;
    this.length = at - this.start;
  }

  double(value: number): void {
    const at = this.reserve(8);
    this.length = this.buffer.writeDoubleLE(value, at) - this.start;
  }

  bytes(value: Uint8Array): void {
    const at = this.reserve(value.length);
    this.buffer.set(value, at);
    this.length += value.length;
  }

  string(value: string): void {
    const { length } = value;
    const at = this.reserve(LENGTH_BYTES + 3 * length);
    const { buffer } = this;
    if (length < SHORT_STRING) {
      let codes = 0;
      for (let index = 0; index < length; index++) {
        const code = value.charCodeAt(index);
        codes |= code;
        buffer[at + 1 + index] = code;
      }
      if (codes < 0x80) {
        buffer[at] = length;
        this.length += 1 + length;
        return;
      }
    }
    const opened = this.open();
    this.length += buffer.write(value, at + LENGTH_BYTES);
    this.close(opened);
  }

  /** Leaves room for the length of what is written until `close`. */
  open(): number {
    this.reserve(LENGTH_BYTES);
    this.length += LENGTH_BYTES;
    return this.length;
  }

  close(opened: number): void {
    const size = this.length - opened;
    const at = this.start + opened - LENGTH_BYTES;
    const { buffer } = this;
    buffer[at] = size | 0x80;
    buffer[at + 1] = (size >>> 7) | 0x80;
    buffer[at + 2] = (size >>> 14) | 0x80;
    buffer[at + 3] = size >>> 21;
  }

  /** Hands out the first `bytes`, which are never written again. */
  take(bytes: number): Buffer {
    this.start += bytes;
    this.length -= bytes;
    return this.buffer.subarray(this.start - bytes, this.start);
  }
}
