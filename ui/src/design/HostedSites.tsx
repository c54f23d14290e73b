import type { PoolEntry, SiteSupply } from "../bindings";
import { Badge } from "../components/Badge";
import { LabelledCheckbox, Select } from "../components/Form";
import { count } from "../lib/format";
import { replacing } from "../lib/lists";
import { Section } from "./Choices";
import type { Editor } from "./drafts";
import { SecondModel } from "./SecondModel";
import { buildsApps } from "./tasks";

const SIZES = [1, 2, 3, 4, 6, 8];

const dockerPool = (site: string): PoolEntry => ({
  site,
  hosts: [],
  preset: "docker",
  size: null,
  start: [],
  setup: [],
  reset: [],
  stop: [],
  health: null,
  ready_seconds: null,
  folder: null,
});

/** Where each site that a task names by a placeholder comes from, and WebArena's judge. */
export function HostedSites({ editor, sites }: { editor: Editor; sites: SiteSupply[] }) {
  const { tasks, judge_model } = editor.draft.study;
  const hasJudge = !buildsApps(tasks) && (!!judge_model || tasks.some(({ webarena }) => webarena));
  if (sites.length === 0 && !hasJudge) return null;
  return (
    <Section
      title="Sites and judge"
      hint="A site’s address comes from its variable, which a .env file can set, or from a pool."
    >
      <ul className="hosted-sites">
        {sites.map((supply) => (
          <SiteRow key={supply.site} supply={supply} editor={editor} />
        ))}
        {hasJudge && <SecondModel editor={editor} of="Judge" />}
      </ul>
    </Section>
  );
}

function SiteRow({ supply, editor }: { supply: SiteSupply; editor: Editor }) {
  const { site, detail, missing, unreset, has_preset } = supply;
  const { pools } = editor.draft.study;
  const isOwn = (pool: PoolEntry) => pool.site === site;
  const pool = pools.find(isOwn);
  const put = (next: PoolEntry) => editor.edit({ pools: replacing(pools, isOwn, next) });
  const size = pool?.size ?? 1;
  const sizes = [...new Set([...SIZES, size])].sort((a, b) => a - b);
  return (
    <li className="row hosted-site">
      <span className="row choice-name">
        <span className="truncate">{site}</span>
        {missing && <Badge tone="warning">missing</Badge>}
        {pool && !missing && <Badge>pool</Badge>}
        {unreset && <Badge title="An episode finds what earlier ones left there">not reset</Badge>}
      </span>
      <span className="choice-detail truncate" title={detail}>
        {detail}
      </span>
      {pool && (pool.preset !== null || pool.start.length > 0) && (
        <Select
          label={`Instances of ${site}`}
          value={`${size}`}
          options={sizes.map((it) => [`${it}`, count(it, "instance")] as const)}
          onChange={(size) => put({ ...pool, size: Number(size) })}
        />
      )}
      {/* A pool that the YAML spells out is edited there. */}
      {has_preset && (!pool || pool.preset !== null) && (
        <LabelledCheckbox
          label={`Run ${site} in Docker`}
          checked={!!pool}
          onChange={(on) =>
            on ? put(dockerPool(site)) : editor.edit({ pools: pools.filter((it) => !isOwn(it)) })
          }
        >
          Run in Docker
        </LabelledCheckbox>
      )}
    </li>
  );
}
