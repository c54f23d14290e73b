import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { lastingStorage } from "../lib/stored";
import "./Split.css";

interface SplitProps {
  /** The name under which its sizes are remembered. */
  id: string;
  orientation: "horizontal" | "vertical";
  /** The first part's share at first, in percent. */
  share: number;
  children: [ReactNode, ReactNode];
}

/** Two parts, with a line between them to drag or to move with the arrow keys. */
export function Split({ id, orientation, share, children: [first, second] }: SplitProps) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    storage: lastingStorage,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      className="split"
      orientation={orientation}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      <Panel id={`${id}-first`} className="split-part" defaultSize={`${share}%`} minSize={180}>
        {first}
      </Panel>
      <Separator className="split-line" aria-label="Resize" />
      <Panel id={`${id}-second`} className="split-part" minSize={72}>
        {second}
      </Panel>
    </Group>
  );
}
