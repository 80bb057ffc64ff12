import { Group, Input, Pill, TextInput } from "@mantine/core";
import { useState } from "react";
import { showDate } from "../../flow/format";
import { SecondaryButton } from "../../ui/buttons";

export function Holidays({ days, onChange }: { days: string[]; onChange: (days: string[]) => void }) {
  const [typed, setTyped] = useState("");
  const add = () => {
    if (typed) onChange([...new Set([...days, typed])].sort());
    setTyped("");
  };
  return (
    <Input.Wrapper
      label="Holidays"
      labelElement="div"
      description="They do not count as working days, in any flow or form. A run keeps the list that it started with."
    >
      <Group gap={6} my={6}>
        {days.map((day) => (
          <Pill
            key={day}
            size="md"
            withRemoveButton
            removeButtonProps={{ "aria-label": `Remove ${showDate(day)}`, "aria-hidden": false, tabIndex: 0 }}
            onRemove={() => onChange(days.filter((other) => other !== day))}
          >
            {showDate(day)}
          </Pill>
        ))}
      </Group>
      <Group gap="xs">
        <TextInput
          type="date"
          aria-label="New holiday"
          max="9999-12-31"
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <SecondaryButton disabled={!typed} onClick={add}>
          Add holiday
        </SecondaryButton>
      </Group>
    </Input.Wrapper>
  );
}
