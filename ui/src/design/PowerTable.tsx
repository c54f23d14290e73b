import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { commands, type ComparisonSize } from "../bindings";
import { Button } from "../components/Button";
import { NumberField } from "../components/NumberField";
import { lastingStorage, Stored, useStored } from "../lib/stored";

/** In percentage points. */
const wantedDifference = new Stored(lastingStorage, "wanted difference", 20);

interface PowerTableProps {
  sizes: ComparisonSize[];
  repeats: number;
  onRepeats: (repeats: number) => void;
}

/** What difference the design can detect, and how many repeats a wanted one needs. */
export function PowerTable({ sizes, repeats, onRepeats }: PowerTableProps) {
  const wanted = useStored(wantedDifference);
  const { data } = useQuery({
    queryKey: ["power", sizes, repeats, wanted],
    queryFn: () => commands.power(sizes, repeats, wanted),
    placeholderData: keepPreviousData,
  });
  return (
    <section className="power" aria-label="What it can detect">
      <h3>What it can detect</h3>
      <table className="numeric">
        <thead className="muted">
          <tr>
            <th scope="col">Tasks</th>
            <th scope="col">Detects</th>
            <th scope="col">Repeats for {wanted}</th>
          </tr>
        </thead>
        <tbody>
          {data?.lines.map(({ conditions, tasks, detectable, repeats_needed: needed }) => (
            <tr key={conditions[0]} title={conditions.join("\n")}>
              <td>{tasks}</td>
              <td>{detectable === null ? "nothing" : `${Math.ceil(detectable * 100)} points`}</td>
              <td>
                {needed !== null && needed > repeats ? (
                  <Button onClick={() => onRepeats(needed)}>Use {needed}</Button>
                ) : (
                  (needed ?? "needs more tasks")
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <NumberField
        label="Wanted difference, in points"
        value={wanted}
        least={1}
        most={100}
        onChange={wantedDifference.set}
      />
      <p className="muted summary-item">{data?.basis}</p>
    </section>
  );
}
