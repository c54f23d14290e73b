import { zoomIdentity, type ZoomTransform } from "d3-zoom";
import type { Hit } from "./geometry";
import { paint, penOf, PICTURES_FROM, type Scene } from "./paint";
import { Thumbnails } from "./Thumbnails";

/** A drawing that takes longer is not made for each frame of a movement, */
const SLOW_MS = 8;
/** but this often, and when the movement has rested for this long. */
const [STALE_MS, REST_MS] = [300, 80];

interface Drawing {
  canvas: HTMLCanvasElement;
  transform: ZoomTransform;
}

/** Keeps a moving map smooth, by moving a drawing of it where a new one would take too long. */
export class Painter {
  private readonly thumbnails: Thumbnails;
  /** The whole map from afar, and the view as it was last drawn. */
  private whole: Drawing | undefined;
  private near: (Drawing & { at: number; isSlow: boolean }) | undefined;
  private moved = { at: 0, to: zoomIdentity };
  private rest = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly askAgain: () => void,
  ) {
    this.thumbnails = new Thumbnails(askAgain);
  }

  /** After the scene, the size or the theme has changed. */
  forget(): void {
    this.whole = this.near = undefined;
  }

  draw(scene: Scene, transform: ZoomTransform, hovered: Hit | undefined): void {
    const now = performance.now();
    if (transform !== this.moved.to) this.moved = { at: now, to: transform };
    const { near, canvas } = this;
    if (transform.k <= PICTURES_FROM) {
      this.show([this.drawWhole(scene, transform.k)], transform);
    } else if (near?.isSlow && now - this.moved.at < REST_MS && now - near.at < STALE_MS) {
      // The far drawing fills in what the near one has not got, unless that covers the view.
      const [left, top] = near.transform.apply(transform.invert([0, 0]));
      const [right, bottom] = near.transform.apply(
        transform.invert([canvas.clientWidth, canvas.clientHeight]),
      );
      const covers =
        left >= 0 && top >= 0 && right <= canvas.clientWidth && bottom <= canvas.clientHeight;
      this.show(covers ? [near] : [this.drawWhole(scene, transform.k), near], transform);
      clearTimeout(this.rest);
      this.rest = window.setTimeout(this.askAgain, REST_MS);
    } else {
      const drawn = near?.canvas ?? sized(canvas.width, canvas.height);
      paint(drawn, scene, transform, hovered, this.thumbnails);
      this.show([{ canvas: drawn, transform }], transform);
      const at = performance.now();
      this.near = { canvas: drawn, transform, at, isSlow: at - now > SLOW_MS };
    }
  }

  /** At no more than twice the scale at which it is shown. */
  private drawWhole(scene: Scene, shownAt: number): Drawing {
    const scale = PICTURES_FROM / 2 ** Math.max(0, Math.floor(Math.log2(PICTURES_FROM / shownAt)));
    if (this.whole?.transform.k !== scale) {
      const [width, height] = scene.view.size.map((side) => side * scale * devicePixelRatio + 1);
      this.whole = { canvas: sized(width ?? 1, height ?? 1), transform: zoomIdentity.scale(scale) };
      paint(this.whole.canvas, scene, this.whole.transform, undefined, this.thumbnails);
    }
    return this.whole;
  }

  private show(drawings: Drawing[], { k, x, y }: ZoomTransform): void {
    const pen = penOf(this.canvas);
    if (!pen) return;
    pen.resetTransform();
    pen.fillStyle = getComputedStyle(this.canvas).getPropertyValue("--bg-sunken");
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    for (const { canvas, transform: from } of drawings) {
      const [scale, ratio] = [k / from.k, devicePixelRatio];
      pen.setTransform(
        scale,
        0,
        0,
        scale,
        (x - scale * from.x) * ratio,
        (y - scale * from.y) * ratio,
      );
      // Smoothing takes most of a frame, and only shrinking needs it.
      pen.imageSmoothingEnabled = scale < 1 && k <= PICTURES_FROM;
      pen.drawImage(canvas, 0, 0);
    }
  }
}

function sized(width: number, height: number): HTMLCanvasElement {
  return Object.assign(document.createElement("canvas"), { width, height });
}
