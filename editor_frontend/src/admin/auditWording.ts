/** An audit record as a sentence. */
import type { Json } from "../api/json";
import type { AuditRecord } from "../api/schema";
import { answerInWords } from "../inbox/cards";
import { humanize, showList } from "../ui/format";

export const ACTIONS: Record<string, string> = {
  "checkpoint.answered": "Question answered",
  "run.started": "Run started",
  "run.ended": "Run ended",
  "run.cancelled": "Run cancelled",
  "run.retried": "Run retried",
  "run.signalled": "Signal sent",
  "run.released": "Repeat allowed",
  "flow.created": "Flow created",
  "flow.saved": "Flow saved",
  "flow.published": "Flow published",
  "flow.archived": "Flow archived",
  "flow.restored": "Flow brought back",
  "flow.exported": "Flow exported",
  "flow.test-added": "Test kept",
  "flow.test-removed": "Test removed",
  "file.uploaded": "File uploaded",
  "person.added": "Person added",
  "person.changed": "Person changed",
  login: "Signed in",
  "token.created": "Token created",
  "token.revoked": "Token revoked",
};

const words = (value: Json | undefined) =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

/** What the actor did. `flow` is the name of the flow concerned. */
export function deedInWords({ action, target, details }: AuditRecord, flowName: string): string {
  const flow = `“${flowName}”`;
  const version = words(details.version);
  const run = `a run of ${flow}`;
  switch (action) {
    case "checkpoint.answered":
      return `${answerInWords(details.value)} to “${words(details.question)}” in ${run}`;
    case "run.started":
      return `started ${run}${version && ` on version ${version}`}`;
    case "run.ended":
      return `recorded the end of ${run}: ${humanize(words(details.outcome) || words(details.status))}`;
    case "run.cancelled":
      return `cancelled ${run}`;
    case "run.retried":
      return `retried ${run}`;
    case "run.signalled":
      return `sent the signal “${words(details.name)}” to ${run}`;
    case "run.released":
      return `allowed a repeat of ${run}`;
    case "flow.created":
      return `created ${flow}`;
    case "flow.saved":
      return `saved version ${version} of ${flow}`;
    case "flow.published":
      return `published version ${version} of ${flow}`;
    case "flow.archived":
      return `archived ${flow}`;
    case "flow.restored":
      return `brought ${flow} back from the archive`;
    case "flow.exported":
      return `exported ${flow}`;
    case "flow.test-added":
      return `kept the test “${words(details.name)}” of ${flow}`;
    case "flow.test-removed":
      return `removed the test “${words(details.name)}” of ${flow}`;
    case "file.uploaded":
      return `uploaded “${target}”`;
    case "person.added":
      return `added ${target}`;
    case "person.changed":
      return `changed the ${showList(Object.keys(details).map((key) => (key === "active" ? "access" : key)))} of ${target}`;
    case "login":
      return "signed in";
    case "token.created":
      return `created the API token “${words(details.name) || target}”`;
    case "token.revoked":
      return `revoked the API token “${words(details.name) || target}”`;
    default:
      return `${action.replace(".", " ")}: ${target}`;
  }
}
