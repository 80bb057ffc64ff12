// What a tool's schemas say about the values that it takes and gives.
import { type Json, isObject } from "../api/json";
import type { Step } from "./model";
import type { NamedShape, Shape } from "./shape";
import { weakMemoize } from "./memoize";
import { getIn } from "./tree";

export interface KnownTable {
  id: string;
  name: string;
  columns: NamedShape[];
}

export interface KnownTool {
  title: string;
  outputSchema?: Json;
  pure?: boolean;
  /** For a tool that works on rows: the workspace's tables. */
  tables?: KnownTable[];
}

/** By their names. Empty until they have loaded. */
export type Tools = ReadonlyMap<string, KnownTool>;

export const NO_TOOLS: Tools = new Map();

export const tableOf = (step: Step, tools: Tools): KnownTable | undefined =>
  tools.get(step.tool ?? "")?.tables?.find(({ id }) => id === getIn(step.input, ["table"]));

/** What a step that works on a table gives, where the table's columns say more than the tool's schema. */
export function rowShape(step: Step, tools: Tools): Shape | undefined {
  const fields = tableOf(step, tools)?.columns;
  if (!fields) return undefined;
  const number = fields.find(({ name }) => name === getIn(step.input, ["column"]));
  if (step.tool === "rows.hold") return { fields: [{ ...number, name: "left", label: "Left" }] };
  if (step.tool === "rows.add") return number;
  return step.tool === "rows.find" ? { items: { fields } } : step.tool === "rows.delete" ? undefined : { fields };
}

export function propertiesOf(schema: Json | undefined) {
  const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
  return Object.entries(properties).map(([name, part]) => ({
    name,
    part,
    label: isObject(part) && typeof part.title === "string" ? part.title : undefined,
  }));
}

/** `entered` are the references followed so far, since a schema may hold itself. */
export function schemaShape(schema: Json | undefined, root = schema, entered: string[] = []): Shape {
  if (!isObject(schema)) return {};
  const { $ref, items } = schema;
  if (typeof $ref === "string") {
    if (entered.includes($ref)) return {};
    return schemaShape(getIn(root, $ref.split("/").slice(1)) as Json | undefined, root, [...entered, $ref]);
  }
  if (items !== undefined) return { items: schemaShape(items, root, entered) };
  return {
    fields: propertiesOf(schema).map(({ name, label, part }) => ({ ...schemaShape(part, root, entered), name, label })),
  };
}

export const resultShape = weakMemoize((tool: KnownTool) => schemaShape(tool.outputSchema));
