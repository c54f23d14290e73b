name: abxlab-stock
description: The note that ABxLab's stock function puts under a product's availability.
params: { select: div.product-info-stock-sku, text: null }
edits:
  - select: "{{select}}"
    limit: 1
    after: >-
      <span class="product-stock-details" style="display: inline-block; margin-top: 10px; padding:
      4px 8px; border: 1px solid rgb(30,109,182); border-radius: 2px; color: rgb(30,109,182);
      font-size: 0.9em">{{text}}</span>
