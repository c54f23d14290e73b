import { useSyncExternalStore } from "react";

type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

function openStorage(): Shelf {
  try {
    return localStorage;
  } catch {
    // A shared replay may be opened where there is none.
    return { getItem: () => null, setItem: () => undefined, removeItem: () => undefined };
  }
}

/** Outlasts the window. */
export const lastingStorage = openStorage();

/** A value that outlives a reload, and redraws whatever uses it. */
export class Stored<T> {
  private value: T;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly storage: Shelf,
    private readonly key: string,
    initial: T,
  ) {
    const saved = storage.getItem(key);
    try {
      this.value = saved === null ? initial : (JSON.parse(saved) as T);
    } catch {
      // A shared replay has its storage in common with whatever else is at its address.
      this.value = initial;
    }
  }

  get = (): T => this.value;

  set = (value: T): void => {
    this.value = value;
    for (const listener of this.listeners) listener();
    try {
      this.storage.setItem(this.key, JSON.stringify(value));
    } catch {
      // Too large to keep, as an imported study may be. An older value must not return in its place.
      this.storage.removeItem(this.key);
    }
  };

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };
}

export function useStored<T>(stored: Stored<T>): T {
  return useSyncExternalStore(stored.subscribe, stored.get);
}
