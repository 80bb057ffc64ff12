import { createContext, use, useState } from "react";
import { LOCALE } from "../flow/format";
import { QuietButton } from "./buttons";

/** How many items of each list are shown from the start. Evidence, and what someone is to approve, is not folded. */
export const Unfolded = createContext(0);

/** The start of a long list, and a button that shows more of it. */
export function useFirst<T>(items: readonly T[], count: number) {
  const [asked, setShown] = useState(count);
  const shown = Math.max(asked, use(Unfolded));
  const left = items.length - shown;
  const more = left > 0 && (
    <QuietButton mt={4} onClick={() => setShown(shown * 3)}>
      Show more ({left.toLocaleString(LOCALE)} left)
    </QuietButton>
  );
  return [items.slice(0, shown), more] as const;
}
