import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Form";
import { complain } from "../lib/complaint";

/** Shows while an exploration waits for a title to be confirmed. */
export function TitleQuestion({ map }: { map: string }) {
  const { data, refetch } = useQuery({
    queryKey: ["title question", map],
    queryFn: () => commands.titleQuestion(map),
    refetchInterval: 300,
    gcTime: 0,
  });
  const [typed, setTyped] = useState<string>();
  const answer = useMutation({
    mutationFn: (title: string) => commands.answerTitle(map, title).then(() => refetch()),
    onSuccess: () => setTyped(undefined),
    onError: complain,
  });
  if (!data) return null;
  const title = typed ?? data.proposed;
  return (
    <form
      className="row map-question"
      onSubmit={(event) => {
        event.preventDefault();
        if (!answer.isPending) answer.mutate(title);
      }}
    >
      <Field label="Is this the right title?" hint={data.address}>
        <span className="row">
          <TextInput autoFocus value={title} onChange={setTyped} />
          <Button type="submit" variant="primary">
            Confirm
          </Button>
        </span>
      </Field>
    </form>
  );
}
