import { lastingStorage, Stored, useStored } from "../lib/stored";

const DEFAULTS = {
  alignBy: "step" as "step" | "time",
  skipWaiting: true,
  speed: 1,
  view: "page" as "page" | "screenshot",
  zoomed: false,
  patterns: false,
  details: true,
  /** The detail tab of one episode, and that of several. */
  tabOfOne: "Observation",
  tabOfSeveral: "Steps",
  onlyDifferences: true,
  sinceLastStep: false,
  wholeLog: false,
};
export type Preferences = typeof DEFAULTS;

const stored = new Stored<Partial<Preferences>>(lastingStorage, "replay", {});

export const usePreferences = (): Preferences => ({ ...DEFAULTS, ...useStored(stored) });
export const prefer = (change: Partial<Preferences>) => stored.set({ ...stored.get(), ...change });
