import { ArrowLeft, Ellipsis, Play } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { route as routes, type StudyRoute } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { ActionItem, Menu } from "../components/Menu";
import { Failure, Loading } from "../components/States";
import { useAction } from "../lib/actions";
import { StopButton } from "../studies/StopButton";
import { StudyFrame } from "../studies/StudyFrame";
import { DeleteDialog } from "../studies/StudyMenu";
import { LearnDialog } from "./LearnDialog";
import { LearningProgress } from "./LearningProgress";

/** A study that learns, tests or ports a library's skills. */
export function LearningScreen({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const { name, running } = study;
  const library = study.library ?? "";
  const { data, error, refetch } = useStudyData(study, "learning", () => commands.learning(name));
  const [open, setOpen] = useState<"learn" | "delete">();
  const close = () => setOpen(undefined);
  const canGoOn = !running && /-learning(-\d+)?$/.test(name) && data !== undefined;
  useAction("resume", canGoOn && (() => setOpen("learn")));
  useAction("delete", !running && (() => setOpen("delete")));
  return (
    <>
      <StudyFrame
        study={study}
        route={route}
        label="Learning"
        tabs={[
          ["live", "Progress"],
          ["episodes", "Episodes"],
        ]}
        lead={
          <Button
            variant="quiet"
            icon={ArrowLeft}
            onClick={() => routes.set({ screen: "skills", library })}
          >
            Library
          </Button>
        }
        actions={
          <>
            {running && <StopButton study={name} />}
            {canGoOn && (
              <Button icon={Play} onClick={() => setOpen("learn")}>
                Go on…
              </Button>
            )}
            <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
              <ActionItem id="delete" />
            </Menu>
          </>
        }
      >
        {data ? (
          <LearningProgress study={study} learning={data} />
        ) : error ? (
          <Failure title="The progress cannot be read" error={error} onRetry={refetch} />
        ) : (
          <Loading>Reading the progress</Loading>
        )}
      </StudyFrame>
      {open === "learn" && <LearnDialog folder={library} earlier={data} onClose={close} />}
      {open === "delete" && <DeleteDialog study={study} onClose={close} />}
    </>
  );
}
