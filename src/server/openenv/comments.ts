import { readFileSync } from "node:fs";
import type { DescEnumValue, DescField, DescFile, DescMessage } from "@bufbuild/protobuf";
import { packagePath } from "../../core/package-path.js";

const COMMENTED_LINE =
  /^((?:[ ]*\/\/.*\r?\n)*)[ ]*(?:(?:message|enum) (\w+)|(?:[\w.]+ )*(\w+) = \d+)/gm;

const files = new Map<DescFile, Map<string, string>>();

/** What the contract says of a message, field or enum value. Generated descriptors omit comments. */
export function commentOn(desc: DescMessage | DescField | DescEnumValue): string {
  const [file, name] =
    desc.kind === "message"
      ? [desc.file, desc.name]
      : [desc.parent.file, `${desc.parent.name}.${desc.name}`];
  const comments = files.get(file) ?? readComments(file);
  files.set(file, comments);
  return comments.get(name) ?? "";
}

function readComments(file: DescFile): Map<string, string> {
  const comments = new Map<string, string>();
  const source = readFileSync(packagePath("proto", file.proto.name), "utf8");
  let parent = "";
  for (const [, comment = "", type, member] of source.matchAll(COMMENTED_LINE)) {
    parent = type ?? parent;
    comments.set(type ?? `${parent}.${member}`, comment.replace(/(?:^|\s+)\/\//g, "").trim());
  }
  return comments;
}
