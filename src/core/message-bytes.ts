/** More than a field's tag, length and number take on the wire. */
const FIELD_BYTES = 12;

/** At least a message's encoded size, at a fraction of the cost of encoding it. */
export function messageBytes(value: unknown): number {
  if (typeof value === "string") return FIELD_BYTES + Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return FIELD_BYTES;
  let bytes = FIELD_BYTES;
  if (Array.isArray(value)) {
    for (const item of value) bytes += messageBytes(item);
  } else {
    for (const key in value) {
      if (key !== "$typeName") bytes += messageBytes(value[key as keyof typeof value]);
    }
  }
  return bytes;
}
