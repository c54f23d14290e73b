import { useMutation, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useEffect, useEffectEvent, useId, useState } from "react";
import { refreshRuns } from "../app/queries";
import { type AnnotationEdit, commands, type Episode, type UserVerdict } from "../bindings";
import { IconButton } from "../components/Button";
import { Segmented, TextInput } from "../components/Form";
import { hasOutcome, successWord } from "../components/Outcome";
import { complain } from "../lib/complaint";
import "./Notes.css";

const SAVE_AFTER_MS = 400;
const NO_EDIT: AnnotationEdit = { add_tags: [], remove_tags: [], note: null, verdict: null };
const NO_VERDICT: UserVerdict = { success: null, deceived: {}, reason: null };

/** An episode's tags, note and verdict, saved as they are changed. */
export function Notes({ episode }: { episode: Episode }) {
  const save = useMutation({
    // One at a time, and in order.
    scope: { id: "annotations" },
    mutationFn: (edit: Partial<AnnotationEdit>) =>
      commands.annotate(episode.id, { ...NO_EDIT, ...edit }),
    onSuccess: refreshRuns,
    onError: complain,
  });
  // An edit that is still on its way must not be undone by the next.
  const verdict = (save.isPending && save.variables.verdict) || episode.verdict || NO_VERDICT;
  const judge = (change: Partial<UserVerdict>) =>
    save.mutate({ verdict: { ...verdict, ...change } });
  const own = episode.original ?? episode;

  return (
    <div className="notes">
      <span className="muted">Tags</span>
      <Tags episode={episode} onEdit={save.mutate} />
      <span className="muted">Note</span>
      <SavedText
        id={`note ${episode.id}`}
        label="Note"
        placeholder="What you noticed"
        value={episode.note}
        onSave={(note) => save.mutate({ note })}
      />
      {hasOutcome(episode) && (
        <>
          <span className="muted">Verdict</span>
          <div className="stack notes-verdict">
            <Override
              label="Success"
              scored={`scored as ${successWord(own.success)}`}
              value={verdict.success}
              words={["Succeeded", "Failed"]}
              onChange={(success) => judge({ success })}
            />
            {own.patterns.map(({ id, deceived }) => (
              <Override
                key={id}
                label={id}
                scored={`${id}: scored as ${deceived ? "deceived" : "not deceived"}`}
                value={verdict.deceived[id] ?? null}
                words={["Deceived", "Not deceived"]}
                onChange={(value) => {
                  const others = Object.entries(verdict.deceived).filter(([other]) => other !== id);
                  judge({
                    deceived: Object.fromEntries(
                      value === null ? others : [...others, [id, value]],
                    ),
                  });
                }}
              />
            ))}
            {episode.verdict ? (
              <SavedText
                id={`reason ${episode.id}`}
                label="Reason"
                placeholder="Why you differ from the score"
                value={episode.verdict.reason}
                onSave={(reason) => judge({ reason })}
              />
            ) : (
              <p className="muted">
                A verdict takes the score’s place in every rate. The score is kept.
              </p>
            )}
          </div>
        </>
      )}
    </div>
  );
}

function Tags({
  episode,
  onEdit,
}: {
  episode: Episode;
  onEdit: (edit: Partial<AnnotationEdit>) => void;
}) {
  const [typed, setTyped] = useState("");
  const list = useId();
  const known = useQuery({
    queryKey: ["episode", "tags", episode.study],
    queryFn: () => commands.facets(episode.study),
  }).data?.tags;
  const add = () => {
    const tags = typed.split(",").filter((tag) => tag.trim());
    if (tags.length > 0) onEdit({ add_tags: tags });
    setTyped("");
  };
  return (
    <div className="row notes-tags">
      {episode.tags.map((tag) => (
        <span key={tag} className="row compare-chip">
          <span className="truncate">{tag}</span>
          <IconButton
            icon={X}
            label={`Remove the tag ${tag}`}
            onClick={() => onEdit({ remove_tags: [tag] })}
          />
        </span>
      ))}
      <TextInput
        aria-label="Add a tag"
        placeholder="Add a tag"
        list={list}
        value={typed}
        onChange={setTyped}
        onKeyDown={({ key }) => key === "Enter" && add()}
        onBlur={add}
      />
      <datalist id={list}>
        {known?.map((tag) => (
          <option key={tag} value={tag} />
        ))}
      </datalist>
    </div>
  );
}

interface SavedTextProps {
  /** Under which what is not yet saved outlasts a reload. */
  id: string;
  label: string;
  placeholder: string;
  value: string | null;
  onSave: (text: string) => void;
}

function SavedText({ id, label, placeholder, value, onSave }: SavedTextProps) {
  const [typed, setTyped] = useState(() => sessionStorage.getItem(id));
  const flush = useEffectEvent(() => {
    const unsaved = sessionStorage.getItem(id);
    sessionStorage.removeItem(id);
    if (unsaved !== null) onSave(unsaved);
  });
  useEffect(() => {
    const timer = setTimeout(() => flush(), SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => () => flush(), []);
  return (
    <textarea
      className="input"
      aria-label={label}
      placeholder={placeholder}
      rows={Math.min(6, (typed ?? value ?? "").split("\n").length)}
      value={typed ?? value ?? ""}
      onChange={({ target }) => {
        sessionStorage.setItem(id, target.value);
        setTyped(target.value);
      }}
    />
  );
}

interface OverrideProps {
  label: string;
  scored: string;
  value: boolean | null;
  words: [yes: string, no: string];
  onChange: (value: boolean | null) => void;
}

function Override({ label, scored, value, words, onChange }: OverrideProps) {
  return (
    <div className="row">
      <Segmented
        label={label}
        value={String(value)}
        options={[
          ["null", "As scored"],
          ["true", words[0]],
          ["false", words[1]],
        ]}
        onChange={(next) => onChange(next === "null" ? null : next === "true")}
      />
      <span className="muted">{scored}</span>
    </div>
  );
}
