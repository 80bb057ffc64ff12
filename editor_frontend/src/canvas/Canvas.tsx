import { type FocusEvent, useMemo, useRef, useState } from "react";
import { useToolsByName } from "../tools/queries";
import { drawFlow } from "../flow/layout/drawing";
import type { Flow } from "../flow/model";
import { shownAs } from "../flow/questions";
import { useCamera } from "./camera";
import classes from "./canvas.module.css";
import { READABLE_ZOOM, areaOfPlus, boxOf } from "./framing";
import { type Dragged, type Editing, type Gestures, GesturesContext } from "./gestures";
import { Overview } from "./Overview";
import { type View, areaOf } from "./panZoom";
import { type Decorations, type SceneNode, sceneOf } from "./scene";
import { StepNode } from "./StepNode";
import { ViewButtons } from "./ViewButtons";
import { WireNode } from "./WireNode";

interface Props extends Omit<Decorations, "tools"> {
  flow: Flow;
  /** The step to bring into view. */
  focus?: string;
  onPick: Gestures["onPick"];
  onClear?: () => void;
  editing?: Editing;
}

// A small flow is drawn whole, so that the Tab key and the browser's own search reach all of it.
const MAX_UNCULLED_STEPS = 60;
const OVERVIEW_FROM_STEPS = 14;
const DOT_GAP = 20;
const UNPLACED: View = { x: 0, y: 0, zoom: 1, width: 0, height: 0 };

export function Canvas({ flow, focus, onPick, onClear, editing, ...decorations }: Props) {
  const pane = useRef<HTMLDivElement>(null);
  const tools = useToolsByName();
  const drawing = drawFlow(flow, tools);
  const [chosen, at] = [focus, decorations.at].map((name) => name && shownAs(flow, name));
  const { view, mode, setMode, reveal, zoomBy, centreOn } = useCamera(pane, drawing, chosen, at);
  const [dragged, setDragged] = useState<Dragged>();
  const gestures = useMemo(() => ({ onPick, editing, dragged, setDragged }), [onPick, editing, dragged]);
  const { x, y, zoom } = view ?? UNPLACED;
  const inView = areaOf(view ?? UNPLACED);
  const drawn = drawing.boxes.length > MAX_UNCULLED_STEPS ? inView : undefined;
  const nodes = sceneOf(flow, drawing, { ...decorations, tools }, drawn);
  const wayBack = at !== undefined ? "Follow the run" : zoom < READABLE_ZOOM ? "Reading size" : undefined;

  function placed(node: SceneNode) {
    const { id, x, y, width, height, layer } = node;
    const onTabbedTo = ({ target }: FocusEvent) => {
      if (!target.matches(":focus-visible")) return;
      if (node.type === "step") reveal(boxOf(drawing, node.data.name));
      if (node.type === "wire") reveal(areaOfPlus(node, node.data));
    };
    const style = { width, height, zIndex: layer, translate: `${x}px ${y}px` };
    return (
      <div key={id} className={classes.node} style={style} onFocus={onTabbedTo}>
        {node.type === "step" && <StepNode data={node.data} />}
        {node.type === "wire" && <WireNode data={node.data} />}
        {node.type === "caption" && <div className={classes.caption}>{node.text}</div>}
      </div>
    );
  }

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
      <ViewButtons {...{ mode, setMode, zoomBy }} wayBack={mode === "following" ? undefined : wayBack} />
      {drawing.boxes.length > OVERVIEW_FROM_STEPS && <Overview {...{ drawing, inView, centreOn, zoomBy }} />}
    </div>
  );
}
