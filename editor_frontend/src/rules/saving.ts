import { api } from "../api/client";
import { invalidate } from "../api/queries";
import { changesToSend } from "../ui/changes";
import { addressOf, type Rule, type Target } from "./wording";

export interface Saved {
  /** A sentence for each published flow that does not keep the rules. */
  breaks: string[];
  warnings?: string[];
}

export const rulesOf = async (target: Target) => (await api.get<{ rules?: Rule[] }>(addressOf(target))).rules ?? [];

export async function sendRules(target: Target, change: object): Promise<Saved> {
  const saved = await api.patch<Saved>(addressOf(target), change);
  await invalidate(["connections"], ["tables"], ["table", target.name], ["rules"]);
  return saved;
}

/** Refuses to overwrite what someone else has changed since `opened` was read. */
export async function replaceRules(target: Target, opened: Rule[], rules: Rule[]): Promise<Saved> {
  const current = await rulesOf(target);
  return sendRules(target, changesToSend({ rules: opened }, { rules }, { rules: current }));
}
