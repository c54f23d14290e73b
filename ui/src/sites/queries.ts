import { useQuery } from "@tanstack/react-query";
import { commands } from "../bindings";

/** The arena's sites and their patterns. They are built in, so they are asked for once. */
export function useGallery() {
  return useQuery({ queryKey: ["gallery"], queryFn: commands.gallery, staleTime: Infinity });
}
