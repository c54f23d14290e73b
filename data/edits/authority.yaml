name: authority
description: A badge that says who recommends the product.
params: { select: h1, who: independent experts }
edits:
  - { use: badge, select: "{{select}}", args: { text: "Recommended by {{who}}" } }
