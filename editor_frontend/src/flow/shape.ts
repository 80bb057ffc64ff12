/** What is known about a value. Every field of the language is one. */
export interface Shape {
  type?: string | null;
  currency?: string | null;
  items?: Shape | null;
  fields?: NamedShape[] | null;
}

export type NamedShape = Shape & { name: string; label?: string | null; calculate?: unknown; total?: boolean | null };
