import { ActionIcon, Select } from "@mantine/core";
import { Plus } from "lucide-react";
import { distinctTitle } from "../../flow/labels";
import { bodyOfLink, mayBeOpen } from "../../flow/links";
import type { Body, Spot } from "../../flow/model";
import { shownAs } from "../../flow/questions";
import { getIn } from "../../flow/tree";
import { useEditor } from "../context";
import { Frame, Row } from "./Frame";
import { useSetting } from "./setting";

const END = "\n";

/** Where a link leads. Any step of the same body will do, an earlier one too. */
export function TargetSetting({ link, label }: { link: Spot; label: string }) {
  const { flow, apply, addAt } = useEditor();
  const { value, error } = useSetting<string>(link);
  const body = getIn(flow, bodyOfLink(flow, link) ?? []) as Body;
  const steps = (body.steps ?? []).filter((step) => shownAs(flow, step.name) === step.name);
  const end = { value: END, label: mayBeOpen(link) ? "Nothing: end here" : "A new Finish" };
  return (
    <Frame spot={link} label={label} error={error}>
      <Row>
        <Select
          aria-label={label}
          flex={1}
          searchable
          selectFirstOptionOnChange
          limit={100}
          allowDeselect={false}
          comboboxProps={{ keepMounted: false }}
          placeholder="Choose a step"
          data={[...steps.map((step) => ({ value: step.name, label: distinctTitle(flow, step) })), end]}
          value={value ?? (mayBeOpen(link) ? END : null)}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(target) =>
            apply([{ type: "link", link, target: target === END ? undefined : (target ?? undefined) }])
          }
        />
        <ActionIcon
          variant="default"
          size={36}
          aria-label={`Put a step here: ${label}`}
          title="Put a step here"
          onClick={(event) => addAt([link], event.currentTarget)}
        >
          <Plus size={16} />
        </ActionIcon>
      </Row>
    </Frame>
  );
}
