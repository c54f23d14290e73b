import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { centreOf, type Hit, hitAt } from "./geometry";
import type { Scene } from "./paint";
import { Painter } from "./Painter";

/** A map on a canvas that pans and zooms. It draws at most once a frame, and outside React. */
export class Viewport {
  private scene: Scene | undefined;
  private transform = zoomIdentity;
  private hovered: Hit | undefined;
  private frame = 0;
  /** Until the user moves it, it keeps the whole of a growing map in view. */
  private follows = true;
  private readonly painter: Painter;
  private readonly zoom = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent([0.02, 2.5])
    .clickDistance(4);
  private readonly resizes = new ResizeObserver(() => this.resize());
  private readonly themes = new MutationObserver(() => this.resize());

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.painter = new Painter(canvas, () => this.redraw());
    this.zoom.on("zoom", (event: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      this.transform = event.transform;
      this.follows &&= !event.sourceEvent;
      this.redraw();
    });
    select(canvas).call(this.zoom).on("dblclick.zoom", null);
    this.resizes.observe(canvas);
    this.themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  close(): void {
    this.scene = undefined;
    this.resizes.disconnect();
    this.themes.disconnect();
    select(this.canvas).on(".zoom", null);
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.painter.forget();
    if (this.follows) this.fit();
    this.redraw();
  }

  fit(): void {
    const [width, height] = this.scene?.view.size ?? [1, 1];
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.max(
      0.02,
      Math.min(1, (clientWidth - 24) / width, (clientHeight - 24) / height),
    );
    this.place([width / 2, height / 2], scale);
    this.follows = true;
  }

  /** Close enough to read, unless it is that already. */
  reveal(state: number): void {
    if (!this.scene) return;
    const centre = centreOf(this.scene.view, state);
    const [x, y] = this.transform.apply(centre);
    const isInView =
      x > 90 && y > 80 && x < this.canvas.clientWidth - 90 && y < this.canvas.clientHeight - 80;
    if (isInView && this.transform.k >= 0.55) return;
    this.follows = false;
    this.place(centre, Math.max(this.transform.k, 0.8));
  }

  scaleBy(factor: number): void {
    this.follows = false;
    this.zoom.scaleBy(select(this.canvas), factor);
  }

  panBy(x: number, y: number): void {
    this.follows = false;
    this.zoom.translateBy(select(this.canvas), x / this.transform.k, y / this.transform.k);
  }

  /** Marks what is under the pointer, and returns it. */
  pointAt({ offsetX, offsetY }: MouseEvent): Hit | undefined {
    const point = this.transform.invert([offsetX, offsetY]);
    const hit = this.scene && hitAt(this.scene.view, point, 5 / this.transform.k);
    if (JSON.stringify(hit) !== JSON.stringify(this.hovered)) this.redraw();
    return (this.hovered = hit);
  }

  private place([x, y]: [number, number], scale: number): void {
    const middle = zoomIdentity.translate(
      this.canvas.clientWidth / 2,
      this.canvas.clientHeight / 2,
    );
    this.zoom.transform(select(this.canvas), middle.scale(scale).translate(-x, -y));
  }

  private resize(): void {
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    if (this.scene) this.show(this.scene);
  }

  private redraw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.scene) this.painter.draw(this.scene, this.transform, this.hovered);
    });
  }
}
