import { ActionIcon, useComputedColorScheme } from "@mantine/core";
import {
  Background,
  MiniMap,
  type MiniMapNodeProps,
  type Node,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { memo, useCallback, useMemo, useRef, useState } from "react";
import { type Drawing, drawFlow } from "../flow/layout/drawing";
import type { Flow } from "../flow/model";
import { same } from "../flow/tree";
import { MIN_ZOOM, useCamera } from "./camera";
import classes from "./canvas.module.css";
import { type Dragged, type Editing, type Gestures, GesturesContext } from "./gestures";
import { type Dressing, sceneOf } from "./scene";
import { CaptionNode, StepNode } from "./StepNode";
import { WireNode } from "./WireNode";

export interface CanvasProps extends Dressing {
  flow: Flow;
  /** The step to keep in view. */
  focus?: string;
  onPick: Gestures["onPick"];
  onClear?: () => void;
  editing?: Editing;
}

const NODE_TYPES = { step: StepNode, wire: WireNode, caption: CaptionNode };
// A small flow is drawn whole, so that the Tab key and the browser's own search reach all of it.
const DRAWN_WHOLE = 60;
const PRO_OPTIONS = { hideAttribution: true };
const NEEDS_MAP = 14;

const MiniStep = memo(function MiniStep({ id, x, y, width, height }: MiniMapNodeProps) {
  return id.startsWith("step ") && <rect {...{ x, y, width, height }} rx={12} className={classes.mini} />;
});

/** The checker's every answer brings a new, but mostly equal, dressing. */
function createScene() {
  let last: { drawing?: Drawing; dressing?: Dressing; nodes: Node[] } = { nodes: [] };
  return (flow: Flow, drawing: Drawing, dressing: Dressing) => {
    if (drawing !== last.drawing || !same(dressing, last.dressing))
      last = { drawing, dressing, nodes: sceneOf(flow, drawing, dressing, last.nodes) };
    return last.nodes;
  };
}

const ZoomButtons = memo(function ZoomButtons({ steer, fitAll }: Record<"steer" | "fitAll", () => void>) {
  const { zoomIn, zoomOut } = useReactFlow();
  const zoomButtons = [
    { label: "Zoom in", icon: ZoomIn, act: zoomIn },
    { label: "Zoom out", icon: ZoomOut, act: zoomOut },
    { label: "Show the whole flow", icon: Maximize, act: fitAll },
  ];
  return (
    <Panel position="bottom-left">
      <ActionIcon.Group>
        {zoomButtons.map(({ label, icon: Icon, act }) => (
          <ActionIcon
            key={label}
            variant="default"
            size="lg"
            aria-label={label}
            title={label}
            onClick={() => {
              steer();
              void act();
            }}
          >
            <Icon size={16} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
    </Panel>
  );
});

function Surface(props: CanvasProps) {
  const { flow, marks, route, troubles, selected, toolTitle, focus, onPick, onClear, editing } = props;
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useMemo(() => drawFlow(flow), [flow]);
  const [scene] = useState(createScene);
  const nodes = scene(flow, drawing, { marks, route, troubles, selected, toolTitle });
  const camera = useCamera(frame, drawing, focus);
  const [dragged, setDragged] = useState<Dragged>();
  const { reveal: onReach, steer } = camera;
  // Without an event it is the camera itself that moves.
  const onMoveStart = useCallback((event: unknown) => event && steer(), [steer]);
  const gestures = useMemo(
    () => ({ onPick, onReach, editing, dragged, setDragged }),
    [onPick, onReach, editing, dragged],
  );
  return (
    <div
      ref={frame}
      className={classes.canvas}
      data-ready={camera.isReady || undefined}
      role="region"
      aria-label="Flow diagram"
    >
      <GesturesContext value={gestures}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={NODE_TYPES}
          forceColorMode={useComputedColorScheme()}
          onInit={camera.onInit}
          onMoveStart={onMoveStart}
          onPaneClick={onClear}
          onlyRenderVisibleElements={drawing.boxes.length > DRAWN_WHOLE}
          minZoom={MIN_ZOOM}
          maxZoom={1.5}
          panOnScroll
          zoomOnDoubleClick={false}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          selectionKeyCode={null}
          multiSelectionKeyCode={null}
          panActivationKeyCode={null}
          proOptions={PRO_OPTIONS}
        >
          <Background gap={20} size={1.4} color="var(--canvas-dots)" />
          <ZoomButtons steer={camera.steer} fitAll={camera.fitAll} />
          {drawing.boxes.length > NEEDS_MAP && (
            <MiniMap
              className={classes.map}
              width={110}
              height={180}
              nodeComponent={MiniStep}
              pannable
              zoomable
              ariaLabel="Overview of the flow"
            />
          )}
        </ReactFlow>
      </GesturesContext>
    </div>
  );
}

export function Canvas(props: CanvasProps) {
  return (
    <ReactFlowProvider>
      <Surface {...props} />
    </ReactFlowProvider>
  );
}
