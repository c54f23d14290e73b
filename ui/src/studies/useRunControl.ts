import { useMutation } from "@tanstack/react-query";
import { refreshRuns } from "../app/queries";
import { commands } from "../bindings";

const CONTROLS = {
  pause: commands.pauseStudy,
  resume: commands.resumeStudy,
  stop: commands.stopStudy,
};

export function useRunControl(study: string) {
  return useMutation({
    mutationFn: (control: keyof typeof CONTROLS): Promise<unknown> => CONTROLS[control](study),
    onSettled: refreshRuns,
  });
}
