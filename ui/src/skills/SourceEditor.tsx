import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { BookOpen } from "lucide-react";
import { useState } from "react";
import { commands, type SkillView } from "../bindings";
import { Button } from "../components/Button";
import { ErrorNotice, Notice } from "../components/States";
import { YamlSheet } from "../components/YamlSheet";
import { lastingStorage, Stored, useStored } from "../lib/stored";
import { refreshSkills, useSkillDefaults } from "./queries";

const BLANK = `/**
 * Searches the site.
 *
 * @param {string} query What to search for.
 * @ensures A heading shows the query.
 */
async function search_site(page, query) {
  await page.goto("/");
  await page.getByRole("searchbox").fill(query);
  await page.keyboard.press("Enter");
}

async function postcondition(page, { query }, result) {
  return await page.getByRole("heading", { name: query }).isVisible();
}
`;

/** Edits that are not saved yet, by library and skill. They outlast the window. */
const unsaved = new Stored<Record<string, string | undefined>>(lastingStorage, "skill edits", {});

interface SourceEditorProps {
  folder: string;
  /** None for a new one. */
  skill: SkillView | undefined;
  onSaved: (name: string) => void;
}

export function SourceEditor({ folder, skill, onSaved }: SourceEditorProps) {
  const key = `${folder}\n${skill?.name ?? ""}`;
  const saved = skill?.versions.at(-1)?.skill.source;
  const source = useStored(unsaved)[key] ?? saved ?? BLANK;
  const edit = (text: string | undefined) =>
    unsaved.set({ ...unsaved.get(), [key]: text === saved ? undefined : text });
  const [hasManual, setHasManual] = useState(false);
  const { manual } = useSkillDefaults();
  const review = useQuery({
    queryKey: ["library", folder, "review", source],
    queryFn: () => commands.reviewSkill(folder, source),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [parsed, faults = []] = review.data ?? [];
  const save = useMutation({
    mutationFn: async () => {
      const name = await commands.saveSkill(folder, source, skill?.name ?? null);
      await refreshSkills();
      // What was typed meanwhile is still unsaved.
      if (unsaved.get()[key] === source) edit(undefined);
      onSaved(name);
    },
  });
  const isNext = skill !== undefined && (parsed?.name ?? skill.name) === skill.name;
  return (
    <>
      <div className="skill-source">
        <div className="yaml">
          <YamlSheet label="The skill’s source" text={source} onChange={edit} />
        </div>
        {hasManual && (
          <pre
            className="skill-manual mono"
            tabIndex={0}
            role="note"
            aria-label="How to write a skill"
          >
            {manual}
          </pre>
        )}
      </div>
      <footer className="stack skill-footer">
        {faults.slice(0, 3).map(({ line, message }) => (
          <Notice key={`${line} ${message}`} tone={parsed ? "warning" : "failure"}>
            {`Line ${line}: ${message}`}
          </Notice>
        ))}
        {faults.length > 3 && <p className="muted">And {faults.length - 3} more.</p>}
        <ErrorNotice error={save.error ?? review.error} />
        <div className="row">
          <Button
            variant="quiet"
            icon={BookOpen}
            aria-expanded={hasManual}
            onClick={() => setHasManual(!hasManual)}
          >
            How to write one
          </Button>
          <span className="grow" />
          {source !== saved && skill && <Button onClick={() => edit(undefined)}>Discard</Button>}
          <Button
            variant={source === saved ? "plain" : "primary"}
            disabled={source === saved || !parsed || save.isPending}
            onClick={() => save.mutate()}
          >
            {isNext ? "Save as a new version" : "Save as a new skill"}
          </Button>
        </div>
      </footer>
    </>
  );
}
