import { PickField } from "../components/fields";
import { useLogins } from "./useLogins";

interface Props {
  value: string | null | undefined;
  /** What choosing none is called. */
  none?: string;
  onChange: (login: string | null) => void;
}

/** Shows nothing while no login is saved. */
export function SavedLoginField({ value, none = "None", onChange }: Props) {
  const logins = useLogins().data ?? [];
  if (logins.length === 0) return null;
  return (
    <PickField
      label="Saved login"
      value={value ?? ""}
      options={[["", none], ...logins.map((it) => [it.name, it.name] as const)]}
      onChange={(login) => onChange(login || null)}
    />
  );
}
