import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { versionQuery } from "../api/flows";
import { isObject, type Json } from "../api/json";
import type { Run, Version } from "../api/schema";
import type { Flow } from "../flow/model";
import { readFlow } from "../flow/reading";
import { calledFlowOf, type Fold, type Frame } from "./fold";

export interface Definitions {
  error: Error | null;
  /** The version that the frame runs on, once it has loaded. */
  of: (frame: Frame) => { definition: Json; flow: Flow } | undefined;
  nameOf: (flowId: string) => string;
}

// The server's form knows which calculated numbers are money.
const read = ({ definition, form }: Version) => ({
  definition,
  flow: readFlow(form && isObject(definition) ? { ...definition, input: form } : definition),
});
export const flowVersionQuery = (id: string, version: number) => ({ ...versionQuery(id, version), select: read });

const combine = (results: UseQueryResult<ReturnType<typeof read>>[]) => ({
  versions: results.map((result) => result.data),
  error: results.find((result) => result.error)?.error ?? null,
});

/** The run's own version, and those of the flows that it has called. */
export function useDefinitions(run: Run, fold: Fold): Definitions {
  const entered = new Set([...fold.frames.values()].map(({ owner, opening }) => owner && opening?.flowId));
  const called = Object.entries(run.pins.flows).filter(([id]) => entered.has(id));
  const queries = [[run.flowId, run.flowVersion] as const, ...called].map(([id, version]) =>
    flowVersionQuery(id, version),
  );
  const { versions, error } = useQueries({ queries, combine });
  const find = (flowId: string | undefined) => versions[called.findIndex(([id]) => id === flowId) + 1];
  return { error, of: (frame) => find(calledFlowOf(frame)), nameOf: (flowId) => find(flowId)?.flow.name ?? flowId };
}
