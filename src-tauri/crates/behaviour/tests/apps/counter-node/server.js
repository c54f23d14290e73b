// A view counter that the page asks for, and that a restart resets.

const PAGE = `<!doctype html>
<link rel="icon" href="/icon.svg">
<p>Visits: <output>loading</output></p>
<script>
  fetch("/visits", { method: "POST" })
    .then((reply) => reply.json())
    .then((count) => (document.querySelector("output").textContent = count));
</script>`;

let count = 0;

function answer(request, response) {
  if (request.url === "/visits") {
    setTimeout(() => response.end(String(++count)), 200);
  } else {
    response.writeHead(request.url === "/" ? 200 : 404, { "Content-Type": "text/html" }).end(PAGE);
  }
}

// Neither `require` nor `import`, so that it runs in any folder, whatever package lies around it.
const { process } = globalThis;
process.getBuiltinModule("node:http").createServer(answer).listen(process.env.PORT, "127.0.0.1");
