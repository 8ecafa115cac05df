import { AuditCommand } from "../../gen/codedrill/v1/audit_pb.js";
import type { Action } from "../../gen/codedrill/v1/environment_pb.js";
import { Transform } from "../../gen/codedrill/v1/refactor_pb.js";
import { ReviewPhase, RiskLevel } from "../../gen/codedrill/v1/review_pb.js";

const MAX_DETAIL_LENGTH = 80;

/** `REMOVE_DEAD_CODE` is "Remove dead code". */
export function enumWords(name = "UNKNOWN"): string {
  return name.charAt(0) + name.slice(1).toLowerCase().replaceAll("_", " ");
}

/** An action in a few words, for the list of steps. */
export function summarise({ kind }: Action): [verb: string, detail?: string] {
  switch (kind.case) {
    case "review": {
      const { actionType, detectedIssues, riskLevel } = kind.value;
      if (actionType === ReviewPhase.DETECT) return ["Detect", detectedIssues.join(", ")];
      if (actionType === ReviewPhase.RISK) return ["Risk", RiskLevel[riskLevel]?.toLowerCase()];
      return [enumWords(ReviewPhase[actionType])];
    }
    case "audit": {
      const { command, path, query, line } = kind.value;
      if (command === AuditCommand.READ_FILE) return ["Read", path];
      if (command === AuditCommand.FLAG_VULNERABILITY) return ["Flag", `${path}:${line}`];
      return [enumWords(AuditCommand[command]), path || query];
    }
    case "refactor": {
      const move = kind.value.kind;
      if (move.case === "transform") return [enumWords(Transform[move.value])];
      return [move.case === "code" ? "Rewrite" : "Submit"];
    }
    case "text":
      return ["Text", kind.value.trim().slice(0, MAX_DETAIL_LENGTH)];
    default:
      return ["JSON"];
  }
}
