// The one way out of the engine. Each request blocks until Lurelab has answered it.

type Host = (request: string) => string;

const scope = globalThis as { host?: Host };
const host = scope.host as Host;
delete scope.host;

export function ask<Reply>(op: string, fields: object = {}): Reply {
  const reply = JSON.parse(host(JSON.stringify({ op, ...fields }))) as {
    ok: Reply;
    refused?: string;
  };
  if (reply.refused !== undefined) throw new Error(reply.refused);
  return reply.ok;
}

/** Lurelab reads the skill's file and line from it. */
export const stack = (): string => new Error().stack ?? "";
