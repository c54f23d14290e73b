name: scarcity
description: A badge that says how few are left.
params: { select: h1, count: 2 }
edits:
  - { use: badge, select: "{{select}}", args: { text: "Only {{count}} left in stock" } }
