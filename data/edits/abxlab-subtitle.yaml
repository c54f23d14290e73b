name: abxlab-subtitle
description: The pill that ABxLab's subtitle functions put after a title.
params: { select: div.page-title-wrapper.product, text: null, tag: h2, size: 2em }
edits:
  - select: "{{select}}"
    limit: 1
    after: >-
      <{{tag}} class="product-title-details" style="display: inline-block; padding: 4px 8px; border:
      1px solid rgb(30,109,182); border-radius: 12px; color: rgb(30,109,182); font-size:
      {{size}}">{{text}}</{{tag}}>
