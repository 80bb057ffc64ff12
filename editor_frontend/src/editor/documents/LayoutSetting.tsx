// The layout of a document: its parts from top to bottom, each with the settings of its kind.
import { Group, Menu, MultiSelect } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type JsonObject, isObject } from "../../api/json";
import { labelOf } from "../../flow/format";
import { type Spot, inside } from "../../flow/model";
import { slotFor, wholePath } from "../../flow/templates";
import type { Schema } from "../../tools/catalog";
import { AddButton, RowButton } from "../../ui/buttons";
import { Caption } from "../../ui/text";
import { useEditor } from "../context";
import { type DataProps, DataSetting } from "../settings/DataSetting";
import { Frame } from "../settings/Frame";
import { useSetting } from "../settings/setting";
import classes from "../settings/settings.module.css";
import { typeAt } from "../values/offers";
import { ValueSelect } from "../values/ValueSelect";
import { LogoSetting } from "./LogoSetting";
import { PreviewButton } from "./PreviewButton";

function TableSettings({ spot }: { spot: Spot }) {
  const editor = useEditor();
  const listSpot = inside(spot, "rows");
  const { value: list, error } = useSetting<unknown>(listSpot);
  const { value: columns, set } = useSetting<string[]>(inside(spot, "columns"));
  const { setKeys } = useSetting(spot);
  const path = typeof list === "string" ? wholePath(list) : undefined;
  const fields = typeAt(editor, listSpot, path).items?.fields ?? [];
  return (
    <>
      <Frame spot={listSpot} label="List" error={error}>
        <ValueSelect
          spot={listSpot}
          label="List"
          accepts={["list"]}
          path={path}
          onPick={(picked) => setKeys({ rows: slotFor(picked.path), columns: undefined })}
        />
      </Frame>
      {fields.length > 0 ? (
        <MultiSelect
          label="Columns"
          description="In the order that you choose them. Left empty, all."
          data={fields.map((field) => ({ value: field.name, label: labelOf(field) }))}
          value={Array.isArray(columns) ? columns : []}
          onChange={(chosen) => set(chosen.length ? chosen : undefined)}
        />
      ) : (
        path && (
          <DataSetting
            spot={inside(spot, "columns")}
            label="Columns"
            description="Left empty, all."
            schema={{ type: "array", items: { type: "string" } }}
          />
        )
      )}
    </>
  );
}

function BlockSettings({ spot, kind, parts }: { spot: Spot; kind: unknown; parts: Record<string, Schema> }) {
  switch (kind) {
    case "heading":
      return <DataSetting spot={inside(spot, "text")} label="Heading" schema={{ type: "string" }} isEntry />;
    case "text":
      return (
        <DataSetting
          spot={inside(spot, "text")}
          label="Text"
          schema={{ type: "string", format: "multiline" }}
          isEntry
        />
      );
    case "logo":
      return <LogoSetting spot={inside(spot, "image")} />;
    case "values":
      return <DataSetting spot={inside(spot, "values")} label="Values" schema={parts.values} isEntry />;
    case "table":
      return <TableSettings spot={spot} />;
    default:
      return <Caption>Each approval so far, with the name and the time, from the request’s history.</Caption>;
  }
}

export function LayoutSetting({ spot, label, description, schema = {} }: DataProps) {
  const { value, set, ownError } = useSetting<JsonObject[]>(spot);
  const { goTo } = useEditor();
  const blocks = Array.isArray(value) ? value : [];
  const parts = schema.items?.properties ?? {};
  const kinds = parts.kind?.labels ?? {};
  const add = (kind: string) => {
    set([...blocks, kind === "values" ? { kind, values: [{}] } : { kind }]);
    goTo(inside(spot, blocks.length));
  };
  return (
    <Frame {...{ spot, label, description }} error={ownError}>
      <div className={classes.stack}>
        {blocks.map((block, index) => {
          const kind = isObject(block) && typeof block.kind === "string" ? block.kind : "";
          const name = `Part ${index + 1}: ${kinds[kind] ?? "Unknown"}`;
          const moveTo = (place: number) => () => set(blocks.toSpliced(index, 1).toSpliced(place, 0, block));
          return (
            <div key={`${index} ${kind}`} className={classes.card} role="group" aria-label={name}>
              <Group gap={0} mt={-8} mb={-6} wrap="nowrap">
                <Caption fw={600} flex={1}>
                  {kinds[kind]}
                </Caption>
                {index > 0 && <RowButton label={`Move ${name} up`} icon={ArrowUp} onClick={moveTo(index - 1)} />}
                {index < blocks.length - 1 && (
                  <RowButton label={`Move ${name} down`} icon={ArrowDown} onClick={moveTo(index + 1)} />
                )}
                <RowButton label={`Remove ${name}`} onClick={() => set(blocks.toSpliced(index, 1))} />
              </Group>
              <BlockSettings spot={inside(spot, index)} kind={kind} parts={parts} />
            </div>
          );
        })}
        <Group justify="space-between">
          <Menu position="bottom-start" returnFocus={false}>
            <Menu.Target>
              <AddButton>Add a part</AddButton>
            </Menu.Target>
            <Menu.Dropdown>
              {Object.entries(kinds).map(([kind, words]) => (
                <Menu.Item key={kind} onClick={() => add(kind)}>
                  {words}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
          {blocks.length > 0 && <PreviewButton step={spot.step} />}
        </Group>
      </div>
    </Frame>
  );
}
