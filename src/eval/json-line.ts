/** JSON that no reader takes for two lines, and that cannot drive a terminal. */
export function jsonLine(value: string | object): string {
  return JSON.stringify(value).replace(
    /[\p{Cc}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
