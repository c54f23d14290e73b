import { createContext, use } from "react";
import type { commands } from "../bindings";

/** Where a replay reads from: the workspace in the window, an archive in a shared file. */
export type Source = Pick<
  typeof commands,
  "compare" | "recording" | "pageEvents" | "blobData" | "exchangeText"
>;

export const SourceContext = createContext<Source | null>(null);

export function useSource(): Source {
  const source = use(SourceContext);
  if (!source) throw new Error("a replay has no source");
  return source;
}

export const screenshotUrl = async (source: Source, blob: string) =>
  `data:image/jpeg;base64,${await source.blobData(blob)}`;
