/** A run's events, waits and failures in plain words. */
import type { RunEvent, RunSummary, Wait } from "../api/schema";
import { answerInWords, audienceInWords, optionLabel, voterInWords } from "../inbox/cards";
import { humanize, showList, showTime } from "../flow/format";
import { nameOf, namesOf } from "../ui/names";
import type { Call } from "./calls";
import type { Frame } from "./fold";
import { isUnanswered } from "./unanswered";

export const runTitle = (run: Pick<RunSummary, "title" | "flowName">) => run.title || run.flowName;

export function whomOf(wait: Wait): string {
  switch (wait.kind) {
    case "checkpoint":
      return audienceInWords(wait);
    case "signal":
      return wait.signal ? `the signal “${wait.signal}”` : "a signal";
    case "timer":
      return "a set time";
    case "retry":
      return "another attempt";
  }
}

/** "Item 3", "Round 2", a branch's name. */
export function frameLabel({ opening }: Frame, flowName: (id: string) => string): string {
  const number = (opening?.index ?? 0) + 1;
  if (opening?.kind === "item") return `Item ${number}`;
  if (opening?.kind === "pass") return `Round ${number}`;
  return opening?.kind === "branch" ? humanize(opening.name ?? "") : flowName(opening?.flowId ?? "");
}

const AFTER_FAILURE: Record<string, string> = {
  retry: " and will be tried again",
  skip: ", and the run went on",
  escalate: ", and the flow's owner was told",
};

function endInWords({ status, outcome, by, sentBack }: RunEvent): string {
  if (sentBack) return "The request went back to its requester";
  if (status === "cancelled") return by ? `${nameOf(by)} cancelled the run` : "The run was cancelled";
  if (status === "failed") return "The run failed";
  return outcome ? `The run ended as “${humanize(outcome)}”` : "The run ended";
}

function startInWords(event: RunEvent, step: string, timeZone?: string): string {
  if (event.question != null) return `${step} asked: ${event.question}`;
  if (event.until != null) return `${step} waits until ${showTime(event.until, timeZone)}`;
  if (event.signal != null) return `${step} waits for the signal “${event.signal}”`;
  return (event.attempt ?? 1) > 1 ? `${step} began attempt ${event.attempt}` : `${step} began`;
}

export const defaultInWords = (event: RunEvent, step: string) =>
  `Nobody answered ${step} in time, so the flow went on with its default answer, “${optionLabel(event.result ?? null)}”`;

