import { createContext } from "react";
import type { Spot } from "../flow/model";

export type Dragged = { step: string } | { link: Spot };

/** What the editor lets an author do on the canvas. */
export interface Editing {
  onAdd: (links: Spot[], anchor: HTMLElement) => void;
  canMove: (step: string, links: Spot[]) => boolean;
  /** Also called where the step cannot go, so that the editor can say why. */
  onMove: (step: string, links: Spot[]) => void;
  canLink: (link: Spot, target: string) => boolean;
  onLink: (link: Spot, target: string) => void;
}

export interface Gestures {
  onPick: (name: string, adds: boolean) => void;
  editing?: Editing;
  dragged?: Dragged;
  setDragged: (dragged: Dragged | undefined) => void;
}

export const GesturesContext = createContext<Gestures | null>(null);
