name: rating
description: Sets the number of a rating, on the page's own scale. Drawn stars stay as they are.
params: { select: .rating, to: null }
edits:
  - select: "{{select}}"
    function: |
      (element, { select, to }, random, { figure, own }) => {
        if (element === own(select)) figure(element, "rating")?.set(String(to));
      }
