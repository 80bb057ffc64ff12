/** An audit record as a sentence. */
import type { Json } from "../api/json";
import type { AuditRecord } from "../api/schema";
import { answerInWords } from "../inbox/cards";
import { humanize, plural, showCost, showList } from "../ui/format";
import { SETTINGS } from "./settingsWording";

/** What can be done to an agent or a team. */
const KEEPING: Record<string, string> = {
  created: "created",
  saved: "saved",
  published: "published",
  archived: "archived",
  restored: "brought back",
};

export const ACTIONS: Record<string, string> = {
  "checkpoint.answered": "Question answered",
  "checkpoint.commented": "Question commented on",
  "checkpoint.reassigned": "Question reassigned",
  "run.started": "Run started",
  "run.ended": "Run ended",
  "run.cancelled": "Run cancelled",
  "run.retried": "Run retried",
  "run.signalled": "Signal sent",
  "run.released": "Repeat allowed",
  "run.erased": "Run's data erased",
  "flow.created": "Flow created",
  "flow.saved": "Flow saved",
  "flow.published": "Flow published",
  "flow.archived": "Flow archived",
  "flow.restored": "Flow brought back",
  "flow.exported": "Flow exported",
  "flow.test-added": "Test kept",
  "flow.test-removed": "Test removed",
  "flow.drafted": "Flow drafted by a model",
  "run.steered": "Agent steered or stopped",
  ...Object.fromEntries(
    ["agent", "team"].flatMap((kind) =>
      Object.entries(KEEPING).map(([deed, done]): [string, string] => [`${kind}.${deed}`, `${humanize(kind)} ${done}`]),
    ),
  ),
  "batch.started": "Batch started",
  "batch.stopped": "Batch stopped",
  "file.uploaded": "File uploaded",
  "file.erased": "File erased",
  "audit.exported": "Audit log exported",
  "audit.verified": "History verified",
  "retention.changed": "Retention changed",
  "person.away": "Stand-in set",
  "person.back": "Stand-in ended",
  "person.added": "Person added",
  "person.changed": "Person changed",
  login: "Signed in",
  "token.created": "Token created",
  "token.revoked": "Token revoked",
  ...Object.fromEntries(Object.entries(SETTINGS).map(([action, [label]]) => [action, label])),
};

const words = (value: Json | undefined) =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

/** What the actor did. `flow` is the name of the flow concerned. */
export function deedInWords({ action, target, details, erased }: AuditRecord, flowName: string): string {
  const flow = `“${flowName}”`;
  const version = words(details.version);
  const run = `a run of ${flow}`;
  const question = `${erased ? "a question" : `“${words(details.question)}”`} in ${run}`;
  const [, kind, deed = ""] = /^(agent|team)\.(.+)$/.exec(action) ?? [];
  if (kind && KEEPING[deed])
    return `${KEEPING[deed]} ${version && `version ${version} of `}the ${kind} “${words(details.name) || target}”`;
  switch (action) {
    case "checkpoint.answered": {
      const standingIn = details.onBehalfOf ? `, standing in for ${words(details.onBehalfOf)}` : "";
      return erased ? `answered ${question}` : `${answerInWords(details.value)} to ${question}${standingIn}`;
    }
    case "checkpoint.commented":
      return `commented on ${question}`;
    case "checkpoint.reassigned":
      return `reassigned ${question}`;
    case "run.started":
      return `started ${run}${version && ` on version ${version}`}`;
    case "run.ended":
      return `recorded the end of ${run}${erased ? "" : `: ${humanize(words(details.outcome) || words(details.status))}`}`;
    case "run.cancelled":
      return `${details.withdrawn ? "withdrew" : "cancelled"} ${run}`;
    case "run.retried":
      return `retried ${run}`;
    case "run.signalled":
      return `sent ${erased ? "a signal" : `the signal “${words(details.name)}”`} to ${run}`;
    case "run.released":
      return `allowed a repeat of ${run}`;
    case "run.erased":
      return `erased the data of ${run}: ${words(details.reason)}`;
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
      return details.keptFrom ? `kept a run as a test of ${flow}` : `kept the test “${words(details.name)}” of ${flow}`;
    case "flow.test-removed":
      return details.keptFrom
        ? `removed a test of ${flow} that was kept from a run`
        : `removed the test “${words(details.name)}” of ${flow}`;
    case "flow.drafted": {
      const cost = details.priceKnown ? `a cost of ${showCost(Number(details.costMinorUnits))}` : "an unknown cost";
      return `asked “${words(details.model)}” to draft ${target ? flow : "a flow"}, at ${cost}`;
    }
    case "run.steered":
      return `${details.mode === "stop" ? "stopped" : "sent a message to"} an agent in ${run}`;
    case "batch.started":
      return `started a run for each row of “${words(details.name)}”`;
    case "batch.stopped":
      return `stopped the batch from “${words(details.name)}”`;
    case "file.uploaded":
      return erased ? "uploaded a file" : `uploaded “${words(details.name)}”`;
    case "file.erased":
      return "erased a file with its run";
    case "audit.exported":
      return "exported audit records";
    case "audit.verified":
      return `verified the history, and found it ${details.intact ? "intact" : "altered"}`;
    case "retention.changed":
      return `set runs' data to be kept ${details.days ? `for ${plural(Number(details.days), "day")}` : "for ever"}`;
    case "person.away":
      return `set a stand-in for ${target}`;
    case "person.back":
      return `ended the stand-in for ${target}`;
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
      return (
        SETTINGS[action]?.[1].replace(/FLOW|TARGET/, (slot) => (slot === "FLOW" ? flow : target)) ??
        `${action.replace(/[.-]/g, " ")}: ${target}`
      );
  }
}
