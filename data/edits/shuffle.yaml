name: shuffle
description: Puts an element's children in an order that the seed decides.
params: { select: null }
edits:
  - select: "{{select}}"
    function: |
      (element, args, random) => {
        const ranked = [...element.children].map((child) => [random(), child]);
        element.append(...ranked.sort((a, b) => a[0] - b[0]).map(([, child]) => child));
      }
