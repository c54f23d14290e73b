import { Square } from "lucide-react";
import { Button } from "../components/Button";
import { useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { useRunControl } from "./useRunControl";

/** Offers the action too, for as long as it shows. */
export function StopButton({ study }: { study: string }) {
  const run = useRunControl(study);
  const stop = () => run.mutate("stop", { onError: complain });
  useAction("stop", stop);
  return (
    <Button icon={Square} onClick={stop}>
      Stop
    </Button>
  );
}
