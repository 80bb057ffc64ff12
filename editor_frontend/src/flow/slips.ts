// Settings that the language allows, but that an author can hardly have meant. A run keeps its version,
// so one that shows only after the approvals cannot be mended for the runs under way.
import type { Key, Flow, Step } from "./model";
import { everyStep } from "./places";
import { derived } from "./remembered";
import { getIn, isTree } from "./tree";
import type { Problem } from "./unfinished";

export const warningAt = (step: Step, keys: Key[], message: string): Problem => ({
  spot: { step: step.name, keys },
  severity: "warning",
  message,
});

/** Only the text before the first value can be judged. */
function lacksHost(url: string): boolean {
  const [written = "", ...rest] = url.trim().toLowerCase().split("{{");
  return !["https://", "http://"].some(
    (scheme) => written.startsWith(scheme) || (rest.length > 0 && scheme.startsWith(written)),
  );
}

function* webCallSlips(step: Step): Generator<Problem> {
  if (!isTree(step.input)) return;
  const { url, connection, method, json } = step.input;
  if (typeof url === "string" && url && !connection && lacksHost(url))
    yield warningAt(step, ["input", "url"], "Start the web address with https://, or choose a connection.");
  const onlyReads = method == null || (typeof method === "string" && /^\s*(get|head)\s*$/i.test(method));
  if (onlyReads && json != null && !(isTree(json) && Object.keys(json).length === 0))
    yield warningAt(step, ["input", "method"], "There is data to send, but this method only reads. Choose POST.");
}

function* questionSlips(step: Step): Generator<Problem> {
  for (const [what, ...keys] of [
    ["reminded", "remindAfterMs"],
    ["added", "escalate", "afterMs"],
  ] as const) {
    if (Number(getIn(step, keys)) >= Number(step.timeoutMs))
      yield warningAt(step, keys, `The deadline comes first, so nobody is ${what}.`);
  }
  const { users, groups, from } = step.escalate?.assignees ?? {};
  if (step.escalate && !users?.length && !groups?.length && !from)
    yield warningAt(step, ["escalate", "assignees"], "Choose who else is asked.");
}

const slipsOf = derived((step: Step) => [
  ...(step.kind === "checkpoint" ? questionSlips(step) : step.tool === "http.request" ? webCallSlips(step) : []),
]);

export const slipsIn = (flow: Flow): Problem[] => everyStep(flow).flatMap(slipsOf);
