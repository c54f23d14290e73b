// The replay outside the window. `npm run page-scripts` bundles it into the media crate.

import "../styles/tokens.css";
import "../styles/base.css";
import "../styles/screen.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Failure, Loading } from "../components/States";
import { listenForKeys } from "../lib/actions";
import { queries } from "../lib/queries";
import { SourceContext } from "../replay/source";
import { sourceOf, unpack } from "./archive";
import { SharedReplay } from "./SharedReplay";
import * as stills from "./stills";
import "./viewer.css";

async function openShared(packed: string, container: HTMLElement) {
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  listenForKeys();
  const root = createRoot(container);
  root.render(<Loading>Opening the replay…</Loading>);
  try {
    const archive = await unpack(packed);
    root.render(
      <QueryClientProvider client={queries}>
        <SourceContext value={sourceOf(archive)}>
          <SharedReplay archive={archive} />
        </SourceContext>
      </QueryClientProvider>,
    );
  } catch (error) {
    root.render(<Failure title="This file is damaged, or this browser is too old" error={error} />);
  }
}

const [packed, container] = ["archive", "root"].map((id) => document.getElementById(id));
if (packed && container) void openShared(packed.textContent, container);
else Object.assign(globalThis, { lurelabStills: stills });
