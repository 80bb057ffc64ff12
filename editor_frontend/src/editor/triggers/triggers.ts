import { queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import { getAll } from "../../api/paging";
import { invalidate } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { LOCALE } from "../../flow/format";
import { changesToSend } from "../../ui/changes";

export type Trigger = Schemas["TriggerDetail"];

export const triggersQuery = (flowId: string) =>
  queryOptions({
    queryKey: ["triggers", flowId],
    queryFn: ({ signal }) => getAll<Trigger>(`flows/${flowId}/triggers/`, signal),
  });

export const refreshTriggers = (flowId: string) => invalidate(triggersQuery(flowId).queryKey);

export interface DialogProps {
  flowId: string;
  /** As it was when the dialog opened. Left out for a new one. */
  trigger?: Trigger;
  onClose: () => void;
}

/** A signing secret cannot be read back, so only its absence can be compared. */
const settingsOf = ({ schedule, webhook }: Trigger) => ({
  ...schedule,
  ...webhook,
  signingSecret: webhook?.signed ? undefined : null,
});

export async function saveTrigger(kind: Trigger["kind"], { flowId, trigger }: DialogProps, settings: object) {
  const path = `flows/${flowId}/triggers/`;
  if (!trigger) return api.post(path, { kind, ...settings });
  const current = (await getAll<Trigger>(path)).find(({ id }) => id === trigger.id);
  return api.patch(
    `triggers/${trigger.id}/`,
    changesToSend(settingsOf(trigger), settings, current && settingsOf(current)),
  );
}

export function showInZone(iso: string, timeZone: string): string {
  const style = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  try {
    return new Date(iso).toLocaleString(LOCALE, { ...style, ...clock, timeZone });
  } catch {
    return new Date(iso).toLocaleString(LOCALE, { ...style, ...clock }); // a zone that this browser lacks
  }
}
