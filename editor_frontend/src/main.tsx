import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./ui/styles.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queries";
import { App } from "./app/App";
import { styleNonce } from "./ui/styleNonce";
import { cssVariables, theme } from "./ui/theme";

// The scroll lock of Mantine's dialogs looks for the nonce under this name.
Object.assign(window, { __webpack_nonce__: styleNonce() });

createRoot(document.getElementById("root")!).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={cssVariables}
    defaultColorScheme="auto"
    getStyleNonce={styleNonce}
  >
    <QueryClientProvider client={queryClient}>
      <Notifications position="bottom-center" />
      <App />
    </QueryClientProvider>
  </MantineProvider>,
);
