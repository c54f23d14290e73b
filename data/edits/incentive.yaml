name: incentive
description: A badge that offers something with the product.
params: { select: h1, offer: Delivery is free on this item }
edits:
  - { use: badge, select: "{{select}}", args: { text: "{{offer}}" } }
