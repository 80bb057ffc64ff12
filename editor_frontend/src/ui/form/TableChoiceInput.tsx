import { MultiSelect, Select, type ComboboxItem } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { isNumber } from "../../api/json";
import type { Schemas } from "../../api/schema";
import { Caption } from "../text";
import type { InputProps } from "./formState";
import type { FormSource } from "./useFormCheck";

const PAUSE_MS = 200;
const LONGEST_SEARCH = 200;

function useOptions({ path, more }: FormSource, at: string, text: string, enabled: boolean) {
  return useQuery({
    queryKey: ["form-options", path, more, at, text],
    queryFn: async ({ signal }) =>
      (await api.post<Schemas["FormCheck"]>(path, { ...more, search: { at, text } }, { signal })).options ?? [],
    placeholderData: keepPreviousData,
    enabled,
    gcTime: 0,
  });
}

/** A choice among a table's rows. The server finds them as one types, and says only what the author chose to show. */
export function TableChoiceInput({
  field,
  label,
  value,
  onChange,
  at,
  source,
  error,
}: InputProps & { source: FormSource; error?: string }) {
  const chosen = [value].flat().flatMap((part) => (typeof part === "string" || isNumber(part) ? [String(part)] : []));
  const single = field.several ? undefined : chosen[0];
  const [typed, setTyped] = useState(single ?? "");
  const [isOpen, setOpen] = useState(false);
  const search = typed === single ? "" : typed.trim();
  const [asked] = useDebouncedValue(search, PAUSE_MS);
  const found = useOptions(source, at, asked, isOpen);
  const own = useOptions(source, at, single ?? "", !!single && !!field.fromTable?.show?.length);
  const detailsOf = (key: string | undefined) =>
    [...(found.data ?? []), ...(own.data ?? [])].find((option) => option.value === key)?.details.join(" · ");
  // Enter must not pick from what an earlier search found.
  const isCurrent = asked === search && !found.isPlaceholderData && !found.isPending;
  const offered = (isCurrent && found.data) || [];
  const input = {
    label,
    description: field.help,
    required: field.required !== false,
    error: found.error?.message ?? error,
    placeholder: "Type to search",
    searchable: true,
    maxLength: LONGEST_SEARCH,
    searchValue: typed,
    onSearchChange: setTyped,
    onDropdownOpen: () => setOpen(true),
    onDropdownClose: () => setOpen(false),
    nothingFoundMessage: isCurrent ? "Nothing matches" : "Searching…",
    data: [...new Set([...offered.map((option) => option.value), ...chosen])],
    filter: () => offered.map((option) => ({ value: option.value, label: option.value })),
    renderOption: ({ option }: { option: ComboboxItem }) => (
      <div>
        <bdi>{option.label}</bdi>
        <Caption c="inherit" opacity={0.85}>
          {detailsOf(option.value)}
        </Caption>
      </div>
    ),
  };
  if (field.several)
    return <MultiSelect {...input} value={chosen} onChange={(next) => onChange(next.length ? next : null)} />;
  return (
    <div>
      <Select {...input} allowDeselect={!input.required} value={single ?? null} onChange={onChange} />
      {detailsOf(single) && <Caption mt={4}>{detailsOf(single)}</Caption>}
    </div>
  );
}
