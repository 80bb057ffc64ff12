// A scripted answer has no voter, and its clock starts in 1970. Placeholders are shown for the name and the time.
import { isObject, objectFrom, type Json, type JsonObject } from "../../api/json";
import type { Card, RunEvent } from "../../api/schema";
import type { Flow } from "../../flow/model";
import { writerOf } from "../../flow/origins";
import { parsePath, valueAt } from "../../flow/paths";

const STAND_IN = { by: "A reviewer", at: "During the test" };

const isPretendAnswer = ({ answered, by, votes }: JsonObject) =>
  answered === true && by === null && Array.isArray(votes) && votes.length === 0;

/** For showing only. An answer's details may lie anywhere in a value, such as in the results of a for-each. */
export function withStandIns(value: Json): Json {
  if (Array.isArray(value)) return value.map(withStandIns);
  if (!isObject(value)) return value;
  if (isPretendAnswer(value)) return { answered: true, ...STAND_IN, comment: value.comment ?? null };
  return objectFrom(Object.entries(value).map(([key, part]) => [key, withStandIns(part)]));
}

export function withPretendVotes(facts: Card["reads"], flow: Flow | undefined, events: RunEvent[]): Card["reads"] {
  return facts.map((fact) => {
    const { isDetails, path, value } = fact;
    const [root = "", part = ""] = parsePath(path)?.keys ?? [];
    const asker = flow && writerOf(flow, root);
    if (asker?.detailsTo === root && Object.hasOwn(STAND_IN, part)) {
      const values = events.findLast((event) => event.values && Object.hasOwn(event.values, root))?.values;
      return { ...fact, value: (valueAt(withStandIns(values ?? null), path) as Json | undefined) ?? value };
    }
    if (!isDetails || !isObject(value) || !value.answered) return { ...fact, value: withStandIns(value) };
    const answered = events.findLast(({ type, step }) => type === "step-completed" && step === asker?.name);
    const vote = { ...STAND_IN, value: answered ? (answered.result ?? null) : "…" };
    return { ...fact, value: { ...value, votes: [{ ...vote, comment: "Their comment, if they wrote one" }] } };
  });
}
