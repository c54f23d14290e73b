import { useMutation } from "@tanstack/react-query";
import { Ellipsis, GitCompare, GraduationCap, ListChecks, Sparkles } from "lucide-react";
import { useState } from "react";
import { route, showStudy } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Select } from "../components/Form";
import { Menu, MenuItem } from "../components/Menu";
import { Name } from "../components/Name";
import { Empty, Failure, Loading, Spinner, Warnings } from "../components/States";
import { complain } from "../lib/complaint";
import { fileName } from "../lib/format";
import { StandingBadge } from "./badges";
import { CompareDialog } from "./CompareDialog";
import { LearnDialog } from "./LearnDialog";
import { PortDialog } from "./PortDialog";
import { refreshSkills, useLibrary } from "./queries";
import { SkillPane } from "./SkillPane";
import { SourceEditor } from "./SourceEditor";
import { TestDialog } from "./TestDialog";

/** No skill can have this name. */
const NEW = "+";

interface LibraryScreenProps {
  folder: string;
  libraries: string[];
  chosen: string | undefined;
  /** The studies that learn, test and port its skills. */
  runs: StudySummary[];
  onOpenAnother: () => void;
}

export function LibraryScreen({
  folder,
  libraries,
  chosen,
  runs,
  onOpenAnother,
}: LibraryScreenProps) {
  const { data: library, error, refetch } = useLibrary(folder);
  const [open, setOpen] = useState<"learn" | "compare" | "port" | "test">();
  const close = () => setOpen(undefined);
  const forget = useMutation({
    mutationFn: () => commands.forgetLibrary(folder).then(refreshSkills),
    onSuccess: () => route.set({ screen: "skills" }),
    onError: complain,
  });
  const skills = library?.skills ?? [];
  const skill = skills.find(({ name }) => name === chosen) ?? skills[0];
  const choose = (skill: string) => route.set({ screen: "skills", library: folder, skill });
  const folders = [...new Set([...libraries, folder])];
  const label = (it: string) =>
    folders.some((other) => other !== it && fileName(other) === fileName(it)) ? it : fileName(it);
  const learn = (
    <Button variant="primary" icon={GraduationCap} onClick={() => setOpen("learn")}>
      Learn…
    </Button>
  );

  const content = () => {
    if (error)
      return <Failure title="The library cannot be read" error={error} onRetry={refetch} />;
    if (!library) return <Loading>Reading the library</Loading>;
    if (chosen === NEW) return <SourceEditor folder={folder} skill={undefined} onSaved={choose} />;
    if (skill) return <SkillPane key={skill.name} folder={folder} skill={skill} onSaved={choose} />;
    return (
      <Empty
        icon={Sparkles}
        title="This library has no skill yet"
        actions={
          <>
            {learn}
            <Button onClick={() => choose(NEW)}>Write one</Button>
          </>
        }
      >
        In the arena, a reference agent can learn some with no model and no key.
      </Empty>
    );
  };

  return (
    <>
      <header className="row screen-header">
        <h1>Skills</h1>
        <span className="library-picker" title={folder}>
          <Select
            label="Library"
            value={folder}
            options={folders.map((it) => [it, label(it)])}
            onChange={(library) => route.set({ screen: "skills", library })}
          />
        </span>
        <span className="grow" />
        {skills.length > 0 && (
          <>
            <Button icon={GitCompare} onClick={() => setOpen("compare")}>
              Compare with and without
            </Button>
            {learn}
          </>
        )}
        <Menu trigger={<IconButton icon={Ellipsis} label="More for this library" />}>
          <MenuItem disabled={skills.length === 0} onSelect={() => setOpen("test")}>
            Test every skill…
          </MenuItem>
          <MenuItem onSelect={() => choose(NEW)}>Write a skill</MenuItem>
          <MenuItem onSelect={() => setOpen("port")}>Port from SkillWeaver…</MenuItem>
          <MenuItem onSelect={onOpenAnother}>New or open library…</MenuItem>
          <MenuItem onSelect={() => forget.mutate()}>Take it off the list</MenuItem>
        </Menu>
      </header>
      <div className="library">
        {skills.length + runs.length > 0 && (
          <nav className="skill-list" aria-label="The library">
            {runs.length > 0 && <h2>Runs</h2>}
            {runs.map(({ name, running }) => (
              <button
                key={name}
                className="row sidebar-item"
                onClick={() => showStudy(name, "live")}
              >
                {running ? <Spinner /> : <ListChecks aria-hidden />}
                <Name>{name}</Name>
              </button>
            ))}
            {skills.length > 0 && <h2>Skills</h2>}
            {skills.map((it) => (
              <button
                key={it.name}
                className="row sidebar-item"
                aria-current={it === skill && chosen !== NEW}
                onClick={() => choose(it.name)}
              >
                <span className="grow truncate" title={it.name}>
                  {it.name}
                </span>
                <StandingBadge standing={it.standing} />
              </button>
            ))}
          </nav>
        )}
        <div className="screen">
          <Warnings of={library?.mistakes} />
          {content()}
        </div>
      </div>
      {open === "learn" && <LearnDialog folder={folder} onClose={close} />}
      {open === "compare" && <CompareDialog folder={folder} onClose={close} />}
      {open === "port" && <PortDialog folder={folder} onClose={close} />}
      {open === "test" && <TestDialog folder={folder} skill={undefined} onClose={close} />}
    </>
  );
}
