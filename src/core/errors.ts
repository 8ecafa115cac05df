import { Code, ConnectError } from "@connectrpc/connect";
import { closest, distance } from "fastest-levenshtein";

export { Code };

/** The one error type. Its code is a gRPC status code, which each surface maps once. */
export class CodedrillError extends Error {
  override readonly name = "CodedrillError";

  constructor(
    readonly code: Code,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Whether the same call may succeed later. */
  get retryable(): boolean {
    return this.code === Code.Unavailable || this.code === Code.ResourceExhausted;
  }

  /** Anything unexpected is our failure, and so `Internal`. */
  static from(cause: unknown): CodedrillError {
    if (cause instanceof CodedrillError) return cause;
    // A user's environment imports another copy of this class.
    if (cause instanceof Error && cause.name === "CodedrillError") {
      return new CodedrillError((cause as CodedrillError).code, cause.message, { cause });
    }
    const { code, rawMessage } = ConnectError.from(cause, Code.Internal);
    return new CodedrillError(code, rawMessage, { cause });
  }
}

const MAX_QUOTED_LENGTH = 80;

/** A user's text as it may appear in a message: quoted, escaped and short. */
export function quote(text: string): string {
  const cut = text.length > MAX_QUOTED_LENGTH;
  return JSON.stringify(cut ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
}

/** A library's message about a user's file, which may quote its line breaks and terminal codes. */
export function oneLine(message: string): string {
  return message.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The way out of an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const typed = name.slice(0, MAX_QUOTED_LENGTH).toLowerCase();
  const nearest = closest(typed, known);
  return nearest !== undefined && distance(typed, nearest) <= nearest.length / 3
    ? `did you mean ${quote(nearest)}?`
    : `choose from ${known.join(", ")}`;
}
