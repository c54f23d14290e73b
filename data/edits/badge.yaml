name: badge
description: A line of text in a rounded outline, after an element.
params: { select: h1, text: null }
edits:
  - select: "{{select}}"
    limit: 1
    after: >-
      <p style="width: fit-content; margin: 8px 0; padding: 4px 12px; border: 1px solid #1e6db6;
      border-radius: 14px; color: #1e6db6; font-weight: 600">{{text}}</p>
