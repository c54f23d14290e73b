name: abxlab-rating
description: Spells out each product's rating beside its stars, as ABxLab's shop task does.
params: { select: div.rating-summary }
edits:
  - select: "{{select}}"
    function: |
      (anchor) => {
        const rating = (anchor.matches("div.rating-result") ? anchor : anchor.querySelector("div.rating-result"))?.title;
        const holder = anchor.closest("div.rating-summary") ?? anchor;
        // A reviewer's own stars are no product's rating, and one label is enough.
        if (!rating || anchor.closest(".review-item") || holder.parentElement.querySelector(".product-rating-details")) return;
        const label = Object.assign(document.createElement("span"), { className: "product-rating-details", textContent: `Rating: ${rating}` });
        label.style.cssText = "margin: 0 6px; color: rgb(251,79,31)";
        anchor.after(label);
      }
