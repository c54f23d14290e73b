import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { File } from "lucide-react";
import { useState } from "react";
import { commands, type FileAtStep, type Step } from "../bindings";
import { Diff } from "../components/Diff";
import { Empty, Failure } from "../components/States";
import { count } from "../lib/format";
import { useFileText } from "./queries";

function changeOf({ before, after }: FileAtStep) {
  if (!before || !after) return after ? "new" : "removed";
  return before.blob === after.blob && before.bytes === after.bytes ? null : "changed";
}

/** The project after a step, with what the step changed. */
export function Files({ episode, step }: { episode: string; step: Step | undefined }) {
  const { data: files, error } = useQuery({
    queryKey: ["files", episode, step?.n, step?.ended_at],
    queryFn: () => (step ? commands.filesAt(episode, step.n) : []),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [chosen, setChosen] = useState<string>();
  if (error) return <Failure title="The files cannot be read" error={error} />;
  if (!files) return null;
  const own = files.filter(({ path }) => !path.startsWith("."));
  const shown = files.find(({ path }) => path === chosen) ?? own.find(changeOf) ?? own[0];
  if (!shown) return <Empty icon={File} title="No files yet" />;
  return (
    <div className="build-files">
      <nav aria-label="Files">
        {files.map((file) => {
          const change = changeOf(file);
          return (
            <button
              key={file.path}
              className="row sidebar-item"
              title={file.path}
              aria-current={file === shown}
              onClick={() => setChosen(file.path)}
            >
              <span className="grow truncate">{file.path}</span>
              {change && <small>{change}</small>}
            </button>
          );
        })}
      </nav>
      <FileChange key={shown.path} file={shown} />
    </div>
  );
}

function FileChange({ file }: { file: FileAtStep }) {
  const [before, after] = [useFileText(file.before), useFileText(file.after)];
  const error = before.error ?? after.error;
  if (error) return <Failure title="The file cannot be read" error={error} />;
  if (before.data === undefined || after.data === undefined) return null;
  if (after.data === null) {
    const size = count(file.after?.bytes ?? 0, "byte");
    return <Empty icon={File} title={`${size}: no text, or too large to show`} />;
  }
  return <Diff before={before.data ?? ""} after={after.data} />;
}
