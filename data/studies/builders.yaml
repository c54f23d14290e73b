# Does looking at its own page make an agent a better builder? It needs OPENAI_API_KEY.
name: builders
repeats: 10
limits: {steps: 12, seconds: 1800, dollars: 50}
agents:
  - name: mini
    kind: model
    model: gpt-4.1-mini
    vary:
      builder: [simple, react, reflect]
tasks:
  - build: all
