import { useState } from "react";
import { same } from "../flow/tree";

/** Keeps text as it is being typed ("0." on the way to 0.5), for as long as the stored value is the one that it gave. */
export function useTypedText(stored: unknown, shown: string) {
  const [typed, setTyped] = useState<{ text: string; gave: unknown }>();
  return {
    text: typed && same(typed.gave, stored) ? typed.text : shown,
    remember: (text: string, gave: unknown) => setTyped({ text, gave }),
    forget: () => setTyped(undefined),
  };
}
