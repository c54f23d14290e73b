import { join } from "node:path";

export const TARGET = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "..", "target");

export const binary = (name: string) => join(TARGET, process.env.LURELAB_PROFILE ?? "debug", name);
