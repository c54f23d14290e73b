import { useMutation } from "@tanstack/react-query";
import { FileInput, LogIn, Trash2 } from "lucide-react";
import { useState } from "react";
import { commands, type Imported, type LoginInfo } from "../bindings";
import { Badge } from "../components/Badge";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice, Notice } from "../components/States";
import { dateAndTime } from "../lib/format";
import { ImportDialog } from "./ImportDialog";
import { SignInDialog } from "./SignInDialog";
import { refreshLogins, useLogins } from "./useLogins";
import "./Logins.css";

type Open =
  | { dialog: "sign in"; login?: LoginInfo }
  | { dialog: "import" }
  | { dialog: "remove"; name: string };

export function Logins() {
  const logins = useLogins();
  const [open, setOpen] = useState<Open>();
  const [imported, setImported] = useState<Imported>();
  const close = (result?: Imported) => {
    setOpen(undefined);
    setImported(result);
  };
  return (
    <>
      <ErrorNotice error={logins.error} />
      {!!logins.data?.length && (
        <ul className="logins">
          {logins.data.map((login) => (
            <li key={login.name} className="row">
              <div className="grow">
                <h3 className="row">
                  <span className="truncate">{login.name}</span>
                  {login.expired && <Badge tone="warning">Expired</Badge>}
                </h3>
                <p className="muted truncate" title={login.problem ?? login.hosts.join(", ")}>
                  {login.problem ?? describe(login)}
                </p>
              </div>
              <Button onClick={() => setOpen({ dialog: "sign in", login })}>Sign in again…</Button>
              <IconButton
                icon={Trash2}
                label={`Remove ${login.name}`}
                onClick={() => setOpen({ dialog: "remove", name: login.name })}
              />
            </li>
          ))}
        </ul>
      )}
      {!!imported?.warnings.length && (
        <Notice tone="warning">
          {imported.login.name} was imported, but {imported.warnings.join(", and ")}.
        </Notice>
      )}
      <div className="row">
        <Button icon={LogIn} onClick={() => setOpen({ dialog: "sign in" })}>
          Sign in…
        </Button>
        <Button icon={FileInput} onClick={() => setOpen({ dialog: "import" })}>
          Import…
        </Button>
      </div>
      {open?.dialog === "sign in" && (
        <SignInDialog name={open.login?.name} url={open.login?.url ?? ""} onClose={() => close()} />
      )}
      {open?.dialog === "import" && <ImportDialog onClose={close} />}
      {open?.dialog === "remove" && <RemoveDialog name={open.name} onClose={() => close()} />}
    </>
  );
}

function describe({ hosts, saved_at, expires_at, expired }: LoginInfo): string {
  const life =
    expires_at === null
      ? `Saved ${dateAndTime(saved_at)}`
      : `${expired ? "Expired" : "Expires"} ${dateAndTime(expires_at)}`;
  return `${life} · ${hosts.join(", ")}`;
}

function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const remove = useMutation({
    mutationFn: () => commands.removeLogin(name),
    onSuccess: () => refreshLogins().then(onClose),
  });
  return (
    <Dialog
      title={`Remove the login ${name}?`}
      description="Tasks that start from it cannot run until you sign in again. The site is not told, so its session lasts until it expires."
      onClose={onClose}
      onSubmit={() => remove.mutate()}
      actions={
        <Button type="submit" variant="danger" disabled={remove.isPending}>
          Remove
        </Button>
      }
    >
      <ErrorNotice error={remove.error} />
    </Dialog>
  );
}
