import { useState } from "react";
import { stringifyJson, type JsonObject } from "../../api/json";

export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** If the answer is lost on its way, sending the same again must not start a second run. */
export function useSendingKey() {
  const [keys] = useState(() => new Map<string, string>());
  return (input: JsonObject) => {
    const sent = stringifyJson(input);
    const key = keys.get(sent) ?? randomKey();
    keys.set(sent, key);
    return { headers: { "Idempotency-Key": key } };
  };
}
