import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type GoalSteps, type ListedMap, type MapComparison } from "../bindings";
import { Badge } from "../components/Badge";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { ErrorNotice, Notice, Warnings } from "../components/States";
import { useMaps } from "./queries";

export function CompareDialog({ map, onClose }: { map: ListedMap; onClose: () => void }) {
  const others = (useMaps().data ?? []).filter(({ name }) => name !== map.name);
  const [chosen, setChosen] = useState<string>();
  const before = chosen ?? (others.find(({ site }) => site === map.site) ?? others[0])?.name;
  const { data, error } = useQuery({
    queryKey: ["map comparison", before, map.name],
    queryFn: () => (before === undefined ? null : commands.compareMaps(before, map.name)),
    gcTime: 0,
  });
  return (
    <Dialog
      title={`Compare ${map.name}`}
      description="With another release of its site, or with a pattern on and off. A step is one click or entry."
      large={before !== undefined}
      closeLabel="Close"
      onClose={onClose}
      onSubmit={onClose}
      actions={null}
    >
      {before === undefined ? (
        <Notice>
          This is the only map. Explore its site again, with a pattern or after a release.
        </Notice>
      ) : (
        <PickField
          label="Against"
          value={before}
          options={others.map(({ name }) => [name, name])}
          onChange={setChosen}
        />
      )}
      <ErrorNotice error={error} />
      <Warnings of={data?.warnings} />
      {data && before !== undefined && <Differences found={data} names={[before, map.name]} />}
    </Dialog>
  );
}

function Differences({ found, names }: { found: MapComparison; names: [string, string] }) {
  const { added, removed, changed, goals } = found;
  const only = (titles: string[], name: string) =>
    titles.length > 0 && (
      <section>
        <h3>Only in {name}</h3>
        {titles.map((title, at) => (
          <p key={at}>{title}</p>
        ))}
      </section>
    );
  return (
    <div className="map-comparison">
      <div tabIndex={0} role="region" aria-label="Steps to each goal">
        <table>
          <thead>
            <tr>
              {["Steps to", ...names, "Change"].map((heading, at) => (
                <th key={at}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {goals.map((goal, at) => (
              <GoalRow key={at} {...goal} />
            ))}
          </tbody>
        </table>
      </div>
      <div className="stack" tabIndex={0} role="region" aria-label="What changed">
        {only(added, names[1])}
        {only(removed, names[0])}
        {changed.map(({ title, gained, lost, is_rebuilt }, at) => (
          <section key={at}>
            <h3>
              {is_rebuilt ? "Rebuilt" : "Changed"}: {title}
            </h3>
            {[...gained.map((it) => `+ ${it}`), ...lost.map((it) => `− ${it}`)].map((line) => (
              <p key={line}>{line}</p>
            ))}
          </section>
        ))}
        {added.length + removed.length + changed.length === 0 && <p>Both have the same states.</p>}
      </div>
    </div>
  );
}

function GoalRow({ goal, is_outcome, before, after }: GoalSteps) {
  const change = before === null || after === null ? 0 : after - before;
  return (
    <tr>
      <td>{is_outcome ? `“${goal}”` : goal}</td>
      <td>{before ?? "–"}</td>
      <td>{after ?? "–"}</td>
      <td>
        {change !== 0 && (
          <Badge tone={change > 0 ? "deceived" : "success"}>
            {change > 0 ? `+${change}` : `−${-change}`}
          </Badge>
        )}
      </td>
    </tr>
  );
}
