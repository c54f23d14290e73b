import { useQuery } from "@tanstack/react-query";
import { save } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands } from "../bindings";
import { Segmented } from "./Form";
import { PathField } from "./PathField";

interface SavePathOptions<F> {
  /** What the suggested file is named after. */
  subject: string;
  title: string;
  /** By extension, a few words on each. */
  formats: Record<F & string, string>;
  first: F;
  onEdit: () => void;
  /** The user has picked a file in the system's dialog. */
  onPick: (to: string, replace: boolean, format: F) => void;
}

/** A file to export to, whose extension and chosen format follow each other. */
export function useSavePath<F extends string>(options: SavePathOptions<F>) {
  const { subject, title, formats, first, onEdit, onPick } = options;
  const suggested = useQuery({
    queryKey: ["export path", subject],
    queryFn: () => commands.suggestExportPath(subject),
    gcTime: 0,
  }).data;
  // What was typed for one subject is no name for another.
  const [edit, setEdit] = useState<{ subject: string; text: string }>();
  const typed = edit?.subject === subject ? edit.text : undefined;
  const [wanted, setChosen] = useState(first);
  const names = Object.keys(formats) as F[];
  const chosen = names.includes(wanted) ? wanted : (names[0] ?? first);
  const extension = new RegExp(`\\.(${names.join("|")})$`, "i");
  const formatOf = (text: string) =>
    (extension.exec(text.trim())?.[1]?.toLowerCase() ?? chosen) as F;
  const withExtension = (text: string, format: F) =>
    `${text.trim().replace(extension, "")}.${format}`;
  const text = typed ?? (suggested ? `${suggested}.${chosen}` : "");
  const format = formatOf(text);
  const change = (next: string) => {
    setEdit({ subject, text: next });
    onEdit();
  };
  const browse = async () => {
    const filters = [{ name: format.toUpperCase(), extensions: [format] }];
    const to = await save({ title, defaultPath: text, filters });
    if (to === null) return;
    change(to);
    // The system's dialog has already asked about replacing this very name.
    onPick(withExtension(to, formatOf(to)), extension.test(to), formatOf(to));
  };
  return {
    format,
    /** Empty until there is one. */
    path: text.trim() && withExtension(text, format),
    formatField: (
      <div className="row format-field">
        <Segmented
          label="Format"
          value={format}
          options={names.map((name) => [name, name.toUpperCase()] as const)}
          onChange={(next) => {
            setChosen(next);
            change(withExtension(text, next));
          }}
        />
        <span className="muted">{formats[format]}</span>
      </div>
    ),
    pathField: (
      <PathField label="Save to" autoFocus value={text} onChange={change} onBrowse={browse} />
    ),
  };
}
