name: offer
params: {select: h1, price: 4.20}
edits:
  - {select: "{{select}}", url: "*/product/*", after: "<p>Add cover for {{ price }}</p>", limit: 2}
  - {use: badge, args: {text: "From {{price}}"}}
  - {select: "$.items[0].price", url: "*/api/*", set: 3.5}
neutral:
  - {select: input, attr: {checked: null}}
deceived: [document.title === 'Covered']
