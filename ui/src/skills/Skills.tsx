import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { route, type SkillsRoute } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Empty, ErrorNotice, Failure, Loading } from "../components/States";
import { fileName } from "../lib/format";
import { ReplayScreen } from "../workbench/ReplayScreen";
import { LibraryField } from "./LibraryField";
import { LibraryScreen } from "./LibraryScreen";
import { refreshSkills, useLibraries } from "./queries";
import "./Skills.css";

export function Skills({ route, studies }: { route: SkillsRoute; studies: StudySummary[] }) {
  const { data: libraries, error, refetch } = useLibraries();
  const [isOpening, setOpening] = useState(false);
  if (error)
    return <Failure title="The libraries cannot be listed" error={error} onRetry={refetch} />;
  if (!libraries) return <Loading>Listing the libraries</Loading>;
  const folder = route.library ?? libraries[0];
  return (
    <>
      <div className="screen" inert={route.replay !== undefined}>
        {folder === undefined ? (
          <>
            <header className="row screen-header">
              <h1>Skills</h1>
            </header>
            <Empty
              icon={Sparkles}
              title="No library of skills yet"
              actions={
                <Button variant="primary" onClick={() => setOpening(true)}>
                  New or open library…
                </Button>
              }
            >
              An agent practises on a site and keeps what worked as programs, which it then calls as
              one action. A successful episode can become one too, from its replay’s menu.
            </Empty>
          </>
        ) : (
          <LibraryScreen
            key={folder}
            folder={folder}
            libraries={libraries}
            chosen={route.skill}
            runs={studies.filter(({ library }) => library === folder)}
            onOpenAnother={() => setOpening(true)}
          />
        )}
      </div>
      {route.replay && (
        <ReplayScreen study={{ name: fileName(folder ?? "") }} ids={route.replay} back="Skills" />
      )}
      {isOpening && <OpenDialog onClose={() => setOpening(false)} />}
    </>
  );
}

function OpenDialog({ onClose }: { onClose: () => void }) {
  const [folder, setFolder] = useState("");
  const opening = useMutation({
    mutationFn: async () => {
      const library = await commands.openLibrary(folder);
      await refreshSkills();
      route.set({ screen: "skills", library });
      onClose();
    },
  });
  return (
    <Dialog
      title="New or open library"
      description="A library is a folder with a JavaScript file for each skill, fit for git. One that does not exist is made."
      onClose={onClose}
      onSubmit={() => opening.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!folder.trim() || opening.isPending}>
          Open
        </Button>
      }
    >
      <LibraryField
        placeholder="A name within Documents, or a path"
        value={folder}
        onChange={setFolder}
      />
      <ErrorNotice error={opening.error} />
    </Dialog>
  );
}
