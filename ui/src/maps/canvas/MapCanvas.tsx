import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";
import { IconButton } from "../../components/Button";
import type { Hit } from "./geometry";
import type { Scene } from "./paint";
import { Viewport } from "./Viewport";

const STRIDE = 80;
const KEYS: Record<string, (viewport: Viewport) => void> = {
  "+": (it) => it.scaleBy(1.4),
  "=": (it) => it.scaleBy(1.4),
  "-": (it) => it.scaleBy(1 / 1.4),
  "0": (it) => it.fit(),
  ArrowLeft: (it) => it.panBy(STRIDE, 0),
  ArrowRight: (it) => it.panBy(-STRIDE, 0),
  ArrowUp: (it) => it.panBy(0, STRIDE),
  ArrowDown: (it) => it.panBy(0, -STRIDE),
};

interface MapCanvasProps extends Scene {
  /** `extend` is whether Shift was down. */
  onHit: (hit: Hit | undefined, extend: boolean) => void;
}

export function MapCanvas({ view, selected, path, found, onHit }: MapCanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewport = useRef<Viewport>(null);
  useEffect(() => {
    const opened = (viewport.current = canvas.current && new Viewport(canvas.current));
    return () => opened?.close();
  }, []);
  useEffect(
    () => viewport.current?.show({ view, selected, path, found }),
    [view, selected, path, found],
  );
  useEffect(() => void (selected !== undefined && viewport.current?.reveal(selected)), [selected]);

  const press = (key: string) => viewport.current && KEYS[key]?.(viewport.current);
  const onKeyDown = (event: KeyboardEvent) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    press(event.key);
  };
  const onMouseMove = ({ nativeEvent, currentTarget }: MouseEvent<HTMLCanvasElement>) => {
    const hit = viewport.current?.pointAt(nativeEvent);
    const edge = hit && "edge" in hit ? view.edges[hit.edge] : undefined;
    const state = hit && "state" in hit ? view.states[hit.state] : undefined;
    currentTarget.title = edge ? `Replay: ${edge.action}` : (state?.title ?? "");
    currentTarget.style.cursor = hit ? "pointer" : "";
  };
  return (
    <div className="map-canvas">
      <canvas
        ref={canvas}
        role="img"
        aria-label="The map. Its states are listed beside it."
        tabIndex={0}
        onKeyDown={onKeyDown}
        onMouseMove={onMouseMove}
        onClick={(event) => onHit(viewport.current?.pointAt(event.nativeEvent), event.shiftKey)}
      />
      <div className="row map-tools">
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => press("-")} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => press("+")} />
        <IconButton icon={Maximize} label="Show the whole map" onClick={() => press("0")} />
        <span className="map-kind" data-kind="dialog" /> Dialog
        <span className="map-kind" data-kind="error" /> Error
      </div>
    </div>
  );
}
