// Works out the pan and zoom that bring a drawing, or one step of it, into view.
import type { Box, Drawing } from "../flow/layout/drawing";
import type { Area, View } from "./panZoom";
import { START, type WireData } from "./scene";

/** Below this the steps' words are hard to read, so only the reader zooms out further. */
export const READABLE_ZOOM = 0.9;
/** Above and below there is room for the buttons that lie on the canvas. */
const INSET = { side: 24, top: 52, bottom: 56 };
const PLUS_SIZE = 32;
const BADGE_HEIGHT = 12;
/** A container is shown by its head, and a step together with its exits. */
const FOCUS = { headWidth: 320, exitsHeight: 110, maxHeight: 180 };

export type FocusArea = Area & Partial<Pick<Box, "step">>;

export const boxOf = ({ boxes }: Drawing, name: string | undefined) =>
  name === undefined ? undefined : boxes.find((box) => !box.caption && (box.step?.name ?? START) === name);

export const areaOfPlus = (wire: Area, { head: [x, y] }: WireData): Area => ({
  x: wire.x + x - PLUS_SIZE / 2,
  y: wire.y + y - PLUS_SIZE / 2,
  width: PLUS_SIZE,
  height: PLUS_SIZE,
});

/** Fits the drawing at a zoom of `least` or more. What is still too large stays where it is, within its edges. */
export function fitted(view: View, { width, height }: Drawing, least: number): View {
  const [across, down] = [view.width - 2 * INSET.side, view.height - INSET.top - INSET.bottom];
  const zoom = Math.max(least, Math.min(1, across / width, down / height));
  const [spareX, spareY] = [across - width * zoom, down - height * zoom];
  const x = spareX > -1 ? INSET.side + spareX / 2 : Math.min(INSET.side, Math.max(view.x, INSET.side + spareX));
  const y = spareY > -1 ? INSET.top : Math.min(INSET.top, Math.max(view.y, INSET.top + spareY));
  return { ...view, zoom, x, y };
}

/** The view is left as it is if the box is in it. */
export function showing(view: View, box: FocusArea | undefined): View {
  if (!box) return view;
  const { x, y, zoom, width, height } = view;
  const [middle, top] = [(box.x + box.width / 2) * zoom, box.y * zoom];
  const half = (Math.min(box.width, FOCUS.headWidth) * zoom) / 2;
  const inRow = x + middle - half >= 0 && x + middle + half <= width;
  const hasExits = box.step !== undefined && box.step?.kind !== "done";
  const tall = Math.min(box.height + (hasExits ? FOCUS.exitsHeight : 0), FOCUS.maxHeight);
  const inColumn = y + top >= BADGE_HEIGHT && y + top + tall * zoom <= height;
  return { ...view, x: inRow ? x : width / 2 - middle, y: inColumn ? y : Math.min(INSET.top, height / 3 - top) };
}
