import { createContext, useContext } from "react";
import type { JsonObject } from "../api/json";
import type { Edit } from "../flow/edits";
import type { Flow, Spot } from "../flow/model";
import type { Tools } from "../flow/schemas";
import type { Bounds, Breach, Problem, Reach } from "./checking";

export interface Editor {
  flow: Flow;
  /** The flow as it was last saved. */
  saved: Flow;
  tools: Tools;
  readOnly: boolean;
  apply: (edits: Edit[], group?: string) => void;
  /** Opens the form that holds a setting, and puts the cursor in it. */
  goTo: (spot: Spot) => void;
  select: (steps: string[]) => void;
  addAt: (links: Spot[], anchor: HTMLElement) => void;
  problems: Problem[];
  /** Opens Test on the example of a route that breaks a rule. */
  walkBreach: (breach: Breach) => void;
  reach?: Reach;
  bounds?: Bounds;
  /** The state of the last test or run, as examples. */
  sample?: JsonObject;
}

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("A form was drawn outside the editor.");
  return editor;
}