/** Null for bookkeeping that means nothing to a reader. `call` is the call that the event is about. */
export function eventInWords(
  event: RunEvent,
  labelOf: (step: RunEvent["step"]) => string,
  timeZone?: string,
  call?: Call,
): string | null {
  const step = `“${labelOf(event.step)}”`;
  const wrote = event.comment ? `, and wrote: ${event.comment}` : "";
  switch (event.type) {
    case "run-started":
      if (event.resubmissionOf) return `${nameOf(event.by)} sent the corrected request`;
      return `${nameOf(event.by ?? "A trigger")} ${event.retryOf ? "retried a failed run" : "started the run"}`;
    case "step-started":
      return startInWords(event, step, timeZone);
    case "step-completed":
      if (event.case != null) return `${step} led to “${labelOf(event.next ?? undefined)}”`;
      if (call?.enteredBy)
        return `${nameOf(call.enteredBy)} said that ${step} happened, and entered its result by hand`;
      return event.byDefault ? defaultInWords(event, step) : `${step} was done`;
    case "call-approved":
      return event.rules
        .map(
          ({ rule, approvals }) =>
            `${step} kept the rule “${rule}”, approved by ${namesOf(approvals.map(({ by }) => by))}`,
        )
        .join(". ");
    case "step-skipped":
      return `${step} was skipped`;
    case "step-failed":
      if (call?.held) return `${step} was held back: ${event.error?.message}`;
      if (call?.outcome === "unknown" || call?.enteredBy)
        return `${step} was sent, and its result was unknown: ${event.error?.message}`;
      return `${step} ${isUnanswered(event) ? "got no decision" : "failed"}${AFTER_FAILURE[event.action ?? ""] ?? ""}: ${event.error?.message}`;
    case "step-stopped":
      return `${step} was stopped`;
    case "late-result":
      if (call) return `After ${step} was stopped: ${call.description}`;
      if (event.error?.kind === "cancelled") return null; // only what a stopped model had cost
      return `${step} ended after it was stopped${event.error ? `: ${event.error.message}` : ""}`;
    case "notice":
      return `Notice on ${step}: ${event.message}`;
    case "signal-received":
      return `${nameOf(event.by ?? "Another program")} sent the signal “${event.name}”`;
    case "card-answered":
      return `${voterInWords(event)} ${answerInWords(event.value)} at ${step}${wrote}`;
    case "card-commented":
      return `${nameOf(event.by)} commented on ${step}: ${event.comment}`;
    case "card-sent-back":
      return `${voterInWords(event)} sent the request back at ${step}${wrote}`;
    case "run-commented":
      return event.isReason ? null : `${nameOf(event.by)} wrote in the conversation: ${event.comment}`;
    case "run-resubmitted":
      return `${nameOf(event.by)} corrected the request, which goes on as a new run`;
    case "card-reassigned": {
      const whom = showList([...(event.people ?? []).map(nameOf), ...(event.groups ?? [])]);
      return `${nameOf(event.by)} ${event.insteadOf ? "handed their part in" : "reassigned"} ${step} to ${whom}${wrote}`;
    }
    case "card-reminded":
      return `A reminder of ${step} went to ${namesOf(event.people) || "nobody"}`;
    case "card-link-sent":
      return `${nameOf(event.by)} sent a new link for ${step} to ${namesOf(event.people)}`;
    case "card-escalated":
      return `${step} was also put to ${namesOf(event.people) || "more people"}`;
    case "agent-queued":
      return `${nameOf(event.by)} ${event.mode === "steer" ? "steered" : "left a follow-up for"} the agent at ${step}: ${event.text}`;
    case "agent-halted":
      return `${nameOf(event.by)} stopped the agent at ${step}`;
    case "agent-model":
      return `The agent at ${step} went on with ${event.model?.model ? `the model “${event.model.model}”` : "other settings"}`;
    case "run-retried":
      return `${nameOf(event.by)} retried it as a new run`;
    case "values-released":
      return `${nameOf(event.by)} allowed a repeat with the same values`;
    case "run-ended":
      return endInWords(event);
    default:
      return null;
  }
}

const FIX_THE_FLOW = "The flow has to be changed before a new run can get past this.";
const ADVICE: Record<string, string> = {
  "step-failed":
    "If the cause is outside the flow, mend it and retry from here. A retry keeps this version, so a change to the flow needs a new run.",
  provider: "The AI service did not answer properly. Once that has passed or is mended, retry from here.",
  timeout: "It took longer than it may.",
  interrupted: "A retry first asks whether the call happened.",
  unavailable: "Something that it needs is not set up. Set that up, then retry from here.",
  nobody: "Nobody answered, or nobody could be asked. A retry asks again.",
  "missing-value": "A value that it needs was not there. Start a new run with that value, or change the flow.",
  "no-branch": FIX_THE_FLOW,
  "too-many": FIX_THE_FLOW,
  "too-large": FIX_THE_FLOW,
  depth: FIX_THE_FLOW,
  unconverged: "A retry gives it as many rounds again.",
  unapproved:
    "A retry cannot give it the approval. Mend the flow and start a new run, or retry once an admin has changed the rule.",
  escalated: "The flow asks its owner to look at this.",
  "budget-steps": "It used up its steps. A retry goes on with a fresh allowance.",
  "budget-cost": "It used up its money. A retry goes on with a fresh allowance.",
  "budget-time": "It ran out of time. A retry goes on with a fresh allowance.",
};

export const adviceFor = (kind: string) =>
  ADVICE[kind] ?? "A retry goes on from here, and repeats nothing that succeeded.";
