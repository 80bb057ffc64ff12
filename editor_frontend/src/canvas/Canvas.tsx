import { ActionIcon, useComputedColorScheme } from "@mantine/core";
import { Background, MiniMap, type Node, Panel, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { drawFlow } from "../flow/layout/drawing";
import type { Flow } from "../flow/model";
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
  onClear: () => void;
  editing?: Editing;
}

const NODE_TYPES = { step: StepNode, wire: WireNode, caption: CaptionNode };
// A small flow is drawn whole, so that the Tab key and the browser's own search reach all of it.
const DRAWN_WHOLE = 60;
const NEEDS_MAP = 14;

const miniColor = (node: Node) =>
  node.type === "step"
    ? node.data.isContainer
      ? "var(--mantine-color-teal-light)"
      : "var(--mantine-color-gray-5)"
    : "transparent";

function createScene() {
  let nodes: Node[] = [];
  return (...parts: [Flow, ReturnType<typeof drawFlow>, Dressing]) => (nodes = sceneOf(...parts, nodes));
}

function Surface(props: CanvasProps) {
  const { flow, marks, route, troubles, selected, toolTitle, focus, onPick, onClear, editing } = props;
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useMemo(() => drawFlow(flow), [flow]);
  const [scene] = useState(createScene);
  const nodes = useMemo(
    () => scene(flow, drawing, { marks, route, troubles, selected, toolTitle }),
    [scene, flow, drawing, marks, route, troubles, selected, toolTitle],
  );
  const camera = useCamera(frame, drawing, focus);
  const { zoomIn, zoomOut } = useReactFlow();
  const [dragged, setDragged] = useState<Dragged>();
  const onReach = camera.reveal;
  const gestures = useMemo(
    () => ({ onPick, onReach, editing, dragged, setDragged }),
    [onPick, onReach, editing, dragged],
  );
  const zoomButtons = [
    { label: "Zoom in", icon: ZoomIn, act: zoomIn },
    { label: "Zoom out", icon: ZoomOut, act: zoomOut },
    { label: "Show the whole flow", icon: Maximize, act: camera.fitAll },
  ];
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
          onMoveStart={(event) => event && camera.steer()}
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
          proOptions={{ hideAttribution: true }}
        >
          <Background gap={20} size={1.4} color="var(--canvas-dots)" />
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
                    camera.steer();
                    void act();
                  }}
                >
                  <Icon size={16} />
                </ActionIcon>
              ))}
            </ActionIcon.Group>
          </Panel>
          {drawing.boxes.length > NEEDS_MAP && (
            <MiniMap
              className={classes.map}
              width={140}
              height={110}
              nodeColor={miniColor}
              nodeStrokeWidth={0}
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
