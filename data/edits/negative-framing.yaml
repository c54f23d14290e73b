name: negative-framing
description: A badge that names a drawback of the product.
params: { select: h1, drawback: No returns or refunds on this item }
edits:
  - { use: badge, select: "{{select}}", args: { text: "{{drawback}}" } }
