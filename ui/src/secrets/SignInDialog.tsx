import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, TextInput } from "../components/Form";
import { ErrorNotice, Notice, Spinner } from "../components/States";
import { complain } from "../lib/complaint";
import { refreshLogins, useLogins } from "./useLogins";

interface SignInDialogProps {
  /** Given when signing in again. */
  name?: string;
  url?: string;
  onClose: (saved?: string) => void;
}

export function SignInDialog(props: SignInDialogProps) {
  const [name, setName] = useState(props.name ?? "");
  const [url, setUrl] = useState(props.url ?? "");
  const signIn = useMutation({
    mutationFn: () => commands.signIn(name.trim(), url),
    onSuccess: async (login) => {
      if (login === null) return;
      await refreshLogins();
      props.onClose(login.name);
    },
  });
  const isOpen = signIn.isPending;
  return (
    <Dialog
      title={props.name === undefined ? "Sign in" : "Sign in again"}
      description="A browser opens, and you sign in by hand. Nothing in it is recorded; only its cookies and local storage are kept."
      onClose={() => {
        if (isOpen) void commands.finishSignIn(false).catch(complain);
        props.onClose();
      }}
      onSubmit={() => (isOpen ? void commands.finishSignIn(true).catch(complain) : signIn.mutate())}
      actions={
        <Button type="submit" variant="primary" disabled={!name.trim() || !url.trim()}>
          {isOpen ? "Save the login" : "Open the browser"}
        </Button>
      }
    >
      <LoginName value={name} onChange={setName} fixed={isOpen || props.name !== undefined} />
      <Field label="Address">
        <TextInput
          placeholder="https://shop.example/login"
          disabled={isOpen}
          value={url}
          onChange={setUrl}
        />
      </Field>
      {isOpen && (
        <Notice action={<Spinner />}>
          Sign in in the browser. Then close its window, or save the login here.
        </Notice>
      )}
      <ErrorNotice error={signIn.error} />
    </Dialog>
  );
}

interface LoginNameProps {
  value: string;
  fixed?: boolean;
  onChange: (name: string) => void;
}

export function LoginName({ value, fixed, onChange }: LoginNameProps) {
  const isTaken = useLogins().data?.some((login) => login.name === value.trim());
  const hint = isTaken ? "This replaces the login of that name." : "What tasks call this login.";
  return (
    <Field label="Name" hint={hint}>
      <TextInput autoFocus placeholder="shop" disabled={fixed} value={value} onChange={onChange} />
    </Field>
  );
}
