import { Checkbox } from "@mantine/core";
import type { Spot } from "../../flow/model";
import { uniqueKey } from "../../flow/names";
import { useEditor } from "../context";
import { useSetting } from "../settings/setting";
import { NameSetting } from "../settings/simple";

/** Whether something that a step produces is kept for later steps, and under what name. Without `label` it must be kept. */
export function KeptAs({ spot, label, usualKey }: { spot: Spot; label?: string; usualKey: string }) {
  const { flow } = useEditor();
  const { value, set } = useSetting<string>(spot);
  return (
    <>
      {label && (
        <Checkbox
          label={label}
          checked={value !== undefined}
          onChange={() => set(value === undefined ? uniqueKey([flow], usualKey) : undefined)}
        />
      )}
      {value !== undefined && <NameSetting spot={spot} label={`Name of the ${usualKey} in run records`} />}
    </>
  );
}
