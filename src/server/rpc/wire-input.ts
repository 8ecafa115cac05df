/** Thrown for bytes that the compiled decoder leaves to the library. */
export const UNUSUAL = new Error("unusual protobuf");

/** Protobuf being read. */
export class Input {
  at = 0;

  constructor(private readonly buffer: Buffer) {}

  refuse(): never {
    throw UNUSUAL;
  }

  /** Of up to 32 bits. */
  varint(): number {
    let value = 0;
    for (let shift = 0; shift < 32; shift += 7) {
      const byte = this.buffer[this.at++] ?? this.refuse();
      if (shift === 28 && byte > 0x0f) break;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    return this.refuse();
  }

  /** Reads a field's length, and returns where it ends. */
  endOfField(endOfMessage: number): number {
    const length = this.varint();
    return this.at + length <= endOfMessage ? this.at + length : this.refuse();
  }

  bytes(end: number): Buffer {
    const start = this.at;
    this.at = end;
    return this.buffer.subarray(start, end);
  }

  string(end: number): string {
    const text = this.buffer.toString("utf8", this.at, end);
    this.at = end;
    // The library refuses invalid UTF-8, and has its own way with a byte order mark.
    return text.includes("\ufffd") || text.startsWith("\ufeff") ? this.refuse() : text;
  }
}
