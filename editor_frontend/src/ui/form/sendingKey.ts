import { useRef } from "react";
import { mayPass } from "../../api/client";
import type { JsonObject } from "../../api/json";
import { same } from "../../flow/tree";
import { unsent } from "./unsent";

export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const MAY_HAVE_ARRIVED =
  "What you sent before got no reply, and may have arrived. You have changed it since, so sending now could make a second request. Check first, or press again to send it anyway.";

type Attempt = { key: string; input: JsonObject };
type Unconfirmed = { attempts: Attempt[]; isWarned?: boolean };

/** If a reply is lost, sending the same again must not start a second run, even after a reload. */
export function useSendOnce(person: string, form: string) {
  const store = unsent(person, "attempts");
  // Held here too, for a browser whose storage is switched off.
  const held = useRef<Unconfirmed>(undefined);
  const keep = (unconfirmed: Unconfirmed) => {
    held.current = unconfirmed;
    if (unconfirmed.attempts.length) store.keep(form, unconfirmed);
    else store.forget(form);
  };
  return async <T>(input: JsonObject, send: (options: { headers: Record<string, string> }) => Promise<T>) => {
    const { attempts, isWarned } = held.current ?? (store.read(form) as Unconfirmed | undefined) ?? { attempts: [] };
    const earlier = attempts.find((attempt) => same(attempt.input, input));
    if (!earlier && attempts.length > 0 && !isWarned) {
      keep({ attempts, isWarned: true });
      throw new Error(MAY_HAVE_ARRIVED);
    }
    const key = earlier?.key ?? randomKey();
    keep({ attempts: earlier ? attempts : [...attempts, { key, input }] });
    try {
      const reply = await send({ headers: { "Idempotency-Key": key } });
      keep({ attempts: [] });
      return reply;
    } catch (error) {
      if (!mayPass(error)) keep({ attempts, isWarned });
      throw error;
    }
  };
}
