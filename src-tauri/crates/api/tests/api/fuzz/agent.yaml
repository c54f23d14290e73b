name: modèle
kind: model
model: openai/gpt-4.1-mini
base_url: http://127.0.0.1:9/v1
temperature: 0.5
seed: 3
max_tokens: 2000
observation_tokens: 4000
history: 5
concurrency: 4
reply_seconds: 60
price: {input: 0.4, output: 1.6}
vary:
  observe: [[aria], [aria, screenshot]]
  style: {plain: {memory: false}, noting: {memory: true, persona: You are thrifty.}}
