import type { Recording, RecordedPage } from "../bindings";
import { Assets, bytesOf } from "./offline/assets";
import { offlineEvents } from "./offline/events";
import { type PageEvents, PagePlayer, type StyleCache } from "./PagePlayer";
import type { Source } from "./source";
import { makeSeekable } from "./stream";

const PAGES_KEPT = 12;
const ADDRESS = /https?:\/\/[^\s"'\\)]+/g;

/**
 * Shows one page of a recording at a time, scaled to fit the element that it is given. A page and
 * its assets are read only when they are wanted, so a long recording opens as fast as a short one.
 */
export class RecordingPlayer {
  private readonly blobUrls: string[] = [];
  private readonly assets = new Assets([], (asset) => {
    // A page that was still being read would make addresses that nothing revokes.
    if (this.isDestroyed) return "";
    const url = URL.createObjectURL(new Blob([bytesOf(asset)], { type: asset.mime }));
    this.blobUrls.push(url);
    return url;
  });
  private readonly styles: StyleCache = { stylesWithHoverClass: new Map() };
  private readonly pages = new Map<string, Promise<PageEvents>>();
  private readonly resizes = new ResizeObserver(() => this.fit());
  private listed: Recording | undefined;
  private current: PagePlayer | null = null;
  private turn = 0;
  private isDestroyed = false;

  constructor(
    private readonly source: Source,
    private readonly episode: string,
    private readonly root: HTMLElement,
  ) {
    this.resizes.observe(root);
  }

  /** Null when nothing was recorded in that tab, and undefined when a later call came first. */
  async show(recording: Recording, tab: number, time: number) {
    const turn = ++this.turn;
    if (this.listed !== recording) this.assets.list(recording.assets);
    this.listed = recording;
    const own = recording.pages.filter((page) => page.tab === tab);
    const page = own.findLast((page) => page.time <= time) ?? own[0];
    const content = page && (await this.read(page));
    if (turn !== this.turn) return undefined;
    if (content !== this.current?.content) {
      this.current?.destroy();
      this.current = null;
      if (!page || !content) return null;
      this.current = new PagePlayer(page, content, this.root, this.styles);
      this.readAhead(recording.pages[recording.pages.indexOf(page) + 1]);
    }
    this.current?.seek(time);
    this.fit();
    return this.current;
  }

  destroy(): void {
    this.turn++;
    this.isDestroyed = true;
    this.resizes.disconnect();
    this.current?.destroy();
    this.current = null;
    for (const url of this.blobUrls) URL.revokeObjectURL(url);
  }

  private readAhead(page: RecordedPage | undefined): void {
    const shown = this.current;
    // Should it fail, it fails again when it is shown.
    const read = () => page && shown === this.current && void this.read(page).catch(() => null);
    setTimeout(read, 300);
  }

  private read(page: RecordedPage): Promise<PageEvents> {
    const key = [page.tab, page.first_chunk, page.skip, page.count].join();
    const content = this.pages.get(key) ?? this.makeOffline(page);
    this.pages.delete(key);
    this.pages.set(key, content);
    content.catch(() => this.pages.delete(key));
    for (const oldest of [...this.pages.keys()].slice(0, -PAGES_KEPT)) this.pages.delete(oldest);
    return content;
  }

  private async makeOffline(page: RecordedPage): Promise<PageEvents> {
    const json = await this.source.pageEvents(this.episode, page);
    // Most assets are named outright. Those that a stylesheet names turn up as it is rewritten.
    for (const address of new Set(json.match(ADDRESS))) this.assets.find(address, page.url);
    let events;
    do {
      await this.assets.fetchWanted(this.source.blobData);
      events = offlineEvents(json, this.assets);
    } while (this.assets.lacksSome);
    return { events: makeSeekable(events), hasCanvas: json.includes('"tagName":"canvas"') };
  }

  private fit(): void {
    if (!this.current) return;
    const { width, height } = this.current.size;
    const scale = Math.min(this.root.clientWidth / width, this.root.clientHeight / height);
    this.root.style.setProperty("--page-width", `${width}px`);
    this.root.style.setProperty("--page-height", `${height}px`);
    this.root.style.setProperty("--page-scale", String(scale));
  }
}
