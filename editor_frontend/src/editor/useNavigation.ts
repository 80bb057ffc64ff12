// What is selected, which panel is open, and where the cursor should go.
import { useCallback, useMemo, useState, type SetStateAction } from "react";
import { START } from "../canvas/scene";
import type { Flow, Spot } from "../flow/model";
import { findStep } from "../flow/places";
import { shownAs } from "../flow/questions";

export type Panel = "step" | "settings" | "test" | "versions" | "describe" | "triggers";

const belongsToStart = ({ step, keys }: Spot): boolean => step === null && (keys[0] === "input" || keys[0] === "start");

const panelOf = (spot: Spot): Panel => (spot.step !== null || belongsToStart(spot) ? "step" : "settings");
const toggled = (names: string[], name: string) =>
  names.includes(name) ? names.filter((other) => other !== name) : [...names, name];

/** The node on which a setting is shown. The flow's own settings have none. */
export function nodeOf(flow: Flow, spot: Spot): string | undefined {
  if (spot.step !== null) return shownAs(flow, spot.step);
  return belongsToStart(spot) ? START : undefined;
}

export function useNavigation(flow: Flow) {
  const [chosen, setChosen] = useState([START]);
  const [panel, choosePanel] = useState<Panel>(location.search === "?panel=triggers" ? "triggers" : "step");
  // Only a narrow screen, where the panel takes the diagram's room, ever folds it away.
  const [isFolded, setFolded] = useState(panel === "step");
  const setPanel = useCallback((next: Panel) => {
    choosePanel(next);
    setFolded(false);
  }, []);
  const [wanted, setWanted] = useState<Spot>();
  const selected = useMemo(() => {
    const present = chosen.filter((name) => findStep(flow, name)).map((name) => shownAs(flow, name));
    return present.length ? present : [START];
  }, [flow, chosen]);

  const show = useCallback((steps: SetStateAction<string[]>, next: Panel, spot?: Spot) => {
    setChosen(steps);
    choosePanel(next);
    setFolded(false);
    setWanted(spot);
  }, []);
  const select = useCallback((steps: string[]) => show(steps, "step"), [show]);
  const pick = useCallback(
    (name: string, adds: boolean) => show((old) => (adds ? toggled(old, name) : [name]), "step"),
    [show],
  );
  const goTo = useCallback((spot: Spot) => show([spot.step ?? START], panelOf(spot), { ...spot }), [show]);
  const narrow = useCallback(() => setChosen((old) => old.slice(-1)), []);
  return { narrow, selected, panel, wanted, isFolded, setFolded, setPanel, select, pick, goTo };
}

export type Navigation = ReturnType<typeof useNavigation>;
