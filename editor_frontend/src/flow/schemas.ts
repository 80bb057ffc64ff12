// What a tool's schemas say about the values that it takes and gives.
import { type Json, isObject } from "../api/json";
import type { Shape } from "./shape";
import { weakMemoize } from "./memoize";
import { getIn } from "./tree";

export interface KnownTool {
  title: string;
  outputSchema?: Json;
  pure?: boolean;
}

/** By their names. Empty until they have loaded. */
export type Tools = ReadonlyMap<string, KnownTool>;

export const NO_TOOLS: Tools = new Map();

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
