// Undo and redo. Flows are never mutated, so the past is simply the earlier flows.
import { type Edit, applyEdit } from "./edits";
import type { Flow } from "./model";
import { same } from "./tree";

export interface History {
  past: Flow[];
  flow: Flow;
  future: Flow[];
  /** Consecutive edits in one group, such as the letters typed into one field, are undone together. */
  group?: string;
}

const MAX_UNDO = 500;

export const startHistory = (flow: Flow): History => ({ past: [], flow, future: [] });

export function record(history: History, edits: Edit[], group?: string): History {
  const flow = edits.reduce(applyEdit, history.flow);
  if (same(flow, history.flow)) return history;
  const continues = group !== undefined && group === history.group;
  return { past: continues ? history.past : [...history.past, history.flow].slice(-MAX_UNDO), flow, future: [], group };
}

export function undo(history: History): History {
  const flow = history.past.at(-1);
  return flow ? { past: history.past.slice(0, -1), flow, future: [history.flow, ...history.future] } : history;
}

export function redo(history: History): History {
  const [flow, ...future] = history.future;
  return flow ? { past: [...history.past, history.flow], flow, future } : history;
}
