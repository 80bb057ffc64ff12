// Which part of the drawing is in view.
import { type RefObject, useCallback, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Drawing } from "../flow/layout/drawing";
import { type FocusArea, READABLE_ZOOM, boxOf, fitted, showing } from "./framing";
import { MIN_ZOOM, type PanZoom, type View, panZoom } from "./panZoom";
import { START } from "./scene";

/** The view follows the current step, fits the whole flow, or stays where the user moved it. */
export type Mode = "following" | "whole" | "manual";

/** `focus`, the step that the reader chose, is always brought into view; `at`, where a run is, only while following. */
export function useCamera(paneRef: RefObject<HTMLElement | null>, drawing: Drawing, focus?: string, at?: string) {
  const [view, setView] = useState<View>();
  const [mode, setMode] = useState<Mode>("following");
  const controller = useRef<PanZoom>(null);
  useLayoutEffect(() => {
    const made = (controller.current = panZoom(paneRef.current as HTMLElement, setView, () => setMode("manual")));
    return made.stop;
  }, [paneRef]);

  // When a test starts, the view follows it again even if the user had moved it.
  const isRunning = at !== undefined;
  const [wasRunning, setWasRunning] = useState(isRunning);
  if (isRunning !== wasRunning) {
    setWasRunning(isRunning);
    if (isRunning && mode === "manual") setMode("following");
  }

  const frame = useEffectEvent(() => {
    if (!controller.current || mode === "manual") return;
    const fit = (from: View) => fitted(from, drawing, mode === "whole" ? MIN_ZOOM : READABLE_ZOOM);
    // Fitted twice: for the zoom at which to look for the step, and then to leave no empty space past the edges.
    controller.current.place(fit(showing(fit(controller.current.view()), boxOf(drawing, at ?? focus ?? START))));
  });
  useLayoutEffect(() => frame(), [mode, at, view?.width, view?.height, drawing.width, drawing.height]);

  const reveal = (box: FocusArea | undefined) => controller.current?.place(showing(controller.current.view(), box));
  const chosen = boxOf(drawing, focus);
  const revealChosen = useEffectEvent(() => reveal(chosen));
  useLayoutEffect(() => revealChosen(), [focus, chosen?.y]);

  // A panel that opens beneath the diagram must not cover the step that it is about.
  const lastHeight = useRef(0);
  const keepChosenInView = useEffectEvent(() => {
    if (!view) return;
    const { x, y } = showing({ ...view, height: lastHeight.current }, chosen);
    if (mode === "manual" && x === view.x && y === view.y) reveal(chosen);
    lastHeight.current = view.height;
  });
  useLayoutEffect(() => keepChosenInView(), [view?.height]);

  const zoomBy = useCallback((factor: number) => controller.current?.zoomBy(factor), []);
  const centreOn = useCallback((x: number, y: number) => controller.current?.centreOn(x, y), []);
  return { view, mode, setMode, reveal, zoomBy, centreOn };
}
