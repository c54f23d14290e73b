/** An image, font or stylesheet that a recorded page loaded. */
export interface RecordedAsset {
  url: string;
  mime: string;
  base64: string;
}

/** Gives an asset an address that needs no network. */
type Publish = (asset: RecordedAsset) => string;

export const asDataUrl: Publish = ({ mime, base64 }) =>
  `data:${/^[\w.+-]+\/[\w.+-]+/.exec(mime)?.[0] ?? "application/octet-stream"};base64,${base64}`;

export function bytesOf({ base64 }: { base64: string }): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** One whose content may not have been read yet. */
type ListedAsset = Omit<RecordedAsset, "base64"> & { blob?: string; base64?: string };

/** A recording's assets, looked up the way a page refers to them. */
export class Assets {
  /** Linked stylesheets as they have been rewritten, since every page of a site repeats them. */
  readonly sheets = new Map<string, string>();
  private readonly byUrl = new Map<string, ListedAsset>();
  private readonly published = new Map<RecordedAsset, string>();
  /** Those that were looked up before they had been read. */
  private readonly wanted = new Set<ListedAsset>();

  constructor(
    assets: ListedAsset[],
    private readonly publish: Publish = asDataUrl,
  ) {
    this.list(assets);
  }

  /** Adds those that are new, as a running episode's recording grows. */
  list(assets: ListedAsset[]): void {
    for (const asset of assets) {
      const file = locate(asset.url)?.file ?? asset.url;
      if (this.byUrl.has(file)) continue;
      this.byUrl.set(file, { ...asset });
      this.sheets.clear();
    }
  }

  get lacksSome(): boolean {
    return this.wanted.size > 0;
  }

  async fetchWanted(read: (blob: string) => Promise<string>): Promise<void> {
    const fetch = async (asset: ListedAsset) => {
      // One lost picture must not cost the whole page.
      asset.base64 = await read(asset.blob ?? "").catch(() => "");
      this.wanted.delete(asset);
    };
    await Promise.all([...this.wanted].map(fetch));
  }

  find(reference: string, base: string): RecordedAsset | undefined {
    const asset = this.byUrl.get(locate(reference, base)?.file ?? "");
    if (asset?.base64 !== undefined) return asset as RecordedAsset;
    if (asset) this.wanted.add(asset);
    return undefined;
  }

  /** What to write in place of `reference`, or null when the recording lacks it. */
  address(reference: string, base: string): string | null {
    if (/^\s*(#|data:)/i.test(reference)) return reference;
    const { file, fragment } = locate(reference, base) ?? { file: "", fragment: "" };
    const asset = this.find(reference, base);
    // The recorder makes references within the page absolute, such as one to an SVG gradient.
    if (!asset) return fragment && file === locate(base)?.file ? fragment : null;
    const address = this.published.get(asset) ?? this.publish(asset);
    this.published.set(asset, address);
    return address + fragment;
  }
}

function locate(reference: string, base?: string): { file: string; fragment: string } | null {
  try {
    // A base such as about:blank spoils nothing when the reference is absolute.
    const url = new URL(reference, base || undefined);
    const fragment = url.hash;
    url.hash = "";
    return { file: url.href, fragment };
  } catch {
    return null;
  }
}
