import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { commands } from "../bindings";
import { Keys } from "../components/Menu";
import { ACTION_GROUPS, ACTIONS, perform, useAction, useOffers } from "../lib/actions";
import "./Palette.css";
import { useStudies } from "./queries";
import { replay, route, showStudy } from "./route";

/** Every action that the screen offers, every study, and any episode by its id. */
export function Palette() {
  const [isOpen, setOpen] = useState(false);
  const chosen = useRef<() => void>(null);
  useAction("palette", () => setOpen(true));
  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Portal>
        <Dialog.Overlay className="dialog-scrim">
          <Dialog.Content
            className="dialog palette"
            aria-describedby={undefined}
            // Once the palette has let go of the keyboard, so that what it opens can take it.
            onCloseAutoFocus={() => {
              chosen.current?.();
              chosen.current = null;
            }}
          >
            <Dialog.Title hidden>Command palette</Dialog.Title>
            <Choices
              onChoose={(action) => {
                chosen.current = action;
                setOpen(false);
              }}
            />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Choices({ onChoose }: { onChoose: (action: () => void) => void }) {
  const [typed, setTyped] = useState("");
  const offers = useOffers();
  const studies = useStudies().data ?? [];
  const id = typed.trim();
  const episode = useQuery({
    queryKey: ["episode", id],
    queryFn: () => commands.episode(id),
    enabled: /^[\da-f-]{6,36}$/i.test(id),
  }).data;
  const words = id.toLowerCase().split(/\s+/);
  const fits = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = studies.filter(({ name }) => fits(name));
  const groups = ACTION_GROUPS.map(([name, ids]) => {
    const offered = ids.filter((id) => id !== "palette" && offers.has(id));
    return [name, offered.filter((id) => fits(`${ACTIONS[id].label} ${name}`))] as const;
  }).filter(([, ids]) => ids.length > 0);

  return (
    <Command label="Go to or do" shouldFilter={false} loop vimBindings={false}>
      <Command.Input
        className="input"
        placeholder="An action, a study, or an episode’s id"
        value={typed}
        onValueChange={setTyped}
      />
      <Command.List label="Matches">
        {episode && (
          <Command.Item
            className="row menu-item"
            onSelect={() =>
              onChoose(() => {
                route.set({ screen: "study", study: episode.study, tab: "episodes" });
                replay([episode.id]);
              })
            }
          >
            <span className="truncate">
              Replay {episode.agent} × {episode.condition}
            </span>
            <span className="muted truncate">
              {episode.study}, {episode.task}
            </span>
          </Command.Item>
        )}
        {groups.map(([name, ids]) => (
          <Command.Group key={name} heading={name}>
            {ids.map((id) => (
              <Command.Item
                key={id}
                value={id}
                className="row menu-item"
                onSelect={() => onChoose(() => perform(id))}
              >
                <span className="grow">{ACTIONS[id].label}</span>
                <Keys id={id} />
              </Command.Item>
            ))}
          </Command.Group>
        ))}
        {found.length > 0 && (
          <Command.Group heading="Studies">
            {found.map(({ name, running }, index) => (
              <Command.Item
                key={name}
                value={`study ${index}`}
                className="row menu-item"
                onSelect={() => onChoose(() => showStudy(name, running ? "live" : "results"))}
              >
                <span className="truncate">{name}</span>
              </Command.Item>
            ))}
          </Command.Group>
        )}
      </Command.List>
      <Command.Empty className="muted">Nothing of that name is on offer here.</Command.Empty>
    </Command>
  );
}
