import { Button } from "@mantine/core";
import { useState } from "react";
import { LOCALE } from "./format";

/** The start of a long list, and a button that shows more of it. */
export function useFirst<T>(items: readonly T[], count: number) {
  const [shown, setShown] = useState(count);
  const left = items.length - shown;
  const more = left > 0 && (
    <Button variant="subtle" size="compact-sm" mt={4} onClick={() => setShown(shown * 3)}>
      Show more ({left.toLocaleString(LOCALE)} left)
    </Button>
  );
  return [items.slice(0, shown), more] as const;
}
