// What the server knows that a flow can use.
import { useQuery } from "@tanstack/react-query";
import type { FieldType } from "../flow/model";
import { type Json, own, stringifyJson } from "../api/json";
import { toolsQuery } from "./queries";

export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: Json;
  enum?: Json[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  format?: string;
  /** For the format "connection": the kinds that will do. */
  kinds?: string[];
  /** Words for the values of `enum`. */
  labels?: Record<string, string>;
  /** For what may be anything: the kind of box to start with. */
  usually?: "object";
  /** It is folded away until it is asked for. */
  rare?: boolean;
  /** It must be written out in the flow: no value may become part of it. */
  writtenOut?: boolean;
  /** It names a column of the list in this other setting, of a type that it `accepts`. A `flat` one has no parts. */
  columnOf?: string;
  accepts?: (FieldType | "any")[];
  flat?: boolean;
  /** It holds the rules of a decision table, which are edited as a grid. */
  decisionRules?: boolean;
  /** It is compared with this setting beside it. */
  comparedWith?: string;
  /** It applies only while each of these other fields has one of its listed values. */
  shownWith?: Record<string, Json[]>;
}

export function optionLabel({ labels = {} }: Schema, option: Json): string {
  const plain = typeof option === "string" ? option : stringifyJson(option);
  return own(labels, plain) ?? plain;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: Schema;
}

/** The connection that gives it, if one does. */
export const giverOf = ({ name }: Tool) => (name.includes("/") ? name.split("/")[0] : undefined);

/** Those that have every word, with matches in the title first. */
export function toolsMatching(tools: Tool[], search: string): Tool[] {
  const words = search.toLowerCase().split(/\s+/);
  const has = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const anywhere = tools.filter((tool) => has(`${tool.name} ${tool.title} ${tool.description}`));
  return [...new Set([...anywhere.filter(({ title }) => has(title)), ...anywhere])];
}

export interface Connected {
  tool: Tool;
  title: string;
  connection: string;
  /** The part of the tool's input that names the connection. */
  key: string;
}

/** Each tool that can work through one of these connections, with that connection chosen. */
export const toolsThrough = (tools: Tool[], connections: { name: string; kind: string }[]): Connected[] =>
  connections.flatMap(({ name, kind }) =>
    tools.flatMap((tool) =>
      Object.entries(tool.inputSchema.properties ?? {})
        .filter(([, part]) => part.format === "connection" && part.kinds?.includes(kind))
        .map(([key]) => ({ tool, title: `${tool.title}: ${name}`, connection: name, key })),
    ),
  );

const NO_TOOLS: Tool[] = [];

export const useTools = (): Tool[] => useQuery(toolsQuery).data ?? NO_TOOLS;
