import { Input, Stack } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { type ReactNode, createContext, useContext, useState } from "react";
import type { Spot } from "../../flow/model";
import { read } from "../../flow/places";
import { startsWith } from "../../flow/tree";
import { useEditor } from "../context";
import { marking } from "./setting";
import classes from "./settings.module.css";

interface FrameProps {
  spot: Spot;
  label?: string;
  description?: string;
  error?: string;
  children: ReactNode;
}

/** A label, a hint and a problem around controls that name themselves. */
export function Frame({ spot, label, description, error, children }: FrameProps) {
  return (
    <div className={classes.frame} {...marking(spot)}>
      {label && <Input.Label labelElement="div">{label}</Input.Label>}
      {description && <Input.Description>{description}</Input.Description>}
      <Stack gap={6} mt={description ? 5 : 0}>
        {children}
      </Stack>
      {error && <Input.Error mt={5}>{error}</Input.Error>}
    </div>
  );
}

/** A closed fold draws nothing, which keeps a form quick, unless a setting is being looked for. */
export const FoldsSearched = createContext(false);

interface FoldProps {
  title: string;
  spot: Spot;
  /** Keys of the object at `spot`. It starts open if one of them is set. */
  keys?: string[];
  /** Its other keys. A problem with any key opens it. */
  holds?: string[];
  children: ReactNode;
}

/** Rare settings. */
export function Fold({ title, spot, keys = [], holds = [], children }: FoldProps) {
  const { flow, problems } = useEditor();
  const hasProblem = problems.some(
    (problem) =>
      problem.spot.step === spot.step &&
      [...keys, ...holds].some((key) => startsWith(problem.spot.keys, [...spot.keys, key])),
  );
  const isSearched = useContext(FoldsSearched);
  const [isOpen, setOpen] = useState(() =>
    keys.some((key) => read(flow, { step: spot.step, keys: [...spot.keys, key] }) !== undefined),
  );
  return (
    <details
      className={classes.fold}
      open={isOpen || hasProblem}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight size={16} aria-hidden />
        {title}
      </summary>
      {(isOpen || hasProblem || isSearched) && (
        <Stack gap="sm" py="xs">
          {children}
        </Stack>
      )}
    </details>
  );
}

/** The button stands beside `head`, but the Tab key comes to it only after all that there is to fill in. */
export function Removable({ head, button, children }: { head: ReactNode; button: ReactNode; children: ReactNode }) {
  return (
    <div className={classes.removable}>
      <Row>{head}</Row>
      <div className={classes.stack}>{children}</div>
      {button}
    </div>
  );
}

export function Row({ children }: { children: ReactNode }) {
  return <div className={classes.row}>{children}</div>;
}
