import { commands, type Moment } from "../../bindings";
import { bytesOf } from "../../replay/offline/assets";

const AT_ONCE = 3;
const RETRY_MS = 1500;

/** Loads the pictures that are asked for while drawing, a few at a time. */
export class Thumbnails {
  private readonly known = new Map<string, ImageBitmap | null>();
  private loading = 0;

  constructor(private readonly onLoad: () => void) {}

  /** What is not there yet is asked for again by the drawing that each arrival brings about. */
  get(seen: Moment | null): ImageBitmap | null {
    if (!seen) return null;
    const key = `${seen.episode} ${seen.step}`;
    if (!this.known.has(key) && this.loading < AT_ONCE) void this.load(key, seen);
    return this.known.get(key) ?? null;
  }

  private async load(key: string, seen: Moment): Promise<void> {
    this.known.set(key, null);
    this.loading += 1;
    const jpeg = await commands.thumbnail(seen).catch(() => null);
    if (jpeg) {
      const bytes = bytesOf({ base64: jpeg });
      this.known.set(key, await createImageBitmap(new Blob([bytes])).catch(() => null));
    } else {
      // A state is on the map before the step that shows it is stored.
      setTimeout(() => this.known.delete(key) && this.onLoad(), RETRY_MS);
    }
    this.loading -= 1;
    this.onLoad();
  }
}
