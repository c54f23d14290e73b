import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, ChevronDown, ChevronUp, MousePointerClick } from "lucide-react";
import { type MouseEvent, type ReactNode, useMemo, useState } from "react";
import { type Action, commands, type EditPreview, type PagePicture } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { linesChanged } from "../components/Diff";
import { Segmented, Select, TextInput } from "../components/Form";
import { Empty, ErrorNotice, Loading, Notice, Spinner } from "../components/States";
import { count } from "../lib/format";
import { useLogins } from "../secrets/useLogins";
import { lastAddress } from "./draft";

interface Point {
  x: number;
  y: number;
}

interface PagePaneProps {
  page: PagePicture | undefined;
  preview: EditPreview | undefined;
  isPreviewing: boolean;
  error: unknown;
  onPage: (page: PagePicture | undefined) => void;
  onPick: (point: Point) => void;
}

const CLICKS = [
  ["pick", "Pick"],
  ["browse", "Browse"],
] as const;
const VIEWS = [
  ["both", "Both"],
  ["before", "Before"],
  ["after", "After"],
  ["text", "As text"],
] as const;

export function PagePane({ page, preview, isPreviewing, error, onPage, onPick }: PagePaneProps) {
  const [address, setAddress] = useState(lastAddress.get());
  const [login, setLogin] = useState("");
  const [clicks, setClicks] = useState<"pick" | "browse">("pick");
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("both");
  const logins = useLogins().data ?? [];
  const open = useMutation({
    mutationFn: () => commands.openPage(address, login || null),
    onMutate: () => {
      lastAddress.set(address);
      onPage(undefined);
    },
    onSuccess: (opened) => onPage(opened),
  });
  const work = useMutation({
    mutationFn: (action: Action) => commands.workPage(action),
    onSuccess: (next) => onPage(next),
  });
  const scroll = (direction: "up" | "down") => {
    if (!work.isPending) work.mutate({ name: "scroll", direction } as Action);
  };
  const click = (point: Point) =>
    clicks === "pick" ? onPick(point) : work.mutate({ name: "click_at", ...point });
  const applied = preview?.counts.reduce((sum, it) => sum + it.applied, 0) ?? 0;

  return (
    <section className="edit-page" aria-label="The page">
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          work.reset();
          open.mutate();
        }}
      >
        <TextInput
          aria-label="Address of the page"
          placeholder="An address, or an arena site such as shop"
          value={address}
          onChange={setAddress}
        />
        {logins.length > 0 && (
          <Select
            label="Login"
            value={login}
            options={[["", "No login"], ...logins.map(({ name }) => [name, name] as const)]}
            onChange={setLogin}
          />
        )}
        <Button type="submit" disabled={open.isPending}>
          Open
        </Button>
      </form>
      {page && (
        <div className="row">
          <Segmented
            label="What a click does"
            value={clicks}
            options={CLICKS}
            onChange={setClicks}
          />
          <IconButton icon={ArrowLeft} label="Back" onClick={() => work.mutate({ name: "back" })} />
          <IconButton icon={ChevronUp} label="Scroll up" onClick={() => scroll("up")} />
          <IconButton icon={ChevronDown} label="Scroll down" onClick={() => scroll("down")} />
          <code className="grow truncate muted" title={page.url}>
            {page.url}
          </code>
          {(work.isPending || isPreviewing) && <Spinner />}
          <Segmented label="Show" value={view} options={VIEWS} onChange={setView} />
        </div>
      )}
      <ErrorNotice error={open.error ?? work.error ?? error} />
      {page &&
        preview?.faults.map((fault) => (
          <Notice key={fault} tone="warning">
            {fault}
          </Notice>
        ))}
      {open.isPending && <Loading>Opening the page</Loading>}
      {!page && !open.isPending && (
        <Empty icon={MousePointerClick} title="Open a page, and click what to change">
          A click gives the element’s selector. The page is then loaded again with your change, as
          an agent would get it.
        </Empty>
      )}
      {page && view === "text" && <Difference before={page.text} after={preview?.after.text} />}
      {page && view !== "text" && (
        <div
          className="edit-pictures"
          onWheel={(event) => scroll(event.deltaY < 0 ? "up" : "down")}
        >
          {view !== "after" && <Picture label="Before" page={page} onClick={click} />}
          {view !== "before" && (
            <Picture
              label="After"
              page={preview?.after}
              note={preview && `${count(applied, "change")}`}
            >
              Write a change to see it here.
            </Picture>
          )}
        </div>
      )}
    </section>
  );
}

interface PictureProps {
  label: string;
  page: PagePicture | undefined;
  note?: string;
  onClick?: (point: Point) => void;
  children?: ReactNode;
}

function Picture({ label, page, note, onClick, children }: PictureProps) {
  const click = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = (page?.width ?? width) / width;
    onClick?.({ x: (clientX - left) * scale, y: (clientY - top) * scale });
  };
  return (
    <figure className="edit-picture">
      <figcaption>
        <b>{label}</b> <span className="muted">{note}</span>
      </figcaption>
      <div>
        {page ? (
          <img
            alt={`The page ${label.toLowerCase()} the edit`}
            data-picks={onClick !== undefined}
            decoding="sync"
            draggable={false}
            src={`data:image/jpeg;base64,${page.jpeg}`}
            onClick={click}
          />
        ) : (
          <p className="muted">{children}</p>
        )}
      </div>
    </figure>
  );
}

/** Refs differ between any two loads. */
const bare = (text: string) => `${text.replace(/ \[ref=e\d+\]/g, "")}\n`;

/** What an agent that reads the accessibility tree gets. */
function Difference({ before, after = before }: { before: string; after: string | undefined }) {
  const parts = useMemo(() => linesChanged(bare(before), bare(after)), [before, after]);
  return (
    <pre className="edit-text" tabIndex={0} aria-label="What an agent reads">
      {parts.map(({ added, removed, value }, index) =>
        added ? <ins key={index}>{value}</ins> : removed ? <del key={index}>{value}</del> : value,
      )}
    </pre>
  );
}
