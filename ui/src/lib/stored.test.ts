import { expect, test } from "vitest";
import { Stored } from "./stored";

const holding = (text: string) => ({
  getItem: () => text,
  setItem: () => undefined,
  removeItem: () => undefined,
});

test("a stored value is read back, and one that is not JSON gives way to the initial one", () => {
  expect(new Stored(holding('"dark"'), "theme", "system").get()).toBe("dark");
  expect(new Stored(holding("{cut off"), "theme", "system").get()).toBe("system");
});
