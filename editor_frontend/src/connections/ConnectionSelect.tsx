import { Anchor, NativeSelect, type NativeSelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMay } from "../api/people";
import { connectionsQuery } from "./queries";

interface Props extends Omit<NativeSelectProps, "value" | "onChange" | "data"> {
  kinds: string[];
  value: string | undefined;
  onChange: (name: string | undefined) => void;
  /** What choosing none is called. */
  none?: string;
}

export function ConnectionSelect({ kinds, value, onChange, none = "Choose…", description, ...input }: Props) {
  const may = useMay();
  // It may have just been added in another tab.
  const all = useQuery({ ...connectionsQuery, refetchOnWindowFocus: "always" }).data;
  const names = (all ?? []).filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  const stray = value && !names.includes(value) ? [{ value, label: all ? `${value} (not set up)` : value }] : [];
  const howToAdd = may.admin ? (
    <Anchor href="/connections/" target="_blank" inherit underline="always">
      Add a connection
    </Anchor>
  ) : (
    "There is none yet. An admin can add one."
  );
  return (
    <NativeSelect
      {...input}
      description={all && names.length === 0 ? howToAdd : description}
      data={[{ value: "", label: none }, ...stray, ...names]}
      value={value ?? ""}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}
