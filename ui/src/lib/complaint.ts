import { messageOf } from "./errors";
import { Stored } from "./stored";

export const complaint = new Stored<string | null>(sessionStorage, "complaint", null);

/** For an error of something that has no place of its own on the screen. */
export const complain = (error: unknown) => complaint.set(messageOf(error));
