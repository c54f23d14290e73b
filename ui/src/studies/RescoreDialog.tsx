import { useMutation, useQuery } from "@tanstack/react-query";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { scoreWords } from "../components/Outcome";
import { ErrorNotice, Spinner } from "../components/States";
import { draftIdOf, draftOf, getDraft, hasDeparted, settleDraft } from "../design/drafts";
import { count } from "../lib/format";

/** The design as it stands in the Design tab. */
async function designOf(name: string) {
  const edited = getDraft(draftIdOf(name));
  if (edited?.unreadable)
    throw new Error(`Mend the YAML in Design first. ${edited.unreadable.mistake}`);
  if (edited && hasDeparted(edited)) return { draft: edited, isEdited: true };
  return { draft: draftOf(await commands.storedStudy(name)), isEdited: false };
}

/** Says what rescoring would change, before it does. */
export function RescoreDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const preview = useQuery({
    queryKey: ["rescoring", name],
    queryFn: async () => {
      const { study, dir } = (await designOf(name)).draft;
      return commands.rescoreStudy({ ...study, name }, dir, true);
    },
    gcTime: 0,
  });
  const apply = useMutation({
    mutationFn: async () => {
      const { draft, isEdited } = await designOf(name);
      const study = { ...draft.study, name };
      await commands.rescoreStudy(study, draft.dir, false);
      await refreshRuns();
      onClose();
      showStudy(name, "results");
      if (isEdited) settleDraft(draftIdOf(name), draft, study);
    },
  });
  const kinds = new Map<string, number>();
  for (const { before, after } of preview.data?.changes ?? []) {
    const kind = `from ${scoreWords(before)} to ${scoreWords(after)}`;
    kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  }
  return (
    <Dialog
      title="Rescore from the record"
      description="The finished episodes are scored by the checks as they stand in Design, and by today’s arena tests. No agent runs, and your own verdicts stay."
      onClose={onClose}
      onSubmit={() => apply.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!preview.data || apply.isPending}>
          {apply.isPending ? "Rescoring…" : "Rescore"}
        </Button>
      }
    >
      {preview.isPending && (
        <p className="row muted" role="status">
          <Spinner /> Finding what would change
        </p>
      )}
      {preview.data && (
        <div role="status">
          <h3>
            Of {count(preview.data.episodes, "episode")}, {preview.data.changes.length || "none"}{" "}
            would get another score
          </h3>
          {[...kinds].slice(0, 6).map(([kind, episodes]) => (
            <p key={kind} className="muted">
              {episodes} {kind}
            </p>
          ))}
        </div>
      )}
      <ErrorNotice error={preview.error ?? apply.error} />
    </Dialog>
  );
}
