// What part of the drawing is in view, and who decides that.
import { type RefObject, useCallback, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Drawing } from "../flow/layout/drawing";
import { type Framed, READABLE, boxOf, fitted, showing } from "./framing";
import { MIN_ZOOM, type PanZoom, type View, panZoom } from "./panZoom";
import { START } from "./scene";

/** It follows the work at a readable size, shows the whole flow, or stays where its reader has moved it. */
export type Mode = "following" | "whole" | "steered";

/** `focus`, the step that the reader chose, is always brought into view; `at`, where a run is, only while following. */
export function useCamera(paneRef: RefObject<HTMLElement | null>, drawing: Drawing, focus?: string, at?: string) {
  const [view, setView] = useState<View>();
  const [mode, setMode] = useState<Mode>("following");
  const lens = useRef<PanZoom>(null);
  useLayoutEffect(() => {
    const made = (lens.current = panZoom(paneRef.current as HTMLElement, setView, () => setMode("steered")));
    return made.stop;
  }, [paneRef]);

  // A test that begins is followed, however the flow was moved while it was being written.
  const isRunning = at !== undefined;
  const [wasRunning, setWasRunning] = useState(isRunning);
  if (isRunning !== wasRunning) {
    setWasRunning(isRunning);
    if (isRunning && mode === "steered") setMode("following");
  }

  const frame = useEffectEvent(() => {
    if (!lens.current || mode === "steered") return;
    const fit = (from: View) => fitted(from, drawing, mode === "whole" ? MIN_ZOOM : READABLE);
    // Fitted twice: for the zoom at which to look for the step, and then to leave no empty space past the edges.
    lens.current.place(fit(showing(fit(lens.current.view()), boxOf(drawing, at ?? focus ?? START))));
  });
  useLayoutEffect(() => frame(), [mode, at, view?.width, view?.height, drawing.width, drawing.height]);

  const reveal = (box: Framed | undefined) => lens.current?.place(showing(lens.current.view(), box));
  const chosen = boxOf(drawing, focus);
  const revealChosen = useEffectEvent(() => reveal(chosen));
  useLayoutEffect(() => revealChosen(), [focus, chosen?.y]);

  // A panel that opens beneath the diagram must not cover the step that it is about.
  const lastHeight = useRef(0);
  const keepChosenInView = useEffectEvent(() => {
    if (!view) return;
    const { x, y } = showing({ ...view, height: lastHeight.current }, chosen);
    if (mode === "steered" && x === view.x && y === view.y) reveal(chosen);
    lastHeight.current = view.height;
  });
  useLayoutEffect(() => keepChosenInView(), [view?.height]);

  const zoomBy = useCallback((factor: number) => lens.current?.zoomBy(factor), []);
  const centreOn = useCallback((x: number, y: number) => lens.current?.centreOn(x, y), []);
  return { view, mode, setMode, reveal, zoomBy, centreOn };
}
