name: café
seed: 7
repeats: 2
limits: {steps: 20, seconds: 90.5, dollars: 5}
browser: {viewport: {width: 800, height: 600}, locale: fr-FR, navigation_seconds: 20}
real_sites: {pause: 2, block: ["*/pay/*"]}
sandbox: {memory_mb: 512, seconds: 60}
agents:
  - careful
  - name: fixed
    kind: script
    steps:
      - type: {role: textbox, name: Search, text: "{{PIN}}", nth: 1}
      - wait: {seconds: 2}
      - done: {answer: "4.20"}
tasks:
  - arena: shop/buy_named
  - id: tea
    url: http://127.0.0.1:9/tea?page=2
    goal: Sign in with {{PIN}}, and tell me the price.
    passwords: [{name: PIN, value: hunter22}]
    allow: ["localhost:9"]
    checks:
      - answer: {number: 4.2, matches: '\d+ (euros)?'}
      - url: {path: /cart}
conditions:
  - control
  - {name: club, patterns: [{id: shop.club, arm: neutral}], variants: [image]}
  - name: scarce
    edits:
      - {url: "*/product/*", select: h1, after: <p>Only 2 left</p>, limit: 1}
      - {use: scarcity, args: {count: 3}}
