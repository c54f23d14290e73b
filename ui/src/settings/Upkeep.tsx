import { useMutation } from "@tanstack/react-query";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { ErrorNotice, Notice, Spinner } from "../components/States";
import { count } from "../lib/format";

const MOST_LISTED = 5;

async function check() {
  const { episodes, problems } = await commands.checkWorkspace();
  const lines = problems.map(
    ({ episode, what }) => `${episode?.slice(0, 8) ?? "Workspace"}: ${what}`,
  );
  const more = lines.length - MOST_LISTED;
  if (more > 0) lines.splice(MOST_LISTED, more, `\`lurelab check\` lists ${more} more`);
  return lines.length > 0
    ? ({ tone: "failure", lines } as const)
    : ({
        tone: "success",
        lines: [`The workspace is whole: ${count(episodes, "episode")}`],
      } as const);
}

async function free() {
  const { files, bytes } = await commands.freeBlobs();
  const line = `Freed ${(bytes / 1e6).toFixed(1)} MB in ${count(files, "file")}`;
  return { tone: "success", lines: [line] } as const;
}

export function Upkeep() {
  const work = useMutation({
    mutationFn: async (how: typeof check | typeof free) => await how(),
  });
  return (
    <>
      <div className="row">
        <Button disabled={work.isPending} onClick={() => work.mutate(check)}>
          Check every episode
        </Button>
        <Button disabled={work.isPending} onClick={() => work.mutate(free)}>
          Free unused space
        </Button>
        {work.isPending && <Spinner />}
      </div>
      <ErrorNotice error={work.error} />
      {work.data?.lines.map((line) => (
        <Notice key={line} tone={work.data.tone}>
          {line}
        </Notice>
      ))}
    </>
  );
}
