import { Replayer } from "@rrweb/replay";
import { type eventWithTime, ReplayerEvents } from "@rrweb/types";
import type { Area, RecordedPage } from "../bindings";
import { areaOf } from "./geometry";
import { actedOn } from "./stream";

const CONTROLS = "a, button, input, label, select, summary, textarea";

/** rrweb's stylesheets as it has parsed them. A site's pages repeat the same ones. */
export type StyleCache = { stylesWithHoverClass: Map<string, string> };

export interface PageEvents {
  /** They are seekable, and begin with a snapshot. */
  events: eventWithTime[];
  hasCanvas: boolean;
}

/** Shows one page as it was at any time. The clock is ours: rrweb only ever seeks. */
export class PagePlayer {
  size: Pick<Area, "width" | "height">;
  private readonly replayer: Replayer;
  private shownUpTo = NaN;

  constructor(
    readonly page: RecordedPage,
    readonly content: PageEvents,
    root: HTMLElement,
    cache: StyleCache,
  ) {
    this.size = page;
    this.replayer = new Replayer(content.events, {
      root,
      mouseTail: false,
      showWarning: false,
      // The page must not take the keyboard from the transport.
      triggerFocus: false,
      // Frozen at its first frame, a dialog that fades in would never show.
      pauseAnimation: false,
      useVirtualDom: false,
      insertStyleRules: ["* { scroll-behavior: auto !important; }"],
    });
    Object.assign(this.replayer, { cache });
    this.replayer.iframe.title = "Recorded page";
    this.replayer.iframe.tabIndex = -1;
    this.replayer.on(ReplayerEvents.Resize, (size) => (this.size = size as Area));
  }

  get document(): Document | null {
    return this.replayer.iframe.contentDocument;
  }

  /** What is laid over the page goes in here, in the page's own pixels. */
  get wrapper(): HTMLElement {
    return this.replayer.wrapper;
  }

  /** Says whether anything changed. Before the page has loaded, it is shown as it loaded. */
  seek(time: number): boolean {
    const { events } = this.content;
    const start = events[0]?.timestamp ?? 0;
    const upTo = events.findLast(({ timestamp }) => timestamp <= time)?.timestamp ?? start;
    if (upTo === this.shownUpTo) return false;
    this.shownUpTo = upTo;
    // rrweb applies the events that come strictly before the offset.
    this.replayer.pause(upTo - start + 0.5);
    // A recorded modal dialog takes the focus when it opens.
    if (document.activeElement === this.replayer.iframe) this.replayer.iframe.blur();
    return true;
  }

  /** Resolves once the page's own pictures and fonts are in, and so its layout is final. */
  async loaded(): Promise<void> {
    const page = this.document;
    if (!page?.documentElement) return;
    // Fonts are asked for only by a layout.
    page.documentElement.getBoundingClientRect();
    const pending = [...page.images].filter((image) => !image.complete);
    const loading = Promise.allSettled([page.fonts.ready, ...pending.map((it) => it.decode())]);
    await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, 1000))]);
  }

  /** Those in frames and shadow roots too. */
  canvases(): HTMLElement[] {
    if (!this.content.hasCanvas) return [];
    const mirror = this.replayer.getMirror();
    const nodes = mirror.getIds().map((id) => mirror.getNode(id));
    return nodes.filter((it): it is HTMLElement => it?.nodeName === "CANVAS" && it.isConnected);
  }

  /** What an action reached in a span of time, where that is now, and when it was reached. */
  target(span: { acted: number; ended: number }): { area: Area; time: number } | null {
    const target = actedOn(this.content.events, Math.floor(span.acted), span.ended);
    const node = target && this.replayer.getMirror().getNode(target.id);
    if (!target || !this.document || node?.nodeType !== Node.ELEMENT_NODE) return null;
    const element = (node as Element).closest(CONTROLS) ?? (node as Element);
    return { area: areaOf(element, this.document), time: target.time };
  }

  destroy(): void {
    this.replayer.destroy();
  }
}
