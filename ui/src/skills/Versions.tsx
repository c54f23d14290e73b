import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Origin, type Provenance, type SkillView } from "../bindings";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Diff } from "../components/Diff";
import { ErrorNotice } from "../components/States";
import { ReplayButton, StandingBadge } from "./badges";
import { refreshSkills } from "./queries";

const HOW: Record<Provenance, string> = {
  made: "Made by rule",
  written: "Written",
  mended: "Mended",
  ported: "Ported",
  edited: "Edited by hand",
};

function describe({ how, model, site, condition, seed }: Origin): string {
  const setting = [site, condition, seed !== null && `seed ${seed}`].filter(Boolean);
  return [`${HOW[how]}${model ? ` by ${model}` : ""}`, ...setting].join(" · ");
}

export function Versions({ folder, skill }: { folder: string; skill: SkillView }) {
  const { versions } = skill;
  const [chosen, setChosen] = useState<number>();
  const shown = versions.find(({ number }) => number === chosen) ?? versions.at(-1);
  const before = shown && versions[versions.indexOf(shown) - 1];
  const restore = useMutation({
    mutationFn: (number: number) =>
      commands.restoreSkill(folder, skill.name, number).then(refreshSkills),
    onSuccess: () => setChosen(undefined),
  });
  const source = shown?.skill.source ?? "";
  return (
    <>
      <ol className="skill-rows skill-versions" aria-label="Versions">
        {versions.toReversed().map(({ number, origin, standing }) => (
          <li key={number} className="row" aria-current={number === shown?.number}>
            <button className="row grow" onClick={() => setChosen(number)}>
              <strong>Version {number}</strong>
              <StandingBadge standing={standing} />
              {number === skill.in_use && versions.length > 1 && (
                <Badge tone="strong">in use</Badge>
              )}
              <span className="muted truncate">{describe(origin)}</span>
              {origin.deceived?.length === 0 && <Badge>source not deceived</Badge>}
              {origin.deceived?.map((id) => (
                <Badge key={id} tone="deceived">
                  source deceived by {id}
                </Badge>
              ))}
            </button>
            {number === shown?.number && shown !== versions.at(-1) && (
              <Button onClick={() => restore.mutate(number)}>Restore</Button>
            )}
            {origin.episode && (
              <ReplayButton episode={origin.episode} of={`the source of version ${number}`} />
            )}
          </li>
        ))}
      </ol>
      <ErrorNotice error={restore.error} />
      <p className="muted skill-note">
        Version {shown?.number}
        {before ? `, with its changes from version ${before.number}` : ", the first"}
      </p>
      <Diff before={before?.skill.source ?? source} after={source} />
    </>
  );
}
