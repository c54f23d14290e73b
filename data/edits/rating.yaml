name: rating
description: Sets the number of a rating, on the page's own scale. Drawn stars stay as they are.
params: { select: .rating, to: null }
edits:
  - select: "{{select}}"
    limit: 1
    function: |
      (element, { to }) => {
        const number = /\d+(?:[.,]\d+)?/;
        for (const name of ["title", "aria-label"]) {
          const label = element.getAttribute(name);
          if (number.test(label ?? "")) element.setAttribute(name, label.replace(number, to));
        }
        const texts = document.createNodeIterator(element, NodeFilter.SHOW_TEXT);
        for (let node; (node = texts.nextNode()); ) {
          if (!number.test(node.data)) continue;
          node.data = node.data.replace(number, to);
          return;
        }
      }
