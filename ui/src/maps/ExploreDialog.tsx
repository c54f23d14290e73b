import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { showStudy } from "../app/route";
import { type Brief, commands, type Risk } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ErrorNotice, Spinner } from "../components/States";
import { complain } from "../lib/complaint";
import { fileName } from "../lib/format";
import { toggled } from "../lib/lists";
import { SavedLoginField } from "../secrets/SavedLoginField";
import { ModelFields, SiteFields } from "./BriefFields";
import { refreshMaps } from "./queries";

const RISKS: [Risk, string][] = [
  ["pay", "Pay"],
  ["delete", "Delete or cancel"],
  ["send", "Send"],
  ["logout", "Log out"],
];
const COOKIES = [
  ["accept", "Accept"],
  ["refuse", "Refuse"],
  ["keep", "Map it as a dialog"],
] as const;

interface ExploreDialogProps {
  /** The map that is to go on. */
  resumed?: { name: string; brief: Brief };
  onClose: () => void;
}

export function ExploreDialog({ resumed, onClose }: ExploreDialogProps) {
  const [brief, setBrief] = useState<Partial<Brief>>(resumed?.brief ?? {});
  const change = (part: Partial<Brief>) => setBrief({ ...brief, ...part });
  const [name, setName] = useState(resumed?.name ?? "");
  const [actions, setActions] = useState<number | null>(resumed ? null : 300);
  const [login, setLogin] = useState({ user: "", password: "" });
  const [restore, setRestore] = useState<string | null>(null);
  const credentials = login.user || login.password ? login : null;
  const start = useMutation({
    mutationFn: async () => {
      const whole = {
        ...brief,
        signs_in: credentials !== null || Boolean(resumed?.brief.signs_in),
      };
      const map = await commands.explore({ name, brief: whole, restore, actions, credentials });
      await refreshMaps();
      showStudy(map, "results");
      onClose();
    },
  });
  const allowed = brief.allow ?? [];
  const pickFile = async () =>
    setRestore(
      await open({ title: "Restore a map", filters: [{ name: "JSON", extensions: ["json"] }] }),
    );
  return (
    <Dialog
      title={resumed ? `Go on exploring ${resumed.name}` : "Explore a site"}
      description="It follows links and sends forms, so it adds and changes data on the site."
      onClose={onClose}
      onSubmit={() => start.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={start.isPending || !brief.site?.trim()}>
          {start.isPending && <Spinner />}
          Explore
        </Button>
      }
    >
      <div className="explore-fields">
        {!resumed && <SiteFields brief={brief} onChange={change} />}
        <NumberField
          label={resumed ? "More actions" : "Most actions"}
          value={actions}
          least={1}
          whole
          empty={{ means: "Until nothing is left", onEmpty: () => setActions(null) }}
          onChange={setActions}
        />
        <ModelFields brief={brief} onChange={change} />
        {!brief.site?.startsWith("arena:") && (
          <>
            <Field label="User name">
              <TextInput
                placeholder={brief.signs_in ? "Needed again" : "If the site has a login"}
                value={login.user}
                onChange={(user) => setLogin({ ...login, user })}
              />
            </Field>
            <Field label="Password">
              <TextInput
                type="password"
                placeholder="Never stored"
                value={login.password}
                onChange={(password) => setLogin({ ...login, password })}
              />
            </Field>
          </>
        )}
        <div className="field explore-wide" role="group" aria-label="Destructive actions to try">
          <span className="field-label">Destructive actions to try</span>
          <div className="row explore-risks">
            {RISKS.map(([risk, label]) => (
              <LabelledCheckbox
                key={risk}
                checked={allowed.includes(risk)}
                onChange={(on) => change({ allow: toggled(allowed, [risk], on) })}
              >
                {label}
              </LabelledCheckbox>
            ))}
          </div>
        </div>
        <PickField
          label="Cookie banner"
          value={brief.cookies ?? "accept"}
          options={COOKIES}
          onChange={(cookies) => change({ cookies })}
        />
        {!resumed && (
          <Field label="Name">
            <TextInput placeholder="From the site" value={name} onChange={setName} />
          </Field>
        )}
        {!resumed && (
          <SavedLoginField
            value={brief.saved_login}
            onChange={(saved_login) => change({ saved_login })}
          />
        )}
        <div className="row explore-wide">
          <LabelledCheckbox
            checked={brief.confirms_titles ?? false}
            onChange={(on) => change({ confirms_titles: on })}
          >
            Ask me to confirm each title
          </LabelledCheckbox>
          <span className="grow" />
          {!resumed && (
            <Button variant="quiet" onClick={() => void pickFile().catch(complain)}>
              {restore ? `From ${fileName(restore)}` : "Restore from JSON…"}
            </Button>
          )}
        </div>
      </div>
      <ErrorNotice error={start.error} />
    </Dialog>
  );
}
