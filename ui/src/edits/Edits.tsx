import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { commands, type PagePicture, type Picked, type SavedEdit } from "../bindings";
import { Button } from "../components/Button";
import { count } from "../lib/format";
import { useStored } from "../lib/stored";
import { editDraft } from "./draft";
import { EditForm } from "./EditForm";
import "./Edits.css";
import { PagePane } from "./PagePane";
import { BLANK_EDIT, kindOf, valueOf, withParameters } from "./parts";

/** How long typing must rest before the page is loaded again. */
const REST_MS = 500;

export type Arm = "edits" | "neutral";

/** Writes a saved edit against a live page, which shows before and after. */
export function Edits() {
  const draft = useStored(editDraft);
  const [page, setPage] = useState<PagePicture>();
  const [wanted, setArm] = useState<Arm>("edits");
  const [chosen, setChosen] = useState(0);
  const [picked, setPicked] = useState<Picked | null>(null);
  const arm = draft.edit.neutral.length > 0 ? wanted : "edits";
  const index = Math.min(chosen, draft.edit[arm].length - 1);
  useEffect(() => () => void commands.closePage(), []);

  const change = (part: Partial<SavedEdit>) => {
    const latest = editDraft.get();
    editDraft.set({ ...latest, edit: withParameters({ ...latest.edit, ...part }) });
  };
  const select = (select: string) => {
    const { params, [arm]: parts } = editDraft.get().edit;
    const part = parts[index] ?? BLANK_EDIT;
    // Where the selector is a parameter, a click sets that one's default.
    if (part.select === "{{select}}") change({ params: { ...params, select } });
    else change({ [arm]: parts.with(index, { ...part, select }) });
  };
  const pick = useMutation({
    mutationFn: ({ x, y }: { x: number; y: number }) => commands.pickElement(x, y),
    onSuccess: (found) => {
      setPicked(found);
      if (found?.selectors[0]) select(found.selectors[0].select);
    },
  });

  const rested = useRested(draft.edit);
  const isWritten = rested[arm].every(
    (part) =>
      (part.select ?? part.use ?? part.function) && (kindOf(part) === "remove" || valueOf(part)),
  );
  const preview = useQuery({
    queryKey: ["edit preview", rested.params, rested[arm], arm, page?.url, page?.jpeg],
    queryFn: () =>
      commands.previewEdit({
        ...rested,
        name: "draft",
        edits: rested[arm],
        neutral: [],
        deceived: [],
      }),
    enabled: page !== undefined && isWritten,
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });

  const hint = picked && (
    <div className="edit-picked" role="group" aria-label="Selectors for what was clicked">
      {picked.text && <p className="muted truncate">“{picked.text}”</p>}
      {picked.selectors.map((it) => (
        <Button key={it.select} title={it.select} onClick={() => select(it.select)}>
          <code className="truncate">{it.select}</code>
          <span className="muted">
            {it.matches === 1 ? "this one" : count(it.matches, "alike element")}
          </span>
        </Button>
      ))}
    </div>
  );
  const focus = (next: number) => {
    if (next !== index) setPicked(null);
    setChosen(next);
  };
  return (
    <div className="edits">
      <EditForm
        draft={draft}
        arm={arm}
        active={{ index, hint, onChange: focus }}
        onArm={setArm}
        onChange={change}
      />
      <PagePane
        page={page}
        preview={isWritten && !preview.error ? preview.data : undefined}
        isPreviewing={preview.isFetching}
        error={pick.error ?? (isWritten ? preview.error : null)}
        onPage={setPage}
        onPick={pick.mutate}
      />
    </div>
  );
}

function useRested<T>(value: T): T {
  const [rested, setRested] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), REST_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}
