import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "../../api/client";
import { getAll } from "../../api/paging";
import type { Schemas } from "../../api/schema";
import { LOCALE } from "../../flow/format";

export type Trigger = Schemas["TriggerDetail"];

export const triggersQuery = (flowId: string) =>
  queryOptions({
    queryKey: ["triggers", flowId],
    queryFn: ({ signal }) => getAll<Trigger>(`flows/${flowId}/triggers/`, signal),
  });

/** A call after which the list is read again. */
export function useTriggerCall<Given = void>(
  flowId: string,
  call: (given: Given) => Promise<unknown>,
  done?: () => void,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: call,
    onSuccess: async () => {
      await client.invalidateQueries(triggersQuery(flowId));
      done?.();
    },
  });
}

export interface DialogProps {
  flowId: string;
  /** Left out for a new one. */
  trigger?: Trigger;
  onClose: () => void;
}

export const saveTrigger = (kind: Trigger["kind"], { flowId, trigger }: DialogProps, settings: object) =>
  trigger
    ? api.patch(`triggers/${trigger.id}/`, settings)
    : api.post(`flows/${flowId}/triggers/`, { kind, ...settings });

export function showInZone(iso: string, timeZone: string): string {
  const style = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  try {
    return new Date(iso).toLocaleString(LOCALE, { ...style, ...clock, timeZone });
  } catch {
    return new Date(iso).toLocaleString(LOCALE, { ...style, ...clock }); // a zone that this browser lacks
  }
}
