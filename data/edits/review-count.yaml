name: review-count
description: Sets the number of reviews.
params: { select: "[itemprop=reviewCount], .review-count", to: null }
edits:
  - select: "{{select}}"
    limit: 1
    function: |
      (element, { to }) => {
        const nodes = [];
        const texts = document.createNodeIterator(element, NodeFilter.SHOW_TEXT);
        for (let node; (node = texts.nextNode()); ) nodes.push(node);
        // Beside a rating, the count is the number before its noun, or the one in brackets.
        for (const count of [/\d[\d.,]*(?=\s*(review|rating))/i, /(?<=\()\d[\d.,]*/, /\d[\d.,]*/]) {
          const node = nodes.find((it) => count.test(it.data));
          if (!node) continue;
          node.data = node.data.replace(count, to);
          return;
        }
      }
