import { Plus } from "lucide-react";
import type { AgentSpec } from "../bindings";
import { Button } from "../components/Button";
import { Menu, MenuItem } from "../components/Menu";
import { KINDS } from "./kinds";
import { useOffer } from "./queries";

/** A menu of the kinds of agent. */
export function AddAgent({ onAdd }: { onAdd: (blank: AgentSpec) => void }) {
  const blanks = useOffer().data?.blanks ?? [];
  return (
    <Menu
      trigger={
        <Button variant="quiet" icon={Plus}>
          Add agent
        </Button>
      }
    >
      {blanks.map((blank) => {
        const { label, icon: Icon } = KINDS[blank.kind];
        return (
          <MenuItem key={blank.kind} onSelect={() => onAdd(blank)}>
            <Icon className="muted" aria-hidden />
            {label}
          </MenuItem>
        );
      })}
    </Menu>
  );
}
