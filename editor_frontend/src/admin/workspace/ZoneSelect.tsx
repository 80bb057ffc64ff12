import { Select } from "@mantine/core";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

interface Props {
  value: string;
  onChange: (zone: string) => void;
  description?: string;
}

export function ZoneSelect({ value, onChange, description }: Props) {
  return (
    <Select
      label="Time zone"
      description={description ?? "It decides when a day begins for the flows here."}
      data={[...new Set([value, ...ZONES])]}
      searchable
      limit={100}
      allowDeselect={false}
      nothingFoundMessage="Try the name of a large city"
      value={value}
      onChange={(zone) => onChange(zone ?? value)}
    />
  );
}
