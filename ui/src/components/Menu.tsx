import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { type ActionId, ACTIONS, keysOf, perform, useOffers } from "../lib/actions";
import "./Menu.css";

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem(props: DropdownMenu.DropdownMenuItemProps) {
  return <DropdownMenu.Item className="row menu-item" {...props} />;
}

export function MenuHeading({ children }: { children: ReactNode }) {
  return <DropdownMenu.Label className="menu-heading">{children}</DropdownMenu.Label>;
}

export function ActionItem({ id }: { id: ActionId }) {
  const offers = useOffers();
  return (
    <MenuItem disabled={!offers.has(id)} onSelect={() => perform(id)}>
      <span className="grow">{ACTIONS[id].label}</span>
      <Keys id={id} />
    </MenuItem>
  );
}

/** Drawn by the stylesheet, so that it is no part of its control's text. */
export function Keys({ id }: { id: ActionId }) {
  return ACTIONS[id].keys && <kbd aria-hidden data-keys={keysOf(id)} />;
}
