import { Button } from "@mantine/core";
import { createContext, use, useState } from "react";
import { LOCALE } from "../flow/format";

/** For a page that is printed, where nothing can be unfolded. */
export const ShowsAll = createContext(false);

/** The start of a long list, and a button that shows more of it. */
export function useFirst<T>(items: readonly T[], count: number) {
  const [asked, setShown] = useState(count);
  const shown = use(ShowsAll) ? items.length : asked;
  const left = items.length - shown;
  const more = left > 0 && (
    <Button variant="subtle" size="compact-sm" mt={4} onClick={() => setShown(shown * 3)}>
      Show more ({left.toLocaleString(LOCALE)} left)
    </Button>
  );
  return [items.slice(0, shown), more] as const;
}
