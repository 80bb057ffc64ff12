// The parts of a step's result that the flow goes on to use.
import type { Json } from "../api/json";
import type { Flow, Step } from "./model";
import { originOf } from "./origins";
import { rewriteReferences } from "./references";

export interface PartRead {
  keys: string[];
  /** What a condition compares it with, which tells its kind. */
  comparedWith?: Json;
}

export function partsRead(flow: Flow, step: Step): PartRead[] {
  const parts: PartRead[] = [];
  const note = (path: string, owners: Step[], comparedWith?: Json) => {
    const [root, ...keys] = originOf(flow, path, owners)?.keys ?? [];
    if (root !== undefined && root === step.assignTo) parts.push({ keys, comparedWith });
  };
  rewriteReferences(flow, {
    path(path, owners, reader) {
      note(reader?.over === path ? `${path}[0]` : path, owners);
      return path;
    },
    comparison(comparison, owners) {
      note(comparison.path ?? "", owners, comparison.operator === "contains" ? undefined : comparison.value);
      return comparison;
    },
  });
  return parts;
}
