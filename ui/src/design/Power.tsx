import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { commands, type ComparisonSize } from "../bindings";
import { Button } from "../components/Button";
import { NumberField } from "../components/NumberField";
import { count } from "../lib/format";
import { lastingStorage, Stored, useStored } from "../lib/stored";

/** In percentage points. */
const wantedDifference = new Stored(lastingStorage, "wanted difference", 20);

interface PowerProps {
  sizes: ComparisonSize[];
  repeats: number;
  onRepeats: (repeats: number) => void;
}

/** What difference the design can detect, and how many repeats a wanted one needs. */
export function Power({ sizes, repeats, onRepeats }: PowerProps) {
  const wanted = useStored(wantedDifference);
  const { data } = useQuery({
    queryKey: ["power", sizes, repeats, wanted],
    queryFn: () => commands.power(sizes, repeats, wanted),
    placeholderData: keepPreviousData,
  });
  return (
    <section className="power" aria-label="What it can detect">
      <h3>What it can detect</h3>
      <ul>
        {data?.lines.map(({ conditions, tasks, detectable, repeats_needed: needed }) => (
          <li key={conditions[0]}>
            {data.lines.length > 1 && (
              <p className="muted truncate" title={conditions.join("\n")}>
                {conditions.join(", ")}
              </p>
            )}
            <p>
              {count(tasks, "task")}:{" "}
              <b>
                {detectable === null
                  ? "too few episodes"
                  : `a difference of ${Math.ceil(detectable * 100)} points`}
              </b>
            </p>
            <p className="row">
              <span className="grow">
                {wanted} points need {needed === null ? "more tasks" : count(needed, "repeat")}
              </span>
              {needed !== null && needed > repeats && (
                <Button onClick={() => onRepeats(needed)}>Use {needed}</Button>
              )}
            </p>
          </li>
        ))}
      </ul>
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
