import { useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { showStudy } from "../app/route";
import type { Learning, LearningBrief } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { BudgetField } from "../components/fields";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ErrorNotice, Spinner } from "../components/States";
import { SiteFields } from "../maps/BriefFields";
import "../maps/Maps.css";
import { SavedLoginField } from "../secrets/SavedLoginField";
import { useGallery } from "../sites/queries";
import { useSkillDefaults, useWork } from "./queries";

interface LearnDialogProps {
  folder: string;
  /** What is to go on. */
  earlier?: Learning;
  onClose: () => void;
}

export function LearnDialog({ folder, earlier, onClose }: LearnDialogProps) {
  const usual = useSkillDefaults().brief;
  const [changed, setChanged] = useState<Partial<LearningBrief>>(earlier?.brief ?? {});
  const [iterations, setIterations] = useState(earlier?.asked ?? 10);
  const sites = useGallery().data ?? [];
  const work = useWork(folder, (study) => {
    onClose();
    showStudy(study, "live");
  });
  if (!usual) return null;
  const brief = { ...usual, ...changed };
  const change = (part: Partial<LearningBrief>) => setChanged({ ...changed, ...part });
  const site = sites.some(({ id }) => id === brief.site) ? `arena:${brief.site}` : brief.site;
  const [isArena, isModel] = [site.startsWith("arena:"), brief.agent?.kind === "model"];
  const seed = (end: "first" | "last", label: string) => (
    <NumberField
      label={label}
      value={brief.seeds[end]}
      least={0}
      whole
      onChange={(value) => change({ seeds: { ...brief.seeds, [end]: value } })}
    />
  );
  return (
    <Dialog
      title="Learn skills"
      description="The agent attempts tasks and tests skills, so it adds and changes data on the site."
      onClose={onClose}
      onSubmit={() => work.mutate([brief, { kind: "learn", iterations }])}
      actions={
        <Button
          type="submit"
          variant="primary"
          disabled={work.isPending || !site.trim() || !brief.agent}
        >
          {work.isPending && <Spinner />}
          Learn
        </Button>
      }
    >
      <div className="explore-fields">
        <SiteFields brief={{ ...brief, site }} onChange={change} />
        <AgentPicker
          label="Agent"
          kinds={isArena ? ["model", "reference"] : ["model"]}
          none="Choose one"
          value={brief.agent}
          onChange={(agent) => change({ agent })}
        />
        <AgentPicker
          label="Writer"
          kinds={["model"]}
          none={isModel ? "The same model" : "By rule, no model"}
          value={brief.writer}
          onChange={(writer) => change({ writer })}
        />
        {isModel && (
          <AgentPicker
            label="Judge"
            kinds={["model"]}
            none="The same model"
            value={brief.judge}
            onChange={(judge) => change({ judge })}
          />
        )}
        {isModel && (
          <NumberField
            label="Steps for each attempt"
            value={brief.max_steps}
            least={1}
            whole
            empty={{ means: "10", onEmpty: () => change({ max_steps: null }) }}
            onChange={(max_steps) => change({ max_steps })}
          />
        )}
        <NumberField
          label="Iterations"
          value={iterations}
          least={1}
          whole
          onChange={setIterations}
        />
        <Field label="Schedule">
          <TextInput
            title="test_probability:X, or explore:X,test:Y"
            value={brief.schedule}
            onChange={(schedule) => change({ schedule })}
          />
        </Field>
        {isArena && seed("first", "First seed")}
        {isArena && seed("last", "Last seed")}
        <NumberField
          label="Workers"
          value={brief.workers}
          least={1}
          most={32}
          whole
          onChange={(workers) => change({ workers })}
        />
        <BudgetField value={brief.dollars} onChange={(dollars) => change({ dollars })} />
        {!isArena && (
          <SavedLoginField
            value={brief.saved_login}
            onChange={(saved_login) => change({ saved_login })}
          />
        )}
        {isModel && (
          <div className="row explore-wide explore-risks">
            <LabelledCheckbox
              checked={brief.recovery}
              onChange={(recovery) => change({ recovery })}
            >
              Replace locators that fail
            </LabelledCheckbox>
            <LabelledCheckbox
              checked={brief.retrieval}
              onChange={(retrieval) => change({ retrieval })}
            >
              Choose skills for each task
            </LabelledCheckbox>
          </div>
        )}
      </div>
      <ErrorNotice error={work.error} />
    </Dialog>
  );
}
