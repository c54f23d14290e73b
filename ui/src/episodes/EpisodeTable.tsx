import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  memo,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { useStudyData } from "../app/queries";
import { replay, ticked, toggleTick } from "../app/route";
import { commands, type EpisodeQuery, type EpisodeRow, type StudySummary } from "../bindings";
import { Checkbox } from "../components/Form";
import { Failure } from "../components/States";
import { useStored } from "../lib/stored";
import { type Column, COLUMNS } from "./columns";
import "./EpisodeTable.css";

const ROW_HEIGHT = 30;
/** Rows are read in whole blocks, so that scrolling a little reads nothing. */
const BLOCK = 60;
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

interface EpisodeTableProps {
  study: StudySummary;
  query: EpisodeQuery;
  onSort: (query: EpisodeQuery) => void;
  onTotal?: (total: number) => void;
  /** Shown when there are no episodes. */
  children: ReactNode;
}

const open = ({ episode, excerpt }: EpisodeRow) =>
  replay([episode.id], excerpt?.step ? excerpt.step - 1 : null);

/** A column's part of the spare room follows its longest name. */
const shareFor = (names: string[]) =>
  `${Math.min(10, Math.max(2, ...names.map(({ length }) => length / 4.5)))}fr`;

/** The episodes that fit a query. Only those near the screen are ever read. */
export function EpisodeTable({ study, query, onSort, onTotal, children }: EpisodeTableProps) {
  const [active, setActive] = useState(0);
  const [blocks, setBlocks] = useState("0,1");
  const [from = 0, to = 0] = blocks.split(",").map((block) => Number(block) * BLOCK);
  const read = async () => ({
    from,
    ...(await commands.findEpisodes(study.name, query, from, to)),
  });
  const { data, error, refetch, isPlaceholderData } = useStudyData(study, "episodes", read, [
    query,
    blocks,
  ]);
  const total = data?.total ?? 0;
  const rowAt = (index: number) => data?.rows[index - data.from];
  useEffect(() => void (data && onTotal?.(data.total)), [data, onTotal]);

  const ticks = useStored(ticked);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing from it is memoised
  const virtual = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    scrollPaddingEnd: ROW_HEIGHT,
    onChange: ({ range }) => {
      const [first, last] = [(range?.startIndex ?? 0) - 10, (range?.endIndex ?? 0) + 10];
      setBlocks([Math.max(0, Math.floor(first / BLOCK)), Math.floor(last / BLOCK) + 1].join());
    },
  });
  const asked = JSON.stringify({ ...query, ids: null });
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
    setActive(0);
  }, [asked]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    const [step, row] = [KEY_STEPS[event.key], rowAt(active)];
    if (step !== undefined) {
      const next = Math.max(0, Math.min(total - 1, active + step));
      setActive(next);
      virtual.scrollToIndex(next);
    } else if (row && event.key === "Enter") open(row);
    else if (row && event.key === " ") toggleTick(row.episode.id);
    else return;
    event.preventDefault();
  };

  if (error) return <Failure title="The episodes cannot be read" error={error} onRetry={refetch} />;
  const items = virtual.getVirtualItems().filter(({ index }) => rowAt(index));
  const shares = {
    "--agent-share": shareFor(
      study.agents.map((it) => it.name + (it.scripted ? " (scripted)" : "")),
    ),
    "--condition-share": shareFor(study.conditions),
  } as CSSProperties;
  return (
    <div className="screen">
      <div
        ref={scroller}
        className="episodes"
        role="grid"
        aria-label="Episodes"
        aria-busy={!data || isPlaceholderData}
        aria-rowcount={total + 1}
        aria-activedescendant={
          items.some(({ index }) => index === active) ? `${id}-${active}` : undefined
        }
        tabIndex={0}
        style={shares}
        onKeyDown={onKeyDown}
      >
        <div className="episode-row episode-head" role="row">
          <span role="columnheader" aria-label="Side by side" />
          {COLUMNS.map((column) => (
            <Heading key={column.title} column={column} query={query} onSort={onSort} />
          ))}
        </div>
        <div className="episode-rows" role="rowgroup" style={{ height: virtual.getTotalSize() }}>
          {items.map(({ index }) => {
            const row = rowAt(index);
            return (
              row && (
                <Row
                  key={index}
                  id={`${id}-${index}`}
                  index={index}
                  row={row}
                  isTicked={ticks.includes(row.episode.id)}
                  isActive={index === active}
                  onActivate={setActive}
                />
              )
            );
          })}
        </div>
      </div>
      {data?.total === 0 && <div className="muted episodes-none">{children}</div>}
    </div>
  );
}

function Heading({
  column,
  query,
  onSort,
}: { column: Column } & Pick<EpisodeTableProps, "query" | "onSort">) {
  const { title, sort, numeric } = column;
  const order = query.sort === sort ? (query.descending ? "descending" : "ascending") : undefined;
  // A third click goes back to the order of the plan.
  const next = {
    sort: order === "descending" ? null : (sort ?? null),
    descending: order === "ascending",
  };
  return (
    <span role="columnheader" aria-sort={order} data-numeric={numeric}>
      {sort ? (
        <button className="row" onClick={() => onSort({ ...query, ...next })}>
          {title}
          {order && (query.descending ? <ArrowDown aria-hidden /> : <ArrowUp aria-hidden />)}
        </button>
      ) : (
        title
      )}
    </span>
  );
}

interface RowProps {
  id: string;
  index: number;
  row: EpisodeRow;
  isTicked: boolean;
  isActive: boolean;
  onActivate: (index: number) => void;
}

const Row = memo(function Row({ id, index, row, isTicked, isActive, onActivate }: RowProps) {
  return (
    <div
      id={id}
      className="episode-row"
      role="row"
      aria-rowindex={index + 2}
      aria-selected={isTicked}
      data-active={isActive}
      style={{ top: index * ROW_HEIGHT }}
      onClick={() => {
        onActivate(index);
        open(row);
      }}
    >
      <span
        role="gridcell"
        onClick={(event) => {
          event.stopPropagation();
          onActivate(index);
          // The tick box would keep the keys from the table.
          event.currentTarget.closest<HTMLElement>(".episodes")?.focus();
        }}
      >
        <label>
          <Checkbox
            label="Tick for side by side"
            tabIndex={-1}
            checked={isTicked}
            onChange={() => toggleTick(row.episode.id)}
          />
        </label>
      </span>
      {COLUMNS.map((column) => (
        <span key={column.title} role="gridcell" data-numeric={column.numeric}>
          {column.draw(row)}
        </span>
      ))}
    </div>
  );
});
