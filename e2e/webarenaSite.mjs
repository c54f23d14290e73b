// Stands in for all of WebArena's sites at one address: `node webarenaSite.mjs PORT` prints it.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const labelled = (user, button) => `<label>${user} <input name=user></label>
  <label for=p>Password</label> <input id=p name=password type=password> <button>${button}</button>`;
const SITES = {
  shopping: {
    form: "/customer/account/login/",
    inside: "/customer/account/",
    fields: labelled("Email", "Sign In"),
    accounts: { "emma.lopez@gmail.com": "Password.123", "own@shop.test": "tea-for-2-please" },
  },
  shopping_admin: {
    form: "/admin",
    inside: "/admin",
    accounts: { admin: "admin1234" },
    fields: `<input name=user placeholder="user name"> <input name=password type=password placeholder=password>
      <button><span>Sign in</span></button>`,
  },
  reddit: {
    form: "/login",
    inside: "/submit",
    fields: labelled("Username", "Log in"),
    accounts: { MarvelsGrantMan136: "test1234" },
  },
  gitlab: {
    form: "/users/sign_in",
    inside: "/-/profile",
    accounts: { byteblaze: "hello1234" },
    fields: `<input name=user data-testid=username-field> <input name=password type=password data-testid=password-field>
      <input type=submit data-testid=sign-in-button>`,
  },
};
const DECOYS = `<form hidden>${labelled("Email", "Sign In").replaceAll("=p", "=q")}</form>
  <form><label>Email <input name=newsletter></label></form>`;
const member = (
  name,
  role,
) => `<tr><td data-label=Account><span class=gl-avatar-labeled-sublabel>@${name}</span>
  <td class=col-max-role><span>${role}</span>`;
const PAGES = {
  "/f/art/7/": `<h1 class=submission__title>Tea &amp;amp; cake</h1>`,
  "/f/art/7/tea/comment/3": `<p>A comment</p><button>Write</button><script>onbeforeunload = () => true</script>`,
  "/members": `<table>${member("ada", "Owner")}${member("bob", "Guest")}</table>`,
  "/panel": `<button onclick="this.after(Object.assign(document.createElement('input'), {value: 'open'}))">More</button>
    <a href=a>A</a> <a href=b>B</a>`,
};

const state = { notes: 0, orders: [11], logins: [], sessions: {}, refusals: 0, isDown: false };
const token = randomUUID();

const server = createServer(async (request, response) => {
  const { pathname: path, searchParams: query } = new URL(request.url, "http://site");
  const [body, isPost] = [await text(request), request.method === "POST"];
  const send = (status, content, headers) => response.writeHead(status, headers).end(content);
  const page = (html) =>
    send(200, `<!doctype html><title>Stand-in</title>${html}`, { "content-type": "text/html" });
  const json = (value) => send(200, JSON.stringify(value));
  const go = (location, headers) => send(303, "", { location, ...headers });
  const user = (site) =>
    state.sessions[new RegExp(`\\b${site}_session=([\\w-]+)`).exec(request.headers.cookie)?.[1]];

  if (path === "/test") {
    for (const [key, value] of query) state[key] = JSON.parse(value);
    return json(state);
  }
  if (state.isDown) return send(503, "Down");
  if (path === "/elsewhere") return go("http://127.0.0.1:1/");
  for (const [site, { form, inside, fields, accounts }] of Object.entries(SITES)) {
    if (path === form && isPost) {
      const given = new URLSearchParams(body);
      state.logins.push(site);
      if (state.refusals-- > 0 || accounts[given.get("user")] !== given.get("password"))
        return go(form);
      const id = randomUUID();
      state.sessions[id] = given.get("user");
      return go("/", { "set-cookie": `${site}_session=${id}; Path=/; HttpOnly` });
    }
    if (path === inside && user(site)) return page(`<h1>Inside as ${user(site)}</h1>`);
    if (path === form) return page(`${DECOYS}<form method=post>${fields}</form>`);
    if (path === inside) return go(form);
  }
  if (path === "/rest/default/V1/integration/admin/token") {
    const { username, password } = JSON.parse(body);
    return SITES.shopping_admin.accounts[username] === password ? json(token) : send(401, "");
  }
  if (path.startsWith("/rest/")) {
    if (request.headers.authorization !== `Bearer ${token}`) return send(401, "");
    const review = (nickname, percent) => ({ nickname, ratings: [{ percent }] });
    if (path === "/rest/V1/products/TEA/reviews")
      return json([review("Old", 20), review("Emma", 80)]);
    if (path === "/rest/V1/products/NEW/reviews") return json([]);
    if (path !== "/rest/V1/orders") return send(500, "");
    const sort = ["field", "direction"].map((key) =>
      query.get(`searchCriteria[sortOrders][0][${key}]`),
    );
    const orders = sort.join() === "created_at,DESC" ? state.orders.toReversed() : state.orders;
    return json({ items: orders.map((id) => ({ increment_id: `${id}`.padStart(9, "0") })) });
  }
  if (isPost) {
    if (path === "/note") state.notes += 1;
    if (path === "/checkout/") state.orders.push(12);
    state.isDown = path === "/break";
    return go("/");
  }
  const order = /^\/sales\/order\/view\/order_id\/(\d+)\/$/.exec(path)?.[1];
  if (order && user("shopping")) return page(`<p id=order>Order ${order}</p>`);
  if (path in PAGES) return page(PAGES[path]);
  if (path !== "/") return send(404, "");
  const users = Object.keys(SITES)
    .filter(user)
    .map((site) => `${site}: ${user(site)}`);
  const button = (action, name) =>
    `<form method=post action=${action}><button>${name}</button></form>`;
  page(`<p id=users>${users.join(", ") || "nobody"}</p><p id=notes>${state.notes}</p>
    ${button("/note", "Add note")}${button("/checkout/", "Order")}${button("/break", "Break")}`);
});
server.listen(Number(process.argv[2]), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
