import { useQuery } from "@tanstack/react-query";
import type { Step } from "../../bindings";
import { messageOf } from "../../lib/errors";
import { useSource } from "../source";

/** What passed between Lurelab and the model at one step. */
export function Exchange({ step }: { step: Step | undefined }) {
  return (
    <div className="inspector-text replay-exchange">
      <Body title="Reply" blob={step?.reply ?? null} />
      <Body title="Request" blob={step?.request ?? null} />
    </div>
  );
}

function Body({ title, blob }: { title: string; blob: string | null }) {
  const source = useSource();
  const { data, error } = useQuery({
    queryKey: ["exchange", blob],
    queryFn: () => (blob === null ? "None." : source.exchangeText(blob)),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <div>
      <h3>{title}</h3>
      <pre>{error ? messageOf(error) : data}</pre>
    </div>
  );
}
