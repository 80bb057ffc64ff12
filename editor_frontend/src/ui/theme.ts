import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "Noto Sans", Arial, sans-serif';

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  fontFamily: FONT,
  headings: { fontFamily: FONT, fontWeight: "650" },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600 } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Textarea: { defaultProps: { autosize: true } },
    Popover: { defaultProps: { clickOutsideCapture: true } }, // the canvas keeps a press to itself
    PasswordInput: { defaultProps: { visibilityToggleButtonProps: { "aria-label": "Show what is typed" } } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } } },
  },
});

// Mantine's own shades of these miss a contrast of 4.5 to 1, as text and under white text.
const DEEP = {
  red: "#b42318",
  green: "#1a6b30",
  teal: "#066649",
  yellow: "#7a5200",
  orange: "#a03a06",
  blue: "#145a9c",
  gray: "#495057",
};

function shades(scheme: "light" | "dark"): Record<string, string> {
  const entries = Object.entries(DEEP).flatMap(([name, deep]) => {
    const color = `--mantine-color-${name}`;
    const text = scheme === "light" ? deep : `var(${color}-3)`;
    return [
      [`${color}-filled`, deep],
      [`${color}-filled-hover`, `color-mix(in srgb, ${deep}, black 15%)`],
      [`${color}-text`, text],
      [`${color}-outline`, text],
      [`${color}-light-color`, text],
    ] as const;
  });
  return Object.fromEntries(entries);
}

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...shades("light"),
    "--mantine-color-dimmed": "#5b6470",
    "--mantine-color-placeholder": "#687280",
    "--mantine-color-error": DEEP.red,
    "--mantine-color-indigo-light-color": "#2f45ae", // on the darker ground under the mouse, too
    "--app-backdrop": "#f6f7fb",
  },
  dark: {
    ...shades("dark"),
    "--mantine-color-text": "#e2e4e9",
    "--mantine-color-dimmed": "#a9adb6",
    "--mantine-color-placeholder": "#9a9ea8",
    "--mantine-color-error": "var(--mantine-color-red-4)",
    "--mantine-color-yellow-light-color": "var(--mantine-color-yellow-2)",
    "--mantine-color-anchor": "var(--mantine-color-indigo-3)",
    "--mantine-color-indigo-text": "var(--mantine-color-indigo-3)",
    "--app-backdrop": "var(--mantine-color-dark-8)",
  },
});
