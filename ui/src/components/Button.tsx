import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import "./Button.css";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ variant = "plain", icon: Icon, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button button-${variant}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button
      type="button"
      className="button button-quiet button-icon"
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon aria-hidden />
    </button>
  );
}
