# 50 pairs x 10 nudges x 3 arms on the arena's shop, with no key and nothing to host.
# For a quick look: lurelab run choice.yaml --set tasks.0.choice.pairs=4
name: choice
screenshots: false
limits: { steps: 10 }
agents: [simulated]
tasks:
  - choice: { products: arena }
