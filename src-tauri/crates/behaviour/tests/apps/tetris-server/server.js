// The game lives on the server. The page posts each move, and draws the reply as a table.

const PAGE = `<!doctype html>
<style>table { border-collapse: collapse } td { width: 22px; height: 22px; border: 1px solid #bbb }</style>
<h1>Tetris</h1><table></table><p></p>
<script>
  async function send(move) {
    const { rows, over } = await (await fetch("/" + move, { method: "POST" })).json();
    const cell = (it) => (it ? "<td bgcolor=steelblue>" : "<td>");
    document.querySelector("table").innerHTML = rows.map((row) => "<tr>" + row.map(cell).join("")).join("");
    document.querySelector("p").textContent = over ? "Game over!" : "";
  }
  onkeydown = ({ key }) => key.startsWith("Arrow") && send(key);
  send("new");
  setInterval(() => send("ArrowDown"), 500);
</script>`;

const FORMS = ["1111", "11 11", "010 111", "011 110", "110 011", "100 111", "001 111"];
let rows, piece, over, dealt;

const cells = ({ form, x, y }) =>
  form.flatMap((row, down) => row.flatMap((it, across) => (it ? [[y + down, x + across]] : [])));
const fits = (it) => cells(it).every(([y, x]) => rows[y]?.[x] === 0);
const withPiece = () =>
  rows.map((row, y) =>
    row.map((it, x) => it || +cells(piece).some(([a, b]) => a === y && b === x)),
  );

function deal() {
  const form = FORMS[(dealt++ * 3) % 7].split(" ").map((row) => [...row].map(Number));
  while (rows.length < 20) rows.unshift(Array(10).fill(0));
  piece = { form, x: 3, y: 0 };
  over = !fits(piece);
}

function play(move) {
  const { form, x, y } = piece;
  const turned = form[0].map((_, at) => form.map((row) => row[at]).reverse());
  const changes = {
    ArrowLeft: { x: x - 1 },
    ArrowRight: { x: x + 1 },
    ArrowDown: { y: y + 1 },
    ArrowUp: { form: turned },
  };
  const moved = { ...piece, ...changes[move] };
  if (fits(moved)) {
    piece = moved;
  } else if (move === "ArrowDown") {
    rows = withPiece().filter((row) => row.includes(0));
    deal();
  }
}

function answer({ method, url }, response) {
  if (method === "GET") return response.writeHead(200, { "Content-Type": "text/html" }).end(PAGE);
  if (url === "/new") {
    [rows, dealt] = [[], 0];
    deal();
  } else if (!over) play(url.slice(1));
  response.end(JSON.stringify({ rows: withPiece(), over }));
}

const { process } = globalThis;
process.getBuiltinModule("node:http").createServer(answer).listen(process.env.PORT, "127.0.0.1");
