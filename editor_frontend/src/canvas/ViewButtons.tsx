import { ActionIcon, Button } from "@mantine/core";
import { LocateFixed, Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { memo } from "react";
import type { Mode } from "./camera";
import classes from "./canvas.module.css";

interface Props {
  mode: Mode;
  /** The label of the button that follows the current step again. Without it there is no such button. */
  wayBack: string | undefined;
  setMode: (mode: Mode) => void;
  zoomBy: (factor: number) => void;
}

const ZOOM_STEP = 1.2;
const ZOOMS = [
  { label: "Zoom in", icon: ZoomIn, factor: ZOOM_STEP },
  { label: "Zoom out", icon: ZoomOut, factor: 1 / ZOOM_STEP },
];
const LABELLED = { variant: "default", size: "xs", h: 34, px: 8 };

export const ViewButtons = memo(function ViewButtons({ mode, wayBack, setMode, zoomBy }: Props) {
  return (
    <div className={classes.buttons}>
      <ActionIcon.Group>
        {ZOOMS.map(({ label, icon: Icon, factor }) => (
          <ActionIcon
            key={label}
            variant="default"
            size="lg"
            aria-label={label}
            title={label}
            onClick={() => zoomBy(factor)}
          >
            <Icon size={16} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
      <Button
        {...LABELLED}
        aria-label="Show the whole flow"
        aria-pressed={mode === "whole"}
        leftSection={<Maximize size={14} />}
        onClick={() => setMode(mode === "whole" ? "following" : "whole")}
      >
        Whole flow
      </Button>
      {wayBack && (
        <Button {...LABELLED} leftSection={<LocateFixed size={14} />} onClick={() => setMode("following")}>
          {wayBack}
        </Button>
      )}
    </div>
  );
});
