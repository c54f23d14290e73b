import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { Menu, MenuHeading, MenuItem } from "../components/Menu";
import { Outcome } from "../components/Outcome";
import { count } from "../lib/format";
import { Replay } from "../replay/Replay";
import type { Archive } from "./archive";

/** The replay of a shared file, with a way to choose among its episodes. */
export function SharedReplay({ archive }: { archive: Archive }) {
  const episodes = archive.episodes.map(({ detail }) => detail);
  const all = episodes.map(({ id }) => id);
  const fitTogether = (ids: string[]) => ids.join() in archive.alignments;
  const [shown, setShown] = useState(fitTogether(all) ? all : all.slice(0, 1));
  const toggle = (id: string) => {
    const next = all.filter((it) => (it === id) !== shown.includes(it));
    if (fitTogether(next)) setShown(next);
    else if (next.length > 0) setShown(all.filter((it) => it === id || it === shown[0]));
  };
  return (
    <main className="screen shared">
      <Replay
        ids={shown}
        title={
          <>
            <h1>Lurelab replay</h1>
            <span className="muted truncate">
              {[...new Set(episodes.map(({ study }) => study))].join(", ")}
            </span>
          </>
        }
        actions={
          all.length > 1 && (
            <Menu
              trigger={
                <Button>
                  {shown.length} of {count(all.length, "episode")} <ChevronDown aria-hidden />
                </Button>
              }
            >
              <MenuHeading>Choose one to add it or take it out</MenuHeading>
              {episodes.map((episode) => (
                <MenuItem
                  key={episode.id}
                  role="menuitemcheckbox"
                  aria-checked={shown.includes(episode.id)}
                  onSelect={() => toggle(episode.id)}
                >
                  <span className="grow truncate">
                    {episode.agent}
                    {episode.scripted && " (scripted)"} × {episode.condition}{" "}
                    <span className="muted">
                      {episode.task}, seed {episode.seed}
                    </span>
                  </span>
                  <Outcome episode={episode} />
                </MenuItem>
              ))}
            </Menu>
          )
        }
      />
    </main>
  );
}
