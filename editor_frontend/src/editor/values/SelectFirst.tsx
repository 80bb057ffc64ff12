import type { ComboboxStore } from "@mantine/core";
import { useEffect } from "react";

/** Keeps the first option ready for Enter. It goes after the options, whose own effect registers their list. */
export function SelectFirst({ store, listed }: { store: ComboboxStore; listed: string }) {
  const { selectFirstOption } = store;
  useEffect(() => void selectFirstOption(), [selectFirstOption, listed]);
  return null;
}
