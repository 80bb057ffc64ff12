import { isObject } from "../../api/json";
import type { Card, RunEvent } from "../../api/schema";
import type { Flow } from "../../flow/model";
import { writerOf } from "../../flow/origins";
import { parsePath } from "../../flow/paths";

/** A scripted answer is nobody's vote, so a made-up reviewer stands in where a card would show one. */
export function withPretendVotes(facts: Card["reads"], flow: Flow | undefined, events: RunEvent[]): Card["reads"] {
  return facts.map((fact) => {
    const { isDetails, path, value } = fact;
    if (!isDetails || !isObject(value) || !value.answered) return fact;
    const asker = flow && writerOf(flow, parsePath(path)?.keys[0]);
    const answered = events.findLast(({ type, step }) => type === "step-completed" && step === asker?.name);
    const vote = { by: "A reviewer", value: answered ? (answered.result ?? null) : "…", at: value.at ?? null };
    return { ...fact, value: { ...value, votes: [{ ...vote, comment: "Their comment, if they wrote one" }] } };
  });
}
