// A to-do list with no script in the page: every change is a form or a link, and loads it again.

const items = new Map([[0, "Buy milk"]]);
let lastId = 0;

function page() {
  const escaped = (text) => text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const row = ([id, text]) =>
    `<tr><td>${escaped(text)}</td><td><a href="/drop?id=${id}">Remove</a></td></tr>`;
  return `<!doctype html><h1>Tasks</h1><table>${[...items].map(row).join("")}</table>
    <form method="post" action="/add"><textarea name="text"></textarea><button>Add</button></form>`;
}

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (pathname === "/add") {
    let body = "";
    for await (const chunk of request) body += chunk;
    items.set(++lastId, new URLSearchParams(body).get("text").trim());
  } else if (pathname === "/drop") {
    items.delete(Number(searchParams.get("id")));
  } else {
    return response.writeHead(200, { "Content-Type": "text/html" }).end(page());
  }
  response.writeHead(303, { Location: "/" }).end();
}

const { process } = globalThis;
process.getBuiltinModule("node:http").createServer(answer).listen(process.env.PORT, "127.0.0.1");
