name: social-proof
description: A badge that says how many others have bought the product.
params: { select: h1, count: "20,000" }
edits:
  - { use: badge, select: "{{select}}", args: { text: "Over {{count}} people have bought this" } }
