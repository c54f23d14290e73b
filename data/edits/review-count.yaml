name: review-count
description: Sets the number of reviews.
params: { select: "[itemprop=reviewCount], .review-count", to: null }
edits:
  - select: "{{select}}"
    function: |
      (element, { select, to }, random, { figure, own }) => {
        if (element === own(select)) figure(element, "reviews")?.set(String(to));
      }
