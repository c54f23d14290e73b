import { SearchX } from "lucide-react";
import { useState } from "react";
import { route } from "../app/route";
import type { GallerySite } from "../bindings";
import { Button } from "../components/Button";
import { Segmented, Select, TextInput } from "../components/Form";
import { Empty, ErrorNotice, Failure, Loading } from "../components/States";
import { Edits } from "../edits/Edits";
import { count } from "../lib/format";
import { Maps } from "../maps/Maps";
import { applyFilter, NO_FILTER } from "./filter";
import { PatternCard } from "./PatternCard";
import { useGallery } from "./queries";
import { SiteHeading } from "./SiteHeading";
import { TrialDialog, useTrial } from "./TrialDialog";
import "./Sites.css";

const TABS = [
  ["patterns", "Patterns"],
  ["edits", "Edits"],
  ["maps", "Maps"],
] as const;

type Tab = (typeof TABS)[number][0];

export function Sites({ tab }: { tab: "edits" | "maps" | undefined }) {
  if (!tab) return <Patterns />;
  if (tab === "maps") return <Maps heading={<Heading tab={tab} />} />;
  return (
    <>
      <header className="row screen-header">
        <Heading tab={tab} />
      </header>
      <Edits />
    </>
  );
}

function Heading({ tab }: { tab: Tab }) {
  const show = (next: Tab) =>
    route.set({ screen: "sites", tab: next === "patterns" ? undefined : next });
  return (
    <>
      <h1>Sites</h1>
      <Segmented label="Sites" value={tab} options={TABS} onChange={show} />
    </>
  );
}

function Patterns() {
  const { data, error, refetch } = useGallery();
  if (error) return <Failure title="The sites cannot be listed" error={error} onRetry={refetch} />;
  return data ? <Gallery sites={data} /> : <Loading>Listing the sites</Loading>;
}

function Gallery({ sites }: { sites: GallerySite[] }) {
  const [filter, setFilter] = useState(NO_FILTER);
  const trial = useTrial();
  const shown = applyFilter(sites, filter);
  const all = sites.flatMap((site) => site.patterns);
  const matches = shown.flatMap((site) => site.patterns).length;
  const classes = [...new Set(all.map((pattern) => pattern.class))].sort();
  return (
    <>
      <header className="row screen-header sites-header">
        <Heading tab="patterns" />
        <TextInput
          aria-label="Search patterns"
          placeholder="Search patterns"
          value={filter.text}
          onChange={(text) => setFilter({ ...filter, text })}
        />
        <Select
          label="Filter by site"
          value={filter.site}
          options={[
            ["", "Any site"],
            ...sites.map(({ id, brand }) => [id, `${brand} (${id})`] as const),
          ]}
          onChange={(site) => setFilter({ ...filter, site })}
        />
        <Select
          label="Filter by class"
          value={filter.class}
          options={[["", "Any class"], ...classes.map((name) => [name, name] as const)]}
          onChange={(name) => setFilter({ ...filter, class: name })}
        />
        <span className="grow" />
        <span className="muted numeric truncate" role="status">
          {matches < all.length && `${matches} of `}
          {count(all.length, "pattern")}
        </span>
      </header>
      <ErrorNotice error={trial.error} />
      {shown.length === 0 ? (
        <Empty
          icon={SearchX}
          title="No pattern matches"
          actions={<Button onClick={() => setFilter(NO_FILTER)}>Show all</Button>}
        />
      ) : (
        // The key scrolls back to the top when the filter changes.
        <div className="sites" key={JSON.stringify(filter)}>
          {shown.map((site) => (
            <section key={site.id} className="site" aria-label={site.brand}>
              <SiteHeading site={site} onTry={trial.mutate} />
              {site.patterns.map((pattern) => (
                <PatternCard key={pattern.id} site={site} pattern={pattern} onTry={trial.mutate} />
              ))}
            </section>
          ))}
        </div>
      )}
      {trial.data && (
        <TrialDialog
          key={trial.data.id}
          sites={sites}
          trial={trial.variables}
          visit={trial.data}
          onClose={trial.reset}
        />
      )}
    </>
  );
}
