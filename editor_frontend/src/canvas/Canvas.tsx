import { ActionIcon } from "@mantine/core";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { memo, useMemo, useRef, useState } from "react";
import { drawFlow } from "../flow/layout/drawing";
import type { Flow } from "../flow/model";
import { useCamera } from "./camera";
import classes from "./canvas.module.css";
import { type Dragged, type Editing, type Gestures, GesturesContext } from "./gestures";
import { Overview } from "./Overview";
import { type View, areaOf } from "./panZoom";
import { type Dressing, type SceneNode, sceneOf } from "./scene";
import { StepNode } from "./StepNode";
import { WireNode } from "./WireNode";

export interface CanvasProps extends Dressing {
  flow: Flow;
  /** The step to keep in view. */
  focus?: string;
  onPick: Gestures["onPick"];
  onClear?: () => void;
  editing?: Editing;
}

// A small flow is drawn whole, so that the Tab key and the browser's own search reach all of it.
const DRAWN_WHOLE = 60;
const NEEDS_MAP = 14;
const [ZOOM_STEP, DOT_GAP] = [1.2, 20];
const UNPLACED: View = { x: 0, y: 0, zoom: 1, width: 0, height: 0 };

const ZoomButtons = memo(function ZoomButtons(props: { zoomBy: (factor: number) => void; fitAll: () => void }) {
  const zoomButtons = [
    { label: "Zoom in", icon: ZoomIn, act: () => props.zoomBy(ZOOM_STEP) },
    { label: "Zoom out", icon: ZoomOut, act: () => props.zoomBy(1 / ZOOM_STEP) },
    { label: "Show the whole flow", icon: Maximize, act: props.fitAll },
  ];
  return (
    <ActionIcon.Group className={classes.zoom}>
      {zoomButtons.map(({ label, icon: Icon, act }) => (
        <ActionIcon key={label} variant="default" size="lg" aria-label={label} title={label} onClick={act}>
          <Icon size={16} />
        </ActionIcon>
      ))}
    </ActionIcon.Group>
  );
});

function placed(node: SceneNode) {
  const { id, x, y, width, height, layer } = node;
  return (
    <div key={id} className={classes.node} style={{ width, height, zIndex: layer, translate: `${x}px ${y}px` }}>
      {node.type === "step" && <StepNode data={node.data} />}
      {node.type === "wire" && <WireNode data={node.data} />}
      {node.type === "caption" && <div className={classes.caption}>{node.text}</div>}
    </div>
  );
}

export function Canvas({ flow, focus, onPick, onClear, editing, ...dressing }: CanvasProps) {
  const pane = useRef<HTMLDivElement>(null);
  const drawing = drawFlow(flow);
  const { view, reveal: onReach, fitAll, zoomBy, centreOn } = useCamera(pane, drawing, focus);
  const [dragged, setDragged] = useState<Dragged>();
  const gestures = useMemo(
    () => ({ onPick, onReach, editing, dragged, setDragged }),
    [onPick, onReach, editing, dragged],
  );
  const { x, y, zoom } = view ?? UNPLACED;
  const inView = areaOf(view ?? UNPLACED);
  const nodes = sceneOf(flow, drawing, dressing, drawing.boxes.length > DRAWN_WHOLE ? inView : undefined);
  return (
    <div className={classes.canvas} data-ready={view && true} role="region" aria-label="Flow diagram">
      <div
        ref={pane}
        className={classes.pane}
        style={{ backgroundPosition: `${x}px ${y}px`, backgroundSize: `${DOT_GAP * zoom}px ${DOT_GAP * zoom}px` }}
        onClick={(event) => event.target === event.currentTarget && onClear?.()}
      >
        <div className={classes.sheet} style={{ transform: `translate(${x}px, ${y}px) scale(${zoom})` }}>
          <GesturesContext value={gestures}>{nodes.map(placed)}</GesturesContext>
        </div>
      </div>
      <ZoomButtons {...{ zoomBy, fitAll }} />
      {drawing.boxes.length > NEEDS_MAP && <Overview {...{ drawing, inView, centreOn, zoomBy }} />}
    </div>
  );
}
