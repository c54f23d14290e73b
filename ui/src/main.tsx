import "@fontsource-variable/inter";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/screen.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { installMenu } from "./app/nativeMenu";
import { followTheme } from "./app/theme";
import { commands } from "./bindings";
import { loadDrafts } from "./design/drafts";
import { listenForKeys } from "./lib/actions";
import { queries } from "./lib/queries";
import { SourceContext } from "./replay/source";

followTheme();
listenForKeys();
void installMenu();
loadDrafts(await commands.workspaceFolder());
createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <SourceContext value={commands}>
        <App />
      </SourceContext>
    </QueryClientProvider>
  </StrictMode>,
);
