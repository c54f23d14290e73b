import {
  CircleAlert,
  CircleCheck,
  Info,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "../lib/errors";
import { Button } from "./Button";
import "./States.css";

export function Spinner() {
  return <LoaderCircle className="spinner" aria-hidden />;
}

export function Loading({ children }: { children: ReactNode }) {
  return (
    <div className="state state-loading" role="status">
      <span className="row muted">
        <Spinner />
        {children}
      </span>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className="state">
      <Icon className="state-icon" aria-hidden />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row state-actions">{actions}</div>}
    </div>
  );
}

interface FailureProps {
  title: string;
  error: unknown;
  onRetry?: () => unknown;
}

/** Fills a pane whose content could not be had. */
export function Failure({ title, error, onRetry }: FailureProps) {
  return (
    <Empty
      icon={CircleAlert}
      title={title}
      actions={onRetry && <Button onClick={() => void onRetry()}>Try again</Button>}
    >
      <span role="alert">{messageOf(error)}</span>
    </Empty>
  );
}

const NOTICE_ICONS = {
  plain: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  failure: CircleAlert,
};

interface NoticeProps {
  tone?: keyof typeof NOTICE_ICONS;
  children: ReactNode;
  action?: ReactNode;
}

/** A remark within a screen that otherwise works. */
export function Notice({ tone = "plain", children, action }: NoticeProps) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice notice-${tone}`} role={tone === "failure" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="grow">{typeof children === "string" ? withCode(children) : children}</div>
      {action}
    </div>
  );
}

/** Messages are shared with the command, where `names` stand between backticks. */
function withCode(message: string): ReactNode[] {
  const parts = message.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Warnings({ of: warnings = [] }: { of: string[] | undefined }) {
  return warnings.map((warning, at) => (
    <Notice key={at} tone="warning">
      {warning}
    </Notice>
  ));
}

export function ErrorNotice({ error }: { error: unknown }) {
  return error ? <Notice tone="failure">{messageOf(error)}</Notice> : null;
}
