import { useState } from "react";

/** Which of a list's items are ticked, with the props for each item's checkbox and for the one that ticks all. */
export function useTicking<T extends { id: string }>(items: T[]) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const chosen = items.filter(({ id }) => ticked.has(id));
  const toggle = (id: string) => {
    const next = new Set(ticked);
    if (!next.delete(id)) next.add(id);
    setTicked(next);
  };
  const tick = ({ id }: T) => ({ checked: ticked.has(id), onChange: () => toggle(id) });
  const tickAll = {
    label: chosen.length ? `${chosen.length} of ${items.length} ticked` : `Tick all ${items.length}`,
    checked: chosen.length === items.length,
    indeterminate: chosen.length > 0 && chosen.length < items.length,
    onChange: () => setTicked(new Set(chosen.length ? [] : items.map(({ id }) => id))),
  };
  return { chosen, tick, tickAll, untickAll: () => setTicked(new Set()) };
}
