import { useQuery } from "@tanstack/react-query";
import { commands } from "../bindings";
import { readAgain } from "../lib/queries";

export function useLogins() {
  return useQuery({ queryKey: ["logins"], queryFn: commands.listLogins });
}

export const refreshLogins = () => readAgain("logins");
